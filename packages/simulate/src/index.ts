export type { EquilibriumOptions } from "./list-caps/equilibrium";
export { type ListCapStudy, loadListCapStudy } from "./list-caps/list-cap-result";
export { type ListCapOptions, listCapStudy } from "./list-caps/list-cap-study";
export { listStrategy } from "./list-caps/list-strategy";
export type { ModelSource } from "./predictions/model-source";
export type { Outcome } from "./predictions/outcomes";
export type { PredictedScore } from "./predictions/predicted-scores";
export {
  type CohortData,
  prepareCohort,
  type PrepareCohortOptions,
  type PreparedCohort,
} from "./study/cohort";
export type { CohortTables } from "./study/cohort-tables";
export { comparePolicies, type ComparePoliciesOptions } from "./study/compare-policies";
export type { ApplicantColumn, StudyOptions } from "./study/options";
export type { ListStrategy, Policy, PolicyAllocation } from "./study/policy";
export { type LoadedStudy, loadStudy, type SummarizedStudy } from "./study/saved-study";
export type { Study } from "./study/study";
export { readStudyFiles, type StudyFiles } from "./files/read-study-files";
