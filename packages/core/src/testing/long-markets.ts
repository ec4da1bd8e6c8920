// Generated markets with long lists, and tests of their matchings that need no brute force.
import { createRandom } from "../random/random";
import type { MarketSketch, Positions } from "./small-markets";

/**
 * A market where most applicants go far down a list of up to 24 choices. Programs rank them
 * differently, so late proposals displace early ones. Scores repeat only if `tied`.
 */
export function longSketch(index: number, tied: boolean): MarketSketch {
  const random = createRandom(1, "mechanism checks, long lists", index);
  const programs = Array.from({ length: 8 + random.integer(17) }, (_, p) => ({
    id: `P${p}`,
    seats: 1 + random.integer(4),
  }));
  const score = (): number =>
    random.uniform() < 0.05 ? NaN : 1 + (tied ? random.integer(6) : random.uniform());
  const applicants = Array.from({ length: 3 * programs.length }, (_, a) => {
    // The first programs are the most popular.
    const listed = programs
      .map((_, p) => ({ p, dislike: p + (programs.length / 2) * random.uniform() }))
      .sort((x, y) => x.dislike - y.dislike)
      .slice(0, programs.length - random.integer(4));
    return { id: `A${a}`, list: listed.map(({ p }) => [p, score()] as const) };
  });
  return { programs, applicants };
}

/** The best stable matching for the applicants, by Gale and Shapley's algorithm. Scores must not repeat. */
export function bestStable({ programs, applicants }: MarketSketch): Positions {
  const positions = applicants.map(() => 0);
  const held = programs.map((): number[] => []);
  const scoreOf = (a: number): number => applicants[a].list[positions[a]][1];
  const waiting = [...applicants.keys()];
  for (const a of waiting) {
    if (positions[a] === applicants[a].list.length) continue;
    const [p, score] = applicants[a].list[positions[a]];
    if (!Number.isNaN(score)) held[p] = [...held[p], a].sort((x, y) => scoreOf(y) - scoreOf(x));
    for (const refused of Number.isNaN(score) ? [a] : held[p].splice(programs[p].seats)) {
      positions[refused]++;
      waiting.push(refused);
    }
  }
  return positions;
}

/** Whether some applicants could do better and nobody worse, by taking free seats or by trading in a cycle. */
export function canImprove({ programs, applicants }: MarketSketch, positions: Positions): boolean {
  const free = programs.map(({ seats }) => seats);
  const places = applicants.map(({ list }, a) => list[positions[a]]?.[0] ?? -1);
  for (const p of places) if (p >= 0) free[p]--;
  /** For each program, those that someone placed there would rather have. */
  const wanted = new Map(programs.map((_, p) => [p, new Set<number>()]));
  for (const [a, { list }] of applicants.entries()) {
    for (const [p, score] of list.slice(0, positions[a])) {
      if (Number.isNaN(score)) continue;
      if (free[p] > 0) return true;
      wanted.get(places[a])?.add(p);
    }
  }
  // A program whose people want none of those that are left is in no cycle.
  for (let before = Infinity; wanted.size < before;) {
    before = wanted.size;
    for (const [p, others] of wanted) if (![...others].some((q) => wanted.has(q))) wanted.delete(p);
  }
  return wanted.size > 0;
}
