import { AdmError, type RunOptions, type Seed } from "@adm/core";
import { pacer, plural, quote, runReplicates } from "@adm/core/authoring";
import { addScaled, cholesky, multiply as product, sandwich } from "@adm/core/numeric";
import { TASKS } from "../fitting/layout";
import { type Errors, type Level, qualityOf, tooFewRows, unknownErrors } from "../fitting/level";
import type { Whitened } from "../fitting/whiten";
import type { Problem } from "../solver/problem";
import { addOuterProducts, multiply } from "../solver/rows";
import { countAt } from "./curve";
import { jitterTask } from "./jitter";
import { NoiseFreeSolver } from "./noise-free";
import { noiseFreeCovariance } from "./noise-free-covariance";

/** Whitened coefficients at one level. There is no covariance where too few counts lie at the quantile. */
export interface CountSolution {
  readonly tau: number;
  readonly beta: Float64Array;
  readonly covariance?: Float64Array;
  readonly notes: readonly string[];
}

/** A term that only zeros inform has no finite coefficient: exp(x·β) would have to be 0 there. */
export function refuseOnlyZeros(
  { problem, terms }: Whitened,
  caller: string,
  outcome: string,
): void {
  const { rows, y, w } = problem;
  if (!y.includes(0)) return;
  if (y.every((count) => count === 0))
    throw new AdmError(
      "invalid-data",
      `${caller}: ${quote(outcome)} is 0 in every row, and so is each of its quantiles.`,
    );
  const gram = addOuterProducts(
    rows,
    w.map((weight, i) => (y[i] > 0 ? weight : 0)),
  );
  const { dropped } = cholesky(gram, rows.p, 1e-10);
  const lost = terms.filter((_, j) => dropped.includes(j) || gram[j * (rows.p + 1)] < 1e-12);
  if (lost.length === 0) return;
  const message = `${quote(outcome)} is 0 in all the rows that ${lost.map(quote).join(", ")} sets apart, so no finite coefficient fits them. Merge that group with another, or leave it out.`;
  throw new AdmError("separation", `${caller}: ${message}`);
}

/** The noise-free coefficients at rising levels. Each starts from the one before, if that is near. */
export async function solveNoiseFree(
  problem: Problem,
  taus: readonly number[],
  run: RunOptions,
): Promise<Float64Array[]> {
  const solver = new NoiseFreeSolver(problem);
  const step = pacer(run, "level", taus.length);
  const betas: Float64Array[] = [];
  for (const [k, tau] of taus.entries()) {
    betas.push(solver.solve(tau, tau - taus[k - 1] < 0.3 ? betas[k - 1] : undefined));
    await step(k + 1);
  }
  return betas;
}

export function noiseFreeSolution(
  problem: Problem,
  tau: number,
  beta: Float64Array,
): CountSolution {
  return { tau, beta, covariance: noiseFreeCovariance(problem, tau, beta), notes: [] };
}

/** Machado and Santos Silva's average-jittering estimator. */
export async function averageJitters(
  problem: Problem,
  taus: readonly number[],
  centers: readonly Float64Array[],
  { jitters, seed, noise }: { jitters: number; seed: Seed; noise?: Float64Array },
  run: RunOptions,
): Promise<CountSolution[]> {
  const { p } = problem.rows;
  const sums = taus.map(() => ({
    beta: new Float64Array(p),
    covariance: new Float64Array(p * p),
    usable: 0,
  }));
  const input = { problem, taus, centers, jitters, seed, noise };
  const job = {
    task: jitterTask,
    reference: { module: TASKS, export: "jitterTask" },
    input,
    count: jitters,
  };
  await runReplicates(
    "jitter",
    job,
    (results) => {
      results.forEach(({ beta, covariance }, k) => {
        addScaled(sums[k].beta, beta, 1 / jitters);
        if (!covariance) return;
        addScaled(sums[k].covariance, covariance, 1);
        sums[k].usable++;
      });
    },
    run,
  );
  return sums.map(({ beta, covariance, usable }, k) => ({
    tau: taus[k],
    beta,
    covariance: usable > 0 ? covariance.map((total) => total / usable) : undefined,
    notes:
      usable > 0 && usable < jitters
        ? [
            `The standard errors leave out ${plural(jitters - usable, "jitter")} with too few counts at the quantile.`,
          ]
        : [],
  }));
}

/** q = τ + exp(x·β) for each fitted row. */
export function jitteredQuantiles({ rows }: Problem, { tau, beta }: CountSolution): Float64Array {
  return multiply(rows, beta, new Float64Array(rows.n)).map((eta) => tau + Math.exp(eta));
}

function errorsOf({ problem, toTerms }: Whitened, covariance: Float64Array | undefined): Errors {
  const { rows, cluster } = problem;
  const few = tooFewRows(problem);
  if (few || !covariance)
    return unknownErrors(rows.p, few ?? "too few counts lie at the quantile to tell their density");
  return {
    covariance: sandwich(toTerms, covariance, rows.p),
    degreesOfFreedom: cluster ? cluster.count - 1 : Infinity,
  };
}

/** A solution in the user's terms, with R¹ from the fitted counts ⌈τ + exp(x·β) − 1⌉. */
export function countLevel(
  whitened: Whitened,
  solution: CountSolution,
  { lowest, unit }: { lowest: number; unit: number },
): Level {
  const { problem, toTerms, meanWeight } = whitened;
  const { tau, beta, covariance } = solution;
  const counts = jitteredQuantiles(problem, solution).map((q) => Math.max(lowest, countAt(q)));
  const stuck = `The fitted quantile is ${lowest * unit} for everybody, so no term moves it. The coefficients only reflect how likely that value is; fit a higher level.`;
  return {
    tau,
    estimates: product(toTerms, beta, problem.rows.p),
    notes: [...solution.notes, ...(counts.every((count) => count === lowest) ? [stuck] : [])],
    quality: qualityOf(problem, counts, tau, meanWeight * unit),
    errors: errorsOf(whitened, covariance),
  };
}
