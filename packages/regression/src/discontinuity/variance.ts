import { AdmError } from "@adm/core";
import type { LocalFit } from "./local-fit";

const NEIGHBORS = 3;

/**
 * Each of the first `count` values less the mean of its J nearest neighbors by score, times
 * √(J / (J + 1)), so that its square estimates the row's variance (Abadie and Imbens). J is at
 * least 3, and rows that are equally near come in together.
 */
export function neighborResiduals(
  scores: Float64Array,
  values: Float64Array,
  count: number,
): Float64Array {
  const out = new Float64Array(count);
  const wanted = Math.min(NEIGHBORS, count - 1);
  for (let first = 0; first < count;) {
    const score = scores[first];
    let end = first;
    let total = 0;
    while (end < count && scores[end] === score) total += values[end++];
    // The rows `from` up to `to` are those with this score and their neighbors.
    let from = first;
    let to = end;
    while (to - from <= wanted) {
      const inward = from > 0 ? Math.abs(score - scores[from - 1]) : Infinity;
      const outward = to < count ? Math.abs(scores[to] - score) : Infinity;
      if (inward <= outward) {
        const next = scores[from - 1];
        while (from > 0 && scores[from - 1] === next) total += values[--from];
      }
      if (outward <= inward) {
        const next = scores[to];
        while (to < count && scores[to] === next) total += values[to++];
      }
    }
    const neighbors = to - from - 1;
    const factor = Math.sqrt(neighbors / (neighbors + 1));
    for (; first < end; first++)
      out[first] = factor * (values[first] - (total - values[first]) / neighbors);
  }
  return out;
}

/**
 * The variance of Σ influence × values. Without clusters it rests on nearest neighbors among the
 * nearest `count` rows; with them, on the residuals of `fit`, with the usual small-sample factor.
 */
export function sumVariance(
  fit: LocalFit,
  influence: Float64Array,
  values: Float64Array,
  count = influence.length,
): number {
  const { scores, clusters } = fit.side;
  let variance = 0;
  if (!clusters) {
    const residuals = neighborResiduals(scores, values, count);
    for (let i = 0; i < influence.length; i++) variance += (influence[i] * residuals[i]) ** 2;
    return variance;
  }
  const residuals = fit.residuals(values, influence.length);
  const sums = new Float64Array(clusters.count);
  const present = new Uint8Array(clusters.count);
  for (let i = 0; i < influence.length; i++) sums[clusters.codes[i]] += influence[i] * residuals[i];
  for (let i = 0; i < count; i++) present[clusters.codes[i]] = 1;
  let groups = 0;
  for (let g = 0; g < sums.length; g++) {
    groups += present[g];
    variance += sums[g] * sums[g];
  }
  if (groups < 2) {
    const message = "the rows near the cutoff on one side all belong to one cluster.";
    throw new AdmError("not-identified", `discontinuity: ${message}`);
  }
  return variance * ((count - 1) / (count - fit.degree - 1)) * (groups / (groups - 1));
}
