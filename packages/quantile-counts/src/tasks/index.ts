/**
 * What workers load: the replicated tasks, and the kinds that rebuild models and learners.
 *
 * @module
 */
export { jitterTask } from "../counts/jitter";
export { quantileBootstrapTask } from "../linear/bootstrap-quantiles";
export { mixtureStartTask } from "../mixture/starts";
export { countQuantilesKind } from "../counts/count-quantiles";
export { atLevel } from "../fitting/quantile-estimates";
export { hurdleQuantilesKind } from "../hurdle/hurdle-quantiles";
export { quantileRegressionKind } from "../linear/quantile-regression";
export { binomialMixtureKind } from "../mixture/binomial-mixture";
