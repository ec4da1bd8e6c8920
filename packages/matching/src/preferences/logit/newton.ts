import { cholesky, minimizeNewton, type MinimizeOptions, submatrix } from "@adm/core/numeric";
import type { Pass } from "./choice-likelihood";

/** Coefficients for every term, and the pass there. */
export interface Point {
  readonly beta: Float64Array;
  readonly pass: Pass;
}

/** The terms that vary within some choice, and not in step with earlier terms. */
export function identified({ matrix, squares }: Pass): readonly number[] {
  const size = squares.length;
  const varying = [...squares.keys()].filter((j) => matrix[j * (size + 1)] > 1e-10 * squares[j]);
  const { kept } = cholesky(submatrix(matrix, size, varying), varying.length, 1e-9);
  return kept.map((k) => varying[k]);
}

/**
 * Newton's method over the terms `kept`, with the others at 0. `pull` is the precision of a normal
 * prior around 0 for each of them.
 */
export function climb(
  passAt: (beta: Float64Array) => Pass,
  start: Point,
  kept: readonly number[],
  { pull = [], ...options }: MinimizeOptions & { readonly pull?: readonly number[] },
): ReturnType<typeof minimizeNewton> & { beta: Float64Array } {
  const size = start.beta.length;
  const spread = (x: Float64Array): Float64Array => {
    const beta = new Float64Array(size);
    for (const [k, j] of kept.entries()) beta[j] = x[k];
    return beta;
  };
  const found = minimizeNewton(
    (x, gradient, hessian) => {
      const beta = spread(x);
      const pass = beta.every((value, j) => value === start.beta[j]) ? start.pass : passAt(beta);
      gradient.set(kept.map((j) => -pass.gradient[j]));
      hessian.set(submatrix(pass.matrix, size, kept));
      let value = -pass.logLikelihood;
      for (const [k, precision] of pull.entries()) {
        value += (precision * x[k] * x[k]) / 2;
        gradient[k] += precision * x[k];
        hessian[k * (kept.length + 1)] += precision;
      }
      return value;
    },
    Float64Array.from(kept, (j) => start.beta[j]),
    options,
  );
  return { ...found, beta: spread(found.x) };
}
