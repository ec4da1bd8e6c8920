// Generated markets that are small enough to read, and to try every list in.
import type { Market } from "../market/market";
import { createRandom } from "../random/random";

/** A market in a form that is easy to change. A list holds pairs of a program's position and a score. */
export interface MarketSketch {
  readonly programs: readonly { readonly id: string; readonly seats: number }[];
  readonly applicants: readonly {
    readonly id: string;
    readonly list: readonly (readonly [number, number])[];
  }[];
}

export function marketOf({ programs, applicants }: MarketSketch): Market {
  const choices = applicants.flatMap(({ list }) => list);
  const listStart = new Int32Array(applicants.length + 1);
  for (const [a, { list }] of applicants.entries()) listStart[a + 1] = listStart[a] + list.length;
  return {
    applicantIds: applicants.map(({ id }) => id),
    programIds: programs.map(({ id }) => id),
    seats: Int32Array.from(programs, ({ seats }) => seats),
    listStart,
    program: Int32Array.from(choices, ([p]) => p),
    score: Float64Array.from(choices, ([, score]) => score),
  };
}

/** A small market, with some empty lists, zero seats and ineligible choices. Scores repeat only if `tied`. */
export function smallSketch(index: number, tied: boolean): MarketSketch {
  const random = createRandom(1, "mechanism checks", index);
  const programs = Array.from({ length: 2 + random.integer(3) }, (_, p) => ({
    id: `P${p}`,
    seats: [0, 1, 1, 1, 1, 2][random.integer(6)],
  }));
  const score = (): number =>
    random.uniform() < 0.1 ? NaN : 1 + (tied ? random.integer(3) : random.uniform());
  const applicants = Array.from({ length: 2 + random.integer(4) }, (_, a) => {
    const listed = random
      .permutation(programs.length)
      .subarray(random.integer(2) * random.integer(programs.length + 1));
    return { id: `A${a}`, list: Array.from(listed, (p) => [p, score()] as const) };
  });
  return { programs, applicants };
}

/** Many applicants with the same full list, which makes long chains of rejections. */
export function crowdedSketch(size: number): MarketSketch {
  const programs = Array.from({ length: size }, (_, p) => ({ id: `P${p}`, seats: 1 }));
  const applicants = programs.map((_, a) => ({
    id: `A${a}`,
    list: programs.map((_, p) => [p, 1 + a] as const),
  }));
  return { programs, applicants };
}

/** An allocation as the position of each applicant's place in their list, which is its length for the unplaced. */
export type Positions = readonly number[];

/** Names an applicant and a program that would rather be together, if there are any. */
export function firstBlockingPair(
  { programs, applicants }: MarketSketch,
  positions: Positions,
): string | undefined {
  const places = applicants.map(({ list }, a) => list[positions[a]] ?? [-1, NaN]);
  for (const [a, { id, list }] of applicants.entries()) {
    for (const [p, score] of list.slice(0, positions[a])) {
      const held = places.filter(([at]) => at === p);
      const wanted = held.length < programs[p].seats || held.some(([, other]) => other < score);
      if (wanted && !Number.isNaN(score)) return `${id} and ${programs[p].id}`;
    }
  }
  return undefined;
}

/** Every ordering of every subset. */
export function arrangements<Item>(items: readonly Item[]): Item[][] {
  return [
    [],
    ...items.flatMap((item, i) =>
      arrangements(items.toSpliced(i, 1)).map((rest) => [item, ...rest]),
    ),
  ];
}
