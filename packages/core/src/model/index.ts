/**
 * What fitted models stand on. {@link defineEstimator} makes a whole estimator from its numeric part.
 * A model with methods of its own extends {@link FittedModel} and has a kind from {@link defineKind}.
 *
 * @module
 */
export {
  estimateEntries,
  type EstimateParts,
  formatEstimates,
  type Hypothesis,
  ParametricEstimates,
  termsNamed,
  type WaldTest,
} from "./estimates";
export {
  defineEstimator,
  type Estimator,
  type EstimatorDefinition,
  type EstimatorFit,
  type EstimatorOptions,
  type EstimatorParts,
  type Solution,
} from "./estimator";
export {
  type Description,
  FittedModel,
  isConfidential,
  modelEntries,
  type ModelParts,
  partsOf,
  refuseRareLevels,
  type SaveOptions,
} from "./fitted-model";
export { defineKind, type KindDefinition, type ModelKind, type Specification } from "./kind";
export { type Line, LinearPredictor, linearPredictorKind, slopesFor } from "./linear-predictor";
export { ParametricModel } from "./parametric-model";
export { type Vcov, vcovOption } from "./vcov";
