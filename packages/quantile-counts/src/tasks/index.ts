/**
 * What workers load: the replicated tasks, and the functions that rebuild models and learners.
 *
 * @module
 */
export { jitterTask } from "../counts/jitter";
export { quantileBootstrapTask } from "../linear/bootstrap-quantiles";
export { mixtureStartTask } from "../mixture/starts";
export { reviveLearner, reviveModel } from "./revive";
