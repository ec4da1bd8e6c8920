import type { Choices } from "../design/choices";
import type { Assumption } from "./choice-likelihood";

/** These options and then the outside one. */
export function withOutside({ design }: Choices, options: Int32Array): Int32Array {
  const all = new Int32Array(options.length + 1).fill(design.optionCount - 1);
  all.set(options);
  return all;
}

/**
 * Truth-telling: each listed option beats every option not listed. With an outside option, a list
 * that stops short of the cap also shows that going nowhere beats all that is left.
 */
export function truthTelling(choices: Choices, outside: boolean): Assumption {
  return {
    menuKind: choices.menuKind,
    longestMenu: choices.longestMenu + 1,
    menu: (person) => (outside ? withOutside(choices, choices.menu(person)) : choices.menu(person)),
    add(person, menu, to, weight) {
      const listed = choices.list(person);
      const list = outside && choices.hadRoom(person) ? withOutside(choices, listed) : listed;
      // The last option left is no choice.
      const stages = Math.max(0, Math.min(list.length, menu.length - 1));
      if (stages > 0) to.addAgainstMenu(list.subarray(0, stages), weight);
      return stages;
    },
  };
}

/** Only the order of the listed options counts. */
export function orderAmongListed(choices: Choices): Assumption {
  return {
    longestMenu: choices.longestMenu,
    menu: choices.list,
    add(_, list, to, weight) {
      if (list.length < 2) return 0;
      to.add(list.subarray(0, -1), list.subarray(-1), weight);
      return list.length - 1;
    },
  };
}
