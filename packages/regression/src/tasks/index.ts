/**
 * What workers load: the replicated tasks, and the kinds that rebuild models and learners.
 *
 * @module
 */
export { auditReplicate } from "../audit/audit-replicate";
export { refitCoefficients } from "../bootstrap/refit-coefficients";
export { calibratedModel } from "../evaluation/conformal-model";
export { heldOutFold } from "../evaluation/cross-validate";
export { baggedTree } from "../forest/bagged-tree";
export { forestKind } from "../forest/random-forest";
export { lassoFold } from "../lasso/fold-errors";
export { lassoKind } from "../lasso/lasso";
export { logitKind } from "../linear/logit";
export { olsKind } from "../linear/ols";
export { discontinuityKind } from "../discontinuity/discontinuity";
export { valueAddedKind } from "../value-added/value-added";
