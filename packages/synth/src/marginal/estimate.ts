// Fits a graphical model to noisy marginals, as in McKenna, Sheldon and Miklau, "Graphical-model based
// estimation and inference for differential privacy". It reads no data.
//
// With θ the log factors, y the noisy counts, σ their deviations and N the number of rows, it minimizes
//   N log Z(θ) − Σ θ·y + ½ λ Σ σ²‖θ − θ₀‖²,
// the dual of weighted least squares with an entropy term. That is convex, so L-BFGS solves it, and λ
// draws each interaction towards none where its counts are small beside the noise.
import { lbfgsSteps } from "@adm/core/numeric";
import type { Noisy } from "../privacy/noise-budget";
import { JunctionTree, type Scope } from "./junction-tree";

/** Noisy counts over some variables. */
export interface Marginal extends Noisy {
  readonly scope: Scope;
}

/** A marginal with its log factor, the factor's prior center θ₀, and the counts last fitted to it. */
export interface Fitted extends Marginal {
  readonly center: Float64Array;
  readonly logs: Float64Array;
  readonly expected: Float64Array;
}

/** Writes `exp(logs)` over its greatest value, and returns the log of that divisor. */
export function exponentiate(logs: Float64Array, out: Float64Array): number {
  let most = -Infinity;
  for (let i = 0; i < logs.length; i++) most = Math.max(most, logs[i]);
  for (let i = 0; i < logs.length; i++) out[i] = Math.exp(logs[i] - most);
  return most;
}

/** Improves the log factors in place, and returns their junction tree, ready to draw from. */
export async function estimate(
  marginals: readonly Fitted[],
  sizes: readonly number[],
  {
    total,
    lambda,
    iterations,
    pause,
  }: { total: number; lambda: number; iterations: number; pause: () => Promise<void> },
): Promise<JunctionTree> {
  const tree = new JunctionTree(
    marginals.map(({ scope }) => scope),
    sizes,
  );
  const starts = marginals.map(({ logs }) => logs.slice());
  const ridges = marginals.map(({ deviation }) => lambda * deviation ** 2);
  // Steps are scaled by each cell's curvature, so that small cells converge as fast as large ones.
  const scales = marginals.map(({ expected, values }, m) =>
    expected.map((count, i) => 1 / Math.sqrt(Math.max(count, values[i]) + ridges[m] + 1)),
  );
  const load = (x: Float64Array): number => {
    let at = 0;
    let logTotal = 0;
    marginals.forEach(({ logs }, m) => {
      const [start, scale] = [starts[m], scales[m]];
      for (let i = 0; i < logs.length; i++) logs[i] = start[i] + scale[i] * x[at++];
      logTotal += exponentiate(logs, tree.factors[m].values);
    });
    return logTotal + tree.collect();
  };
  const objective = (x: Float64Array, gradient: Float64Array): number => {
    let value = total * load(x);
    let at = 0;
    tree.distribute();
    marginals.forEach(({ logs, center, values, expected }, m) => {
      const [shares, scale, ridge] = [tree.factors[m].values, scales[m], ridges[m]];
      for (let i = 0; i < logs.length; i++) {
        const moved = logs[i] - center[i];
        expected[i] = total * shares[i];
        value += (ridge * moved * moved) / 2 - logs[i] * values[i];
        gradient[at++] = scale[i] * (expected[i] - values[i] + ridge * moved);
      }
    });
    return value;
  };
  let x: Float64Array = new Float64Array(starts.reduce((length, logs) => length + logs.length, 0));
  for ({ x } of lbfgsSteps(objective, x, { maxIterations: iterations, tolerance: 1e-9 }))
    await pause();
  load(x);
  return tree;
}
