/**
 * The numeric kernels that the packages share. A matrix is a `Float64Array` in row-major order, and
 * a tall one is an array of columns.
 *
 * @module
 */
export {
  type Cholesky,
  cholesky,
  invertCholesky,
  solveCholesky,
  solveLower,
  solveUpper,
} from "./cholesky";
export { blockedCrossProduct, crossProduct, type CrossProductOptions } from "./cross-product";
export {
  chiSquareTail,
  fTail,
  logistic,
  normalCdf,
  normalDensity,
  normalQuantile,
  tCdf,
  tQuantile,
} from "./distributions";
export { type Eigen, symmetricEigen } from "./eigen";
export { levelOption } from "./level-option";
export {
  addScaled,
  combineColumns,
  diagonal,
  dot,
  dotAt,
  multiply,
  submatrix,
  transpose,
} from "./matrix";
export {
  lbfgsSteps,
  minimizeLbfgs,
  minimizeNewton,
  type MinimizeOptions,
  type Minimum,
  type Objective,
  type SmoothObjective,
} from "./minimize";
export { mean, runningTotals, standardDeviation, sum, sumOfSquares, tally } from "./moments";
export { argsort, countBelow, quantiles, ranks, sortedQuantile, Sorter } from "./order";
export { projectQr, type Qr, qr } from "./qr";
export { type Grouping, groupSums, sandwich } from "./sandwich";
export { incompleteBeta, logBeta, logGamma } from "./special";
export { quantileBands } from "./bands";
export { RankedLogit } from "./ranked-logit";
export { percentileRanks, rankDeviation, type RankOptions, sortedOrder } from "./ranks";
export { clamp, rounded } from "./rounded";
export { sequence } from "./sequence";
export { SparseVector } from "./sparse-vector";
export { roundStep, roundToStep } from "./steps";
