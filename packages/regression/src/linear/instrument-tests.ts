// What a first stage tells of its L instruments. π_k holds their coefficients for instrumented term
// k, and δ those for the outcome. A combination of those regressions has the same combination of
// their residuals, from which Ω, the covariance of its L coefficients, follows as in any regression.
import { gather } from "@adm/core/authoring";
import type { Vcov } from "@adm/core/model";
import {
  addScaled,
  chiSquareTail,
  cholesky,
  combineColumns,
  dot,
  projectQr,
  qr,
  solveLower,
  solveUpper,
  submatrix,
  sumOfSquares,
} from "@adm/core/numeric";
import { type ReducedForm, waldStatistic } from "./anderson-rubin";
import { clusterCount, robustCovariance, type Solved } from "./covariance";
import type { InstrumentParts, Overidentification } from "./instrument-report";
import { inferenceOf } from "./linear-fit";
import { uncenteredEstimates } from "./regression-fit";

/** A solved pair of stages, as far as the tests depend on it. */
export interface Stages {
  /** Its outcomes are the instrumented columns and then y. The instruments are its last kept columns. */
  readonly first: Solved;
  readonly instrumentCount: number;
  /** The residuals of each of those outcomes. */
  readonly firstResiduals: readonly Float64Array[];
  readonly names: readonly string[];
  /** The instrumented terms' coefficients, and the model's residuals. */
  readonly slopes: Float64Array;
  readonly residuals: Float64Array;
}

/** The coefficients of a small least-squares problem, and the sum of squares that they leave. */
function regress(
  columns: readonly Float64Array[],
  y: Float64Array,
): { slopes: Float64Array; left: number } {
  const factor = qr(columns.map((column) => column.slice()));
  const slopes = solveUpper(factor, projectQr(factor, y.slice()));
  const rest = combineColumns(
    columns,
    slopes.map((slope) => -slope),
    y.slice(),
  );
  return { slopes, left: dot(rest, rest) };
}

class FirstStage {
  /** π_k for each instrumented term, and then δ. */
  readonly coefficients: Float64Array[];
  /** The instruments' positions among the kept columns, and among all. */
  private readonly block: number[];
  private readonly columns: readonly number[];

  constructor(
    private readonly stages: Stages,
    private readonly vcov: Vcov | undefined,
  ) {
    const { factor, byOutcome } = stages.first.solution;
    this.block = [...factor.kept.keys()].slice(-stages.instrumentCount);
    this.columns = factor.kept.slice(-stages.instrumentCount);
    this.coefficients = byOutcome.map((each) => gather(each, this.columns));
  }

  /** The instruments' part of a covariance of all the kept columns. */
  partOf(covariance: Float64Array): Float64Array {
    return submatrix(covariance, this.stages.first.solution.factor.kept.length, this.block);
  }

  /** The coefficients and Ω of the regressions combined by `weights`. */
  combined(weights: ArrayLike<number>): { coefficients: Float64Array; covariance: Float64Array } {
    const { first, firstResiduals } = this.stages;
    const residuals = combineColumns(
      firstResiduals,
      weights,
      new Float64Array(first.design.rowCount),
    );
    return {
      coefficients: combineColumns(this.coefficients, weights, new Float64Array(this.block.length)),
      covariance: this.partOf(inferenceOf(first, residuals, this.vcov).covariance),
    };
  }

  /** Coefficients on a scale where their squared length is the sum of squares that they explain. */
  explained(coefficients: Float64Array): Float64Array {
    const { lower, size } = this.stages.first.solution.factor;
    return Float64Array.from(this.columns, (k) =>
      this.columns.reduce((sum, j, at) => sum + lower[j * size + k] * coefficients[at], 0),
    );
  }
}

/**
 * Sanderson and Windmeijer, "A Weak Instrument F-Test in Linear IV Models with Multiple Endogenous
 * Variables": the instruments' F for what two stages on the other instrumented terms leave of term k.
 */
