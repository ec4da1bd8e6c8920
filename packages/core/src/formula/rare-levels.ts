// A level with a term of its own and one row is fitted exactly, so its estimate is that person's outcome.
import { type Block, type FactorValues, INTERCEPT, type Variable } from "./blocks";

/** The fewest people on whom anything that is printed or saved may rest. */
export const FEWEST_PEOPLE = 5;

/** What in a design rests on fewer than {@link FEWEST_PEOPLE} rows. */
export interface RareLevels {
  /** The factors, fixed effects, interactions and two-valued numbers that have such a level. */
  readonly names: readonly string[];
  /** The terms whose estimates would give those rows away. */
  readonly terms: readonly string[];
}

/** Each level's number of people, counted no further than {@link FEWEST_PEOPLE}. Without `people`, each row is one. */
export function cappedCounts(
  codes: Int32Array,
  levelCount: number,
  people?: Int32Array,
): Uint8Array {
  const counts = new Uint8Array(levelCount);
  const seen = people && new Int32Array(levelCount * FEWEST_PEOPLE);
  for (let row = 0, open = levelCount; row < codes.length && open > 0; row++) {
    const code = codes[row];
    if (counts[code] === FEWEST_PEOPLE) continue;
    if (seen) {
      const from = code * FEWEST_PEOPLE;
      if (seen.subarray(from, from + counts[code]).includes(people[row])) continue;
      seen[from + counts[code]] = people[row];
    }
    counts[code]++;
    if (counts[code] === FEWEST_PEOPLE) open--;
  }
  return counts;
}

function isRare(count: number): boolean {
  return count > 0 && count < FEWEST_PEOPLE;
}

/**
 * A number with just two values, such as a 0/1 column, is a factor in all but name. These are its codes.
 * There are none for any other, nor once both values are seen in `enough` rows.
 */
function codesOfTwoValues(values: Float64Array, enough: number): Int32Array | undefined {
  const first = values[0];
  let second = NaN;
  for (let row = 0, firsts = 0; row < values.length; row++) {
    if (values[row] === first) firsts++;
    else if (Number.isNaN(second)) second = values[row];
    else if (values[row] !== second) return undefined;
    if (firsts >= enough && row + 1 - firsts >= enough) return undefined;
  }
  if (Number.isNaN(second)) return undefined;
  const codes = new Int32Array(values.length);
  const higher = Math.max(first, second);
  for (let row = 0; row < codes.length; row++) codes[row] = Number(values[row] === higher);
  return codes;
}

/** The rare cells of crossed variables, each as its level in every one of them. */
function rareCells(
  members: readonly { codes: Int32Array; size: number }[],
  people?: Int32Array,
): number[][] {
  let { codes, size } = members[0];
  for (const member of members.slice(1)) {
    codes = codes.slice();
    for (let row = 0; row < codes.length; row++) codes[row] += size * member.codes[row];
    size *= member.size;
  }
  const counts = cappedCounts(codes, size, people);
  const levelsIn = (cell: number): number[] =>
    members.map((member) => {
      const level = cell % member.size;
      cell = Math.floor(cell / member.size);
      return level;
    });
  return [...counts.keys()].filter((cell) => isRare(counts[cell])).map(levelsIn);
}

/** Finds the rare levels of a design; undefined if it has none. */
export function findRareLevels(
  layout: { readonly terms: readonly string[]; readonly blocks: readonly Block[] },
  members: readonly (readonly number[])[],
  variables: readonly Variable[],
  effects: readonly FactorValues[],
  people?: Int32Array,
): RareLevels | undefined {
  const inInteractions = new Set(members.filter(({ length }) => length > 1).flat());
  const levels = variables.map((each, j) => {
    if (each.kind === "factor") return { codes: each.codes, size: each.levels.length };
    const enough = people || inInteractions.has(j) ? Infinity : FEWEST_PEOPLE;
    const codes = codesOfTwoValues(each.values, enough);
    return codes && { codes, size: 2 };
  });
  const names = effects
    .filter(({ codes, levels }) => cappedCounts(codes, levels.length, people).some(isRare))
    .map(({ name }) => name);
  const terms = new Set<string>();
  const blocks = layout.blocks.filter(({ name }) => name !== INTERCEPT);
  blocks.forEach(({ name, first, factors }, at) => {
    const crossed = members[at].filter((j) => levels[j]);
    // Past 16 numbers the cells are too many to count, and no formula crosses so many.
    if (crossed.length === 0 || crossed.length - factors.length > 16) return;
    const cells = rareCells(
      crossed.flatMap((j) => levels[j] ?? []),
      people,
    );
    if (cells.length > 0) names.push(name);
    let atBaseline = false;
    for (const cell of cells) {
      let column = first;
      let stride = 1;
      let own = true;
      crossed.forEach((j, k) => {
        const term = factors.find(({ factor }) => factor === variables[j]);
        const skip = term?.skip ?? 1;
        if (cell[k] < skip) own = false;
        column += stride * (cell[k] - skip);
        if (term) stride *= term.factor.levels.length - skip;
      });
      if (own) terms.add(layout.terms[column]);
      else atBaseline = true;
    }
    if (!atBaseline) return;
    // Every other level is measured against the baseline, and the intercept is its own.
    terms.add(INTERCEPT);
    blocks.forEach((block, other) => {
      if (!members[other].some((j) => crossed.includes(j))) return;
      for (let j = 0; j < block.width; j++) terms.add(layout.terms[block.first + j]);
    });
  });
  if (names.length === 0) return undefined;
  return { names, terms: layout.terms.filter((term) => terms.has(term)) };
}

/** What is rare in either of a model's two designs. */
export function joinRareLevels(a?: RareLevels, b?: RareLevels): RareLevels | undefined {
  if (!a || !b) return a ?? b;
  return {
    names: [...new Set([...a.names, ...b.names])],
    terms: [...new Set([...a.terms, ...b.terms])],
  };
}
