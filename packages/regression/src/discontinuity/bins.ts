import type { DiscontinuityBin } from "@adm/core";
import { countBelow, mean, quantiles } from "@adm/core/numeric";
import { distinctScores, hasMassPoints, type Side, type Sides } from "./sides";

/** A bin that is shown holds at least this many rows, so that it gives nobody's value away. */
export const SMALLEST_BIN = 10;
const BINS_PER_SIDE = 20;

/** Bins of equal width, counted outward from the cutoff. */
export interface Grid {
  readonly width: number;
  /** For each side, the distance from the cutoff at which its first bin starts. */
  readonly starts: readonly number[];
}

/**
 * Bins about `wanted` wide. Where scores come in steps, such as whole points, each bin holds the
 * same number of steps and its edges fall between them; otherwise the counts would saw up and down.
 */
export function gridOf(sides: Sides, wanted: number): Grid {
  const nearest = sides.map((side) => distinctScores(side, 30).nearest);
  const gaps = nearest.flatMap((each) => each.slice(1).map((distance, i) => distance - each[i]));
  if (!hasMassPoints(sides) || gaps.length === 0)
    return { width: Number(wanted.toPrecision(2)), starts: [0, 0] };
  const step = Number(quantiles(gaps, [0.25])[0].toPrecision(8));
  // The first step on each side, whether or not anyone has that score.
  const [below, above] = nearest.map(([first]) => first - step * Math.floor(first / step + 1e-6));
  return {
    width: step * Math.max(1, Math.round(wanted / step)),
    starts: [(below < 1e-6 * step ? step : below) - step / 2, above - step / 2],
  };
}

function binsOfSide(
  side: Side,
  start: number,
  width: number,
  count: number,
): { from: number; to: number; first: number; end: number }[] {
  const bins: ReturnType<typeof binsOfSide> = [];
  let [from, first] = [start, 0];
  for (let bin = 1; bin <= count; bin++) {
    const to = start + bin * width;
    const end = countBelow(side.distances, to);
    if (end - first < SMALLEST_BIN) continue;
    bins.push({ from, to, first, end });
    [from, first] = [to, end];
  }
  return bins;
}

/** Means in bins out to `reach` from the cutoff, lowest scores first. A small bin joins the next one out. */
export function binnedMeans(
  sides: Sides,
  cutoff: number,
  reach: number,
  fuzzy: boolean,
): DiscontinuityBin[] {
  const { width, starts } = gridOf(sides, reach / BINS_PER_SIDE);
  const rowCount = sides[0].scores.length + sides[1].scores.length;
  const [below, above] = sides.map((side, s) =>
    binsOfSide(side, starts[s], width, Math.ceil(reach / width)).map(({ from, to, first, end }) => {
      const average = (values: Float64Array): number =>
        mean(values.subarray(first, end), side.weights?.subarray(first, end));
      const edges = [from, to].map((distance) => cutoff + side.sign * distance);
      return {
        from: Math.min(...edges),
        to: Math.max(...edges),
        n: end - first,
        density: (end - first) / (rowCount * (to - from)),
        score: average(side.scores),
        outcome: average(side.columns[0]),
        treatment: fuzzy ? average(side.columns[1]) : null,
      };
    }),
  );
  return [...below.reverse(), ...above];
}
