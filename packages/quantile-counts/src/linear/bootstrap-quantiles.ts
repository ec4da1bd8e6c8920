import {
  type ColumnName,
  createRandom,
  type Data,
  type RunOptions,
  type Seed,
  type Task,
} from "@adm/core";
import {
  checked,
  optionsSchema,
  plural,
  runEntries,
  runReplicates,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { mean } from "@adm/core/numeric";
import * as v from "valibot";
import { TASKS } from "../fitting/layout";
import { tooFewRows } from "../fitting/level";
import { quantileEntries, type QuantileOptions } from "../fitting/options";
import { type Problem, roundingOf } from "../solver/problem";
import { QuantileSolver, samplingBand } from "../solver/quantile-solver";
import { norm } from "../solver/rows";
import type { Influence } from "./influence";
import { LinearQuantiles } from "./linear-quantiles";
import { quantileRegressionKind } from "./quantile-regression";
import { solveLevels, withErrors } from "./solve-levels";

/** Options of {@link bootstrapQuantiles}. */
export interface BootstrapQuantilesOptions<Name extends string = string>
  extends QuantileOptions<Name>, RunOptions {
  /** 500 by default. */
  readonly replicates?: number;
  /** Fixes the random weights. */
  readonly seed?: Seed;
}

interface BootstrapInput {
  readonly problem: Problem;
  readonly taus: readonly number[];
  readonly betas: readonly Float64Array[];
  readonly seed: Seed;
}

/** Refits every level with an exponential weight on each row or cluster. No row vanishes, so no term does. */
export const quantileBootstrapTask: Task<BootstrapInput, Float64Array[]> = ({
  problem,
  taus,
  betas,
  seed,
}) => {
  const { rows, y, w, cluster } = problem;
  const solver = new QuantileSolver(rows);
  const draws = new Float64Array(cluster?.count ?? rows.n);
  const weights = new Float64Array(rows.n);
  return (replicate) => {
    const random = createRandom(seed, "quantile bootstrap", replicate);
    for (let k = 0; k < draws.length; k++) draws[k] = random.exponential();
    for (let i = 0; i < rows.n; i++) weights[i] = w[i] * draws[cluster ? cluster.codes[i] : i];
    return taus.map(
      (tau, k) =>
        solver.solve(y, weights, tau, { beta: betas[k], band: samplingBand(rows, tau) }).beta,
    );
  };
};

/** Centers each term's draws and scales them, so that their cross-product is their covariance. */
function drawsInfluence(
  { problem, betas }: BootstrapInput,
  draws: readonly Float64Array[],
): Influence {
  const { rows, cluster } = problem;
  const count = draws[0].length / rows.p;
  const at = (k: number): Float64Array | string => {
    const root = new Float64Array(draws[k].length);
    for (let j = 0; j < rows.p; j++) {
      const term = draws[k].subarray(j * count, (j + 1) * count);
      const center = mean(term);
      root.set(
        term.map((value) => (value - center) / Math.sqrt(count - 1)),
        j * count,
      );
    }
    return norm(root) > roundingOf(problem, betas[k])
      ? root
      : "the outcome is so tied that every replicate gives the same fit";
  };
  return {
    at: (k) => tooFewRows(problem) ?? at(k),
    scale: () => (cluster ? (cluster.count + 1) / (cluster.count - 1) : 1),
    degreesOfFreedom: cluster ? cluster.count - 1 : rows.n - rows.p,
  };
}

/**
 * `quantileRegression` with bootstrap standard errors, which need no estimate of a density. Each
 * replicate gives every row, or every cluster, a random weight (Rubin, "The Bayesian Bootstrap").
 *
 * @example
 * (await bootstrapQuantiles(students, "grade ~ gpa", { tau: 0.25, cluster: "school" })).at(0.25).tidy();
 */
export async function bootstrapQuantiles<D extends Data>(
  data: D,
  formula: string,
  options: BootstrapQuantilesOptions<ColumnName<D>> = {},
): Promise<LinearQuantiles> {
  const caller = "bootstrapQuantiles";
  const entries = { replicates: v.optional(wholeNumber(2, 100_000), 500), seed: seedOption() };
  const { tau, weights, cluster, pool, replicates, seed, ...run } = checked(
    optionsSchema({ ...quantileEntries(), ...entries, ...runEntries() }),
    options,
    caller,
  );
  const settings = { tau, weights, cluster, pool };
  const solved = solveLevels(caller, data, formula, settings);
  const input = { problem: solved.problem, taus: tau, betas: solved.betas, seed };
  const draws = solved.betas.map((beta) => new Float64Array(beta.length * replicates));
  const reference = { module: TASKS, export: "quantileBootstrapTask" };
  await runReplicates(
    "bootstrap",
    { task: quantileBootstrapTask, reference, input, count: replicates },
    (betas, replicate) => {
      betas.forEach((beta, k) => {
        for (let j = 0; j < beta.length; j++) draws[k][j * replicates + replicate] = beta[j];
      });
    },
    run,
  );
  const method = `bootstrap standard errors from ${plural(replicates, "replicate")}`;
  const { parts, influence } = withErrors(solved, drawsInfluence(input, draws), method);
  return new LinearQuantiles(quantileRegressionKind, parts, settings, influence);
}
