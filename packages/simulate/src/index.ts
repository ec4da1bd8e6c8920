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
} from "./cohort/cohort";
export type { CohortTables } from "./inputs/cohort-tables";
export { comparePolicies, type ComparePoliciesOptions } from "./study/compare-policies";
export type { ApplicantColumn, StudyOptions } from "./cohort/options";
export type { ListStrategy, Policy, PolicyAllocation, PolicyWithOptions } from "./policy/policy";
export { type LoadedStudy, loadStudy, type SummarizedStudy } from "./study/saved-study";
export type { Study } from "./study/study";
export type { UnusedFile } from "./files/find-tables";
export {
  inspectStudyFiles,
  readStudyFiles,
  type StudyFile,
  type StudyFiles,
  type StudyFilesOptions,
  type StudyInspection,
} from "./files/read-study-files";
export {
  type ColumnMapping,
  type FileSettings,
  parseSettings,
  type StudySettings,
  type TableRole,
  type TableSettings,
} from "./files/settings";
export type { ColumnAccount, TableAccount } from "./files/table-account";
export type * from "./figures/row-types";
export type { Aim } from "./sweeps/aims";
export {
  findSmallest,
  type FindSmallestOptions,
  type Smallest,
  type Target,
} from "./sweeps/find-smallest";
export {
  type DirectedAim,
  findFrontier,
  type Frontier,
  type FrontierOptions,
} from "./sweeps/frontier";
export { type Sweep, type SweepOptions, sweepPolicy } from "./sweeps/sweep-policy";
export type { Disruption, PerturbedMarket, PerturbScoresOptions } from "./perturbation/options";
export { perturbScores } from "./perturbation/perturb-scores";
export {
  loadPerturbation,
  type Perturbation,
  type PredictionEffects,
} from "./perturbation/perturbation";
export type { BreakEvenRow } from "./perturbation/tables";
export { admissionEffects, type AdmissionEffectsOptions } from "./effects/admission-effects";
export type { BalanceRow, CausalEffect } from "./effects/comparisons";
export {
  type AdmissionEffects,
  type AtRisk,
  type Attrition,
  type ChanceRow,
} from "./effects/effects-result";
export { loadAdmissionEffects } from "./effects/saved-effects";
export type { ExperimentKinds } from "./effects/experiments";
