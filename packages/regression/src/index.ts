export { growTree, type GrowTreeOptions } from "./trees/grow-tree";
export { leavesOf, type Tree } from "./trees/tree";
export { bestSubjects, type BestSubjectsOptions } from "./preparation/best-subjects";
export {
  describeGroups,
  type DescribeGroupsOptions,
  type DescriptionRow,
  type GroupDescription,
  type Groups,
} from "./preparation/describe-groups";
export { peerMeans, type PeerMeansOptions } from "./preparation/peer-means";
export { standardize, type StandardizeOptions } from "./preparation/standardize";
export { type Linkage, linkRecords, type LinkRecordsOptions } from "./linkage/link-records";
export type { LinkStatus } from "./linkage/linker";
export type { Preference } from "./linkage/merge-linked";
export type { Kernel } from "./distributions/density";
export {
  type KernelDensity,
  kernelDensity,
  type KernelDensityOptions,
  type KernelDensityTables,
} from "./distributions/kernel-density";
export type { Alternative } from "./distributions/kolmogorov-smirnov";
export { type KsTest, ksTest, type KsTestOptions } from "./distributions/ks-test";
export { logit, type LogitFit } from "./linear/logit";
export type { AndersonRubin } from "./linear/anderson-rubin";
export type { Overidentification } from "./linear/instrument-report";
export {
  type MarginalEffects,
  marginalEffects,
  type MarginalEffectsOptions,
} from "./linear/marginal-effects";
export { ols, type OlsFit } from "./linear/ols";
export type { RegressionFit } from "./linear/regression-fit";
export type { LogitOptions, OlsOptions } from "./linear/specification";
export { type LoadedModel, loadModel } from "./load-model";
export { lasso } from "./lasso/lasso";
export type { LassoFit } from "./lasso/lasso-fit";
export type { LassoOptions, PenaltyChoice } from "./lasso/options";
export { randomForest } from "./forest/random-forest";
export type { ForestFit, OutOfBag } from "./forest/forest-fit";
export type { RandomForestOptions } from "./forest/options";
export { evaluate, type Evaluation } from "./evaluation/evaluate";
export type { ScoringOptions } from "./evaluation/scored-rows";
export type { FoldOptions } from "./evaluation/folds";
export {
  type ComparedModel,
  compareModels,
  type CompareModelsOptions,
  type ModelComparison,
  type ModelScores,
} from "./evaluation/compare-models";
export { conformal, type ConformalOptions } from "./evaluation/conformal";
export type { ConformalModel } from "./evaluation/conformal-model";
export {
  crossValidate,
  type CrossValidateOptions,
  type CrossValidation,
} from "./evaluation/cross-validate";
export { bootstrap, type BootstrapEstimates, type BootstrapOptions } from "./bootstrap/bootstrap";
export { auditGroups, type AuditGroupsOptions } from "./audit/audit-groups";
export type { GroupAudit } from "./audit/group-audit";
export { discontinuity } from "./discontinuity/discontinuity";
export type { DiscontinuityOptions, DiscontinuitySettings } from "./discontinuity/options";
export type { DiscontinuityParts } from "./discontinuity/parts";
export type { DiscontinuityFit } from "./discontinuity/discontinuity-fit";
export type { Jump } from "./discontinuity/jump";
export type { DiscontinuityKernel } from "./discontinuity/local-fit";
export { valueAdded, type ValueAddedOptions } from "./value-added/value-added";
export type { GroupParts, ValueAddedFit, ValueAddedParts } from "./value-added/value-added-fit";
