export { growTree, type GrowTreeOptions } from "./trees/grow-tree";
export { leavesOf, type Tree, treeSchema } from "./trees/tree";
export { bestSubjects, type BestSubjectsOptions } from "./preparation/best-subjects";
export {
  describeGroups,
  type DescribeGroupsOptions,
  type Groups,
} from "./preparation/describe-groups";
export { peerMeans, type PeerMeansOptions } from "./preparation/peer-means";
export { standardize, type StandardizeOptions } from "./preparation/standardize";
export { type Linkage, linkRecords, type LinkRecordsOptions } from "./linkage/link-records";
export type { LinkStatus } from "./linkage/linker";
export type { Preference } from "./linkage/merge-linked";
export type { Kernel } from "./audit/density";
export {
  type KernelDensity,
  kernelDensity,
  type KernelDensityOptions,
} from "./audit/kernel-density";
export type { Alternative } from "./audit/kolmogorov-smirnov";
export { type KsTest, ksTest, type KsTestOptions } from "./audit/ks-test";
export { logit, type LogitFit } from "./linear/logit";
export { ols, type OlsFit } from "./linear/ols";
export type { RegressionFit } from "./linear/regression-fit";
export type { LogitOptions, OlsOptions } from "./linear/specification";
export { type LoadedModel, loadModel } from "./load-model";
