// Moments conditional on covariates become unconditional ones by splitting people into cells, as with
// the hypercubes of Andrews and Shi ("Inference Based on Conditional Moment Inequalities"). A cell is
// one pair of programs, one band of rank, and one box of the gaps between the two programs' terms.
import { AdmError } from "@adm/core";
import { groupRows, plural } from "@adm/core/authoring";
import { argsort } from "@adm/core/numeric";
import type { Choices } from "../design/choices";
import { termGaps } from "../design/design";
import { FeatureSum } from "../design/features";

/** Pairs are looked for among this many of a band's most listed programs. */
const POPULAR = 200;
const PAIRS_PER_BAND = 40;
const MOST_CELLS = 300;
const MOST_TERMS = 60;

/** Some people and one pair of programs. */
export interface Cell {
  readonly people: Int32Array;
  /** For each person in turn, the first program's terms less the second's. */
  readonly gaps: Float64Array;
  /** 1 where the first is listed above the second, −1 below it, and 0 where either is not listed. */
  readonly order: Int8Array;
}

/** Which pairs can be compared, and for whom. */
export interface CellPlan {
  /** The program of each option, numbered from 0. */
  readonly programOf: Int32Array;
  readonly programs: number;
  readonly comparable: (first: number, second: number) => boolean;
  readonly band: Int32Array;
  readonly bands: number;
}

interface Member {
  readonly person: number;
  readonly gaps: Map<number, number>;
  readonly order: number;
}

/** The comparable pairs that most of these people list together. A pair seldom listed bounds nothing. */
function commonPairs(
  choices: Choices,
  { programOf, programs, comparable }: CellPlan,
  people: Int32Array,
): [number, number][] {
  const listings = new Float64Array(programs);
  for (const person of people)
    for (const option of choices.list(person)) listings[programOf[option]]--;
  const popular = argsort(listings).subarray(0, POPULAR);
  const place = new Int32Array(programs).fill(-1);
  for (const [at, program] of popular.entries()) place[program] = at;
  const together = new Float64Array(POPULAR * POPULAR);
  for (const person of people) {
    const own = choices
      .list(person)
      .map((option) => place[programOf[option]])
      .filter((at) => at >= 0);
    for (const a of own) for (const b of own) if (a < b) together[a * POPULAR + b]--;
  }
  return Array.from(
    argsort(together).filter((at) => together[at] < 0),
    (at): [number, number] => [popular[Math.floor(at / POPULAR)], popular[at % POPULAR]],
  )
    .filter(([first, second]) => comparable(first, second))
    .slice(0, PAIRS_PER_BAND);
}

/** For each pair, everyone who could have listed both. */
function membersOf(
  choices: Choices,
  plan: CellPlan,
  people: Int32Array,
  pairs: [number, number][],
): Member[][] {
  const { design } = choices;
  const members = pairs.map((): Member[] => []);
  const wanted = new Uint8Array(plan.programs);
  for (const program of pairs.flat()) wanted[program] = 1;
  const scratch = new FeatureSum(design.terms.length);
  for (const person of people) {
    const options = choices.menu(person).filter((option) => wanted[plan.programOf[option]]);
    const optionOf = new Map(Array.from(options, (option) => [plan.programOf[option], option]));
    const list = choices.list(person);
    const links = design.links(person);
    design.load(person, options);
    pairs.forEach(([j, k], at) => {
      const [first, second] = [optionOf.get(j), optionOf.get(k)];
      if (first === undefined || second === undefined) return;
      const { used, count, values } = termGaps(design, links, first, second, scratch);
      const gaps = new Map<number, number>();
      for (const term of used.subarray(0, count))
        if (values[term] !== 0) gaps.set(term, values[term]);
      const [above, below] = [list.indexOf(first), list.indexOf(second)];
      members[at].push({
        person,
        gaps,
        order: above < 0 || below < 0 ? 0 : Math.sign(below - above),
      });
    });
  }
  return members;
}

/** Halves the members at the median of each varying term in turn, while both halves keep `least`. */
function boxes(members: Member[], least: number, turn = 0): Member[][] {
  if (members.length < 2 * least) return [members];
  const terms = [...new Set(members.flatMap(({ gaps }) => [...gaps.keys()]))].sort((a, b) => a - b);
  for (let tried = 0; tried < terms.length; tried++) {
    const term = terms[(turn + tried) % terms.length];
    const values = Float64Array.from(members, ({ gaps }) => gaps.get(term) ?? 0);
    const sorted = values.toSorted();
    const median = sorted[sorted.length >> 1];
    const isLow =
      sorted[least - 1] < median
        ? (i: number) => values[i] < median
        : (i: number) => values[i] <= median;
    const halves = [members.filter((_, i) => isLow(i)), members.filter((_, i) => !isLow(i))];
    if (halves.every(({ length }) => length >= least))
      return halves.flatMap((half) => boxes(half, least, turn + tried + 1));
  }
  return [members];
}

/** The cells in which the most is revealed, and the terms that differ within some pair of theirs. */
export function findCells(
  choices: Choices,
  plan: CellPlan,
  caller: string,
): { cells: Cell[]; terms: number[] } {
  const { start, rows } = groupRows(
    plan.band.map((band, person) => (choices.weights[person] > 0 ? band : -1)),
    plan.bands,
  );
  const least = Math.max(60, Math.round(rows.length / 150));
  let found: { members: Member[]; revealed: number }[] = [];
  for (let band = 0; band < plan.bands; band++) {
    const people = rows.subarray(start[band], start[band + 1]);
    for (const members of membersOf(
      choices,
      plan,
      people,
      commonPairs(choices, plan, people),
    ).flatMap((all) => boxes(all, least)))
      found.push({
        members,
        revealed: members.filter(({ order }) => order !== 0).length / members.length,
      });
    found = found
      .filter(({ revealed }) => revealed > 0)
      .sort((a, b) => b.revealed - a.revealed)
      .slice(0, MOST_CELLS);
  }
  if (found.length === 0)
    throw new AdmError(
      "not-identified",
      `${caller}: no list has two programs that can be compared.`,
    );
  const varying = new Set<number>();
  for (const { members } of found)
    for (const { gaps } of members) for (const term of gaps.keys()) varying.add(term);
  const terms = [...varying].sort((a, b) => a - b);
  if (terms.length > MOST_TERMS) {
    const message = `${caller}: ${plural(terms.length, "term")} differ between the programs compared, past the limit of ${MOST_TERMS} for bounds. Use coarser factors.`;
    throw new AdmError("limit-exceeded", message);
  }
  const cells = found.map(({ members }) => ({
    people: Int32Array.from(members, ({ person }) => person),
    gaps: new Float64Array(members.flatMap(({ gaps }) => terms.map((term) => gaps.get(term) ?? 0))),
    order: Int8Array.from(members, ({ order }) => order),
  }));
  return { cells, terms };
}
