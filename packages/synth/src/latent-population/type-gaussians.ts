// What is known of each type of applicant: how its people vary, and what they list most.
import type { Random } from "@adm/core";
import { gather, groupRows } from "@adm/core/authoring";
import { argsort, crossProduct, mean, tally } from "@adm/core/numeric";
import type { Pairs } from "../lists/lists";
import type { Component } from "../mixture/component";

const FAVORITES = 3;

/** Gives those who have no outcomes the luck of someone who has, so that all can join the mixture. */
export function borrowLuck(luck: readonly Float64Array[], random: Random): void {
  const hasAny = (i: number): boolean => luck.some((column) => !Number.isNaN(column[i]));
  const donors = Array.from(luck[0]?.keys() ?? []).filter(hasAny);
  for (let i = 0; i < luck[0]?.length; i++) {
    const donor = hasAny(i) ? i : donors[random.integer(donors.length)];
    for (const column of luck)
      column[i] = Number.isFinite(column[donor]) ? column[donor] : random.normal();
  }
}

/** A Gaussian for each type. Its covariance is drawn toward that of all, since a small type shows little of its own. */
export function typeGaussians(
  points: readonly Float64Array[],
  type: Int32Array,
  count: number,
): Component[] {
  const { start, rows } = groupRows(type, count);
  const overall = crossProduct(points, { centers: points.map((column) => mean(column)) });
  const prior = 2 * points.length;
  return Array.from({ length: count }, (_, k) => {
    const members = rows.subarray(start[k], start[k + 1]);
    const centers = points.map((column) => mean(gather(column, members)));
    const covariance = crossProduct(points, { centers, rows: members }).map((total, at) => {
      const ridge = at % (points.length + 1) === 0 ? 1e-6 : 0;
      return (total + (prior * overall[at]) / type.length) / (members.length + prior) + ridge;
    });
    return { weight: members.length / type.length, mean: Float64Array.from(centers), covariance };
  });
}

/** The programs that each type lists most, of those that at least `minCount` of its people list. */
export function favoritesOf(
  { applicant, program }: Pairs,
  type: Int32Array,
  count: number,
  programs: number,
  minCount: number,
): Int32Array[] {
  const listings = tally(
    program.map((j, c) => type[applicant[c]] * programs + j),
    count * programs,
  );
  return Array.from({ length: count }, (_, k) => {
    const own = listings.subarray(k * programs, (k + 1) * programs);
    return argsort(own)
      .reverse()
      .slice(0, FAVORITES)
      .filter((j) => own[j] >= minCount);
  });
}
