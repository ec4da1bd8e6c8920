import { AdmError } from "@adm/core";
import { plural } from "@adm/core/authoring";
import { ParametricEstimates, type WaldTest } from "@adm/core/model";
import type { Level } from "../fitting/level";
import { covarianceOf, type Influence } from "./influence";

const MOST_COEFFICIENTS = 1000;

/**
 * Koenker and Bassett's Wald test ("Robust Tests for Heteroscedasticity Based on Regression
 * Quantiles") that the terms at `positions` have the same coefficient at each of the `chosen` levels.
 */
export function testEqualSlopes(
  levels: readonly Level[],
  influence: Influence,
  chosen: readonly number[],
  positions: readonly number[],
): WaldTest {
  const q = positions.length;
  const size = chosen.length * q;
  if (size > MOST_COEFFICIENTS) {
    const message = `it would compare ${plural(size, "coefficient")}, past the limit of ${MOST_COEFFICIENTS}. Name fewer terms or levels.`;
    throw new AdmError("limit-exceeded", `equalSlopes: ${message}`);
  }
  const roots = chosen.map((k) => {
    const root = influence.at(k);
    if (typeof root === "string")
      throw new AdmError(
        "not-identified",
        `equalSlopes: tau = ${levels[k].tau} has no standard errors: ${root}.`,
      );
    const width = root.length / levels[k].estimates.length;
    const picked = new Float64Array(q * width);
    positions.forEach((j, at) => picked.set(root.subarray(j * width, (j + 1) * width), at * width));
    return picked;
  });
  const covariance = new Float64Array(size * size);
  chosen.forEach((k, row) => {
    chosen.forEach((l, column) => {
      const block = covarianceOf(
        roots[row],
        roots[column],
        q,
        influence.scale(levels[k].tau, levels[l].tau),
      );
      for (let j = 0; j < q; j++)
        covariance.set(block.subarray(j * q, (j + 1) * q), (row * q + j) * size + column * q);
    });
  });
  const terms = Array.from({ length: size }, (_, at) => `slope ${at}`);
  const estimates = Float64Array.from(
    chosen.flatMap((k) => positions.map((j) => levels[k].estimates[j])),
  );
  return new ParametricEstimates({
    terms,
    estimates,
    covariance,
    degreesOfFreedom: influence.degreesOfFreedom,
  }).wald(terms.slice(q).map((term, at) => ({ terms: { [term]: 1, [terms[at]]: -1 } })));
}
