import type { ChoiceLikelihood, Pass } from "./choice-likelihood";
import { climb, identified, type Point } from "./newton";

/** About this many people give the start, where there are several times as many. */
const SAMPLE = 5000;
const FEWEST_PARTS = 4;

/**
 * The maximum for a sample of the people. A weak pull toward 0 keeps finite the terms that the sample
 * alone cannot tell, such as that of an option which none of them chose.
 */
function roughMaximum(likelihood: ChoiceLikelihood, people: Int32Array): Float64Array {
  const size = likelihood.design.terms.length;
  const passAt = (beta: Float64Array): Pass => likelihood.pass(beta, "information", { people });
  const beta = new Float64Array(size);
  const pass = passAt(beta);
  const kept = identified(pass);
  const pull = kept.map((j) => Math.min(1, pass.matrix[j * (size + 1)] / 4));
  return climb(passAt, { beta, pass }, kept, { pull, maxIterations: 20, tolerance: 1e-3 }).beta;
}

/** Where Newton's method starts: near the maximum if a sample shows the way, or else at 0. */
export function startOf(likelihood: ChoiceLikelihood): { start: Point; atZero: Pass } {
  const zero = new Float64Array(likelihood.design.terms.length);
  const parts = Math.floor(likelihood.everyone.length / SAMPLE);
  if (parts >= FEWEST_PARTS) {
    const beta = roughMaximum(likelihood, likelihood.sample(parts));
    const [atZero, pass] = [likelihood.passByChance(), likelihood.pass(beta, "information")];
    if (pass.logLikelihood > atZero.logLikelihood) return { start: { beta, pass }, atZero };
  }
  const pass = likelihood.pass(zero, "information");
  return { start: { beta: zero, pass }, atZero: pass };
}
