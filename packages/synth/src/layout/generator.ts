import type { Random } from "@adm/core";

/** The built-in ways to generate rows. */
export type SynthesisMethod = "trees" | "ctgan" | "marginal";

/** For each field under a condition, the share of each cell that meets it. */
export type Evidence = readonly (Float64Array | undefined)[];

/** A fitted method, which generates the cells of a layout's free fields. */
export interface CellGenerator {
  readonly method: SynthesisMethod;
  /** What is saved. */
  readonly model: unknown;
  /** About how many rows it draws in a few seconds, after which a rare condition is refused. */
  readonly maxTries: number;
  /** Up to `count` rows given the evidence, as an array of cells for each field. */
  draw(count: number, random: Random, evidence: Evidence): Int32Array[];
}

/** A position from `from` up to `to`, drawn in proportion to weights that add up to `total`. */
export function drawWeighted(
  weights: ArrayLike<number>,
  from: number,
  to: number,
  total: number,
  random: Random,
): number {
  let point = random.uniform() * total;
  let last = from;
  for (let at = from; at < to && point >= 0; at++) {
    if (weights[at] > 0) last = at;
    point -= weights[at];
  }
  return last;
}