function conditionalF(stage: FirstStage, k: number): number {
  const explained = stage.coefficients.slice(0, -1).map((each) => stage.explained(each));
  const { slopes } = regress(explained.toSpliced(k, 1), explained[k]);
  const weights = [...Array.from(slopes, (slope) => -slope).toSpliced(k, 0, 1), 0];
  const { coefficients, covariance } = stage.combined(weights);
  return waldStatistic(coefficients, covariance) / (coefficients.length - slopes.length);
}

/** Sargan's n R² of the residuals on the instruments, or under robust errors Hansen's J. */
function overidentification(
  stage: FirstStage,
  stages: Stages,
  isRobust: boolean,
): Overidentification {
  const { first, residuals, instrumentCount, slopes } = stages;
  const { weights, rowCount, groups } = first.design;
  let whiten = (each: Float64Array): Float64Array => stage.explained(each);
  let variance = sumOfSquares(residuals, 0, weights) / rowCount;
  if (isRobust) {
    const weighted = weights ? residuals.map((value, i) => value * weights[i]) : residuals;
    const factor = cholesky(
      stage.partOf(robustCovariance(first, weighted, 1, 0).covariance),
      instrumentCount,
    );
    whiten = (each) => solveLower(factor, each);
    // J takes no small-sample factor, and clustered errors come with G / (G − 1).
    const plain = groups.length > 0 ? 1 - 1 / clusterCount(first.design) : 1;
    variance = factor.dropped.length > 0 ? NaN : plain;
  }
  const columns = stage.coefficients.map(whiten);
  const statistic = regress(columns.slice(0, -1), columns[slopes.length]).left / variance;
  const degreesOfFreedom = instrumentCount - slopes.length;
  const pValue = Number.isNaN(statistic) ? NaN : chiSquareTail(statistic, degreesOfFreedom);
  return { test: isRobust ? "Hansen" : "Sargan", statistic, degreesOfFreedom, pValue };
}

/** With one instrumented term: the regression of y − βx as a function of the distance t from the estimate. */
function reducedForm(stage: FirstStage, stages: Stages, own: Float64Array): ReducedForm {
  const [estimate] = stages.slopes;
  const at = stage.combined([-estimate, 1]);
  // Ω is quadratic in t, so a third point fixes it. One at which both parts weigh alike keeps its digits.
  const step = Math.sqrt(at.covariance[0] / own[0]);
  const t = step > 0 && step < Infinity ? step : 1;
  const cross = stage.combined([-estimate - t, 1]).covariance;
  addScaled(cross, at.covariance, -1);
  addScaled(cross, own, -t * t);
  return {
    coefficients: [at.coefficients, stage.coefficients[0].map((value) => -value)],
    covariance: [at.covariance, cross.map((value) => value / t), own],
  };
}

export function testInstruments(stages: Stages, vcov: Vcov | undefined): InstrumentParts {
  const { first, firstResiduals, names, instrumentCount } = stages;
  const { factor, byOutcome } = first.solution;
  const stage = new FirstStage(stages, vcov);
  const firstStages = names.map((term, k) => {
    const { covariance, degreesOfFreedom } = inferenceOf(first, firstResiduals[k], vcov);
    const f = waldStatistic(stage.coefficients[k], stage.partOf(covariance)) / instrumentCount;
    const { estimates } = uncenteredEstimates(
      first,
      byOutcome[k],
      first.within.centers[factor.size + k],
    );
    return {
      term,
      estimates,
      covariance,
      degreesOfFreedom,
      f,
      conditionalF: names.length > 1 ? conditionalF(stage, k) : f,
    };
  });
  const isRobust = first.design.groups.length > 0 || (vcov ?? "iid") !== "iid";
  return {
    terms: factor.kept.map((j) => first.design.terms[j]),
    firstStages,
    overidentification:
      instrumentCount > names.length ? overidentification(stage, stages, isRobust) : undefined,
    reducedForm:
      names.length === 1
        ? reducedForm(stage, stages, stage.partOf(firstStages[0].covariance))
        : undefined,
  };
}
