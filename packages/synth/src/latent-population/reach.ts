// Who gets in turns on how closely strong applicants and selective programs go together. A ranking
// machine spends its factors on all tastes alike and gets that only roughly, so it has its own term.
import { gather, matchColumn, numbersOf } from "@adm/core/authoring";
import { dot, dotAt, mean, standardDeviation, sum, tally } from "@adm/core/numeric";
import { ols } from "@adm/regression";
import type { Ranker } from "../ranking/trainer";
import { factorColumns } from "../ranking/utilities";
import type { PairedRows } from "../lists/read-cohort";

const PEOPLE_PER_FACTOR = 20;

/** The term is the applicant's strength times the program's standing. */
export interface Reach {
  /** A weight for each factor of the taste that attributes explain, then a constant. They give a strength in standard scores. */
  readonly direction: Float64Array;
  /** The mean strength of those who list each program. */
  readonly standing: Float64Array;
  /** The slope of each factor of the programs' vectors on their standing. */
  readonly slopes: Float64Array;
}

export function strengthsOf(direction: Float64Array, explained: Float64Array): Float64Array {
  const factors = direction.length - 1;
  return new Float64Array(explained.length / factors).map(
    (_, i) => direction[factors] + dotAt(explained, i * factors, direction, 0, factors),
  );
}

/** How much person `i`'s own taste rises with a program's standing. */
export function leanOf({ slopes }: Reach, own: Float64Array, i: number): number {
  return dotAt(own, i * slopes.length, slopes, 0, slopes.length);
}

/** The mean of the known values in each group; NaN where there are none. */
function meansBy(groups: Int32Array, count: number, values: Float64Array): Float64Array {
  const known = groups.map((group, row) => (Number.isFinite(values[row]) ? group : -1));
  const sizes = tally(known, count);
  return tally(known, count, values).map((total, group) => total / sizes[group]);
}

/** Each applicant's mean score, or undefined if the applications have no scores. */
function meanScores(
  { table, rows, applicant }: PairedRows,
  people: number,
): Float64Array | undefined {
  const name = matchColumn(table, "score");
  if (name === undefined || table.columns.get(name)?.kind !== "number") return undefined;
  const scores = numbersOf(table, name);
  return meansBy(applicant, people, gather(scores, rows));
}

/** The direction of taste that best predicts the score; zero where too few scores differ. */
function directionOf(choices: PairedRows, explained: Float64Array, factors: number): Float64Array {
  const direction = new Float64Array(factors + 1);
  const score = meanScores(choices, explained.length / factors);
  const known = score?.filter(Number.isFinite) ?? direction;
  if (known.length < PEOPLE_PER_FACTOR * factors || !score || !(standardDeviation(known) > 0))
    return direction;
  const inputs = Object.fromEntries(
    factorColumns(explained, factors).map((column, f) => [`f${f}`, column]),
  );
  const names = Object.keys(inputs);
  const { coefficients } = ols({ score, ...inputs }, `score ~ ${names.join(" + ")}`);
  direction.set(names.map((name) => coefficients[name] || 0));
  const predicted = strengthsOf(direction, explained);
  direction[factors] = -mean(predicted);
  const spread = standardDeviation(predicted);
  return direction.map((weight) => (spread > 0 ? weight / spread : 0));
}

/** Learns strengths and standings. Programs that are `rare` stand at 0. */
export function learnReach(
  choices: PairedRows,
  explained: Float64Array,
  { factors, vectors }: Ranker,
  rare: readonly boolean[],
): Reach {
  const direction = directionOf(choices, explained, factors);
  const strength = strengthsOf(direction, explained);
  const means = meansBy(choices.program, rare.length, gather(strength, choices.applicant));
  const standing = means.map((value, j) => (rare[j] ? 0 : value || 0));
  const listings = tally(choices.program, rare.length).map((count, j) => (rare[j] ? 0 : count));
  const center = dot(listings, standing) / sum(listings);
  const weights = standing.map((value, j) => listings[j] * (value - center));
  const slopes = Float64Array.from(
    factorColumns(vectors, factors),
    (column) => dot(weights, column) / dot(weights, standing) || 0,
  );
  return { direction, standing, slopes };
}
