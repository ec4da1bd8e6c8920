import { AdmError, createRandom } from "@adm/core";
import { expect } from "vitest";

const JUNK = [
  null,
  -1,
  0,
  0.5,
  1e9,
  "",
  "x",
  "__proto__",
  true,
  [],
  {},
  [[]],
  { $: "number", value: "NaN" },
];

function places(node, found = []) {
  for (const key of Object.keys(node)) {
    // The first two items of a long array stand for the rest.
    if (Array.isArray(node) && key > 1 && typeof node[key] !== "object") continue;
    found.push([node, key]);
    if (typeof node[key] === "object" && node[key] !== null) places(node[key], found);
  }
  return found;
}

/** Damages a saved object in one seeded place at a time; `use` may throw nothing but an AdmError. */
export function expectOnlyAdmErrors(saved, use, rounds = 400) {
  const random = createRandom(1, "damage");
  const pick = (items) => items[random.integer(items.length)];
  for (let round = 0; round < rounds; round++) {
    const copy = JSON.parse(JSON.stringify(saved));
    const [parent, key] = pick(places(copy));
    if (random.uniform() < 0.7) parent[key] = pick(JUNK);
    else if (Array.isArray(parent)) parent.splice(Number(key), 1);
    else delete parent[key];
    try {
      use(copy);
    } catch (error) {
      expect(error, `after damage to "${key}": ${error.stack}`).toBeInstanceOf(AdmError);
    }
  }
}

/**
 * Shortens each list of a saved object in turn. `use` must refuse it with an AdmError, or give what it gave
 * for the whole one. Lists under a key in `free`, such as notes, may have any length.
 */
export function expectShortenedRefused(saved, use, free = ["notes"]) {
  const whole = use(saved);
  const lists = (node) =>
    places(node).filter(([parent, key]) => parent[key]?.length > 0 && Array.isArray(parent[key]));
  lists(saved).forEach(([, name], at) => {
    if (free.includes(name)) return;
    const copy = JSON.parse(JSON.stringify(saved));
    const [parent, key] = lists(copy)[at];
    const last = JSON.stringify(parent[key].pop());
    let result;
    try {
      result = use(copy);
    } catch (error) {
      return expect(error, `with "${key}" shortened: ${error.stack}`).toBeInstanceOf(AdmError);
    }
    expect(result, `with ${last.slice(0, 60)} taken off "${key}"`).toEqual(whole);
  });
}
