export type { Cohort, GeneratedCohort } from "./cohort/cohort";
export { type CohortOptions, generateCohort } from "./cohort/generate-cohort";
export {
  type Accountant,
  createAccountant,
  type PrivacyLoss,
  type SpendOptions,
} from "./privacy/accountant";
export { auditPrivacy, type AuditPrivacyOptions, type PrivacyAudit } from "./privacy/audit";
export type { Bounds, ColumnDomain, Domain, Levels } from "./privacy/domain";
export { type PrivateHistogram, privateHistogram } from "./privacy/histogram";
export {
  gaussianMechanism,
  type GaussianOptions,
  laplaceMechanism,
  type LaplaceOptions,
} from "./privacy/mechanisms";
export type { Guarantee } from "./privacy/noise-budget";
export type { PersonOptions } from "./privacy/private-rows";
export type { PrivateCountOptions, PrivateOptions, PrivateResult } from "./privacy/release";
export { privateCount, type PrivateEstimate, privateMean, privateSum } from "./privacy/statistics";
export {
  type ExamCohort,
  type ExamCohortOptions,
  generateExamCohort,
} from "./exam-cohort/generate-exam-cohort";
export { type CreditCohortOptions, generateCreditCohort } from "./credit-cohort/credit-cohort";
export type { Component as MixtureComponent } from "./mixture/component";
export {
  gaussianMixture,
  type GaussianMixture,
  type GaussianMixtureOptions,
  loadGaussianMixture,
} from "./mixture/gaussian-mixture";
export type { CtganOptions } from "./ctgan/train-ctgan";
export type { Inequality } from "./layout/stated-rules";
export { fitSynthesizer } from "./synthesizer/fit-synthesizer";
export type { SynthesisMethod } from "./layout/generator";
export { loadSynthesizer } from "./synthesizer/load-synthesizer";
export type { Privacy, SynthesizerOptions } from "./synthesizer/options";
export type { TableSynthesizer } from "./synthesizer/table-synthesizer";
export type { TreeOptions } from "./trees/sequential-trees";
export {
  type AssessedCohort,
  type AssessOptions,
  assessSynthetic,
} from "./assessment/assess-synthetic";
export type { Assessment } from "./assessment/assessment";
export {
  factorizationLearner,
  factorizationMachine,
  type FactorizationOptions,
  loadFactorizationMachine,
} from "./factorization/factorization-machine";
export type {
  FactorizationMachine,
  FactorizationSettings,
  SaveMachineOptions,
} from "./factorization/machine-fit";
export { firstYearGrades, type FirstYearOptions } from "./factorization/first-year-grades";
export type { RankingOptions } from "./ranking/options";
export { loadRankingMachine, type RankingMachine } from "./ranking/ranking-fit";
export { rankingMachine, type RankingMachineOptions } from "./ranking/ranking-machine";
export {
  fitPopulation,
  type FitterOptions,
  type PopulationOptions,
  type SynthesizerFitter,
} from "./population/fit-population";
export { loadPopulation } from "./population/load-population";
export type { Population, PopulationSampleOptions, SampledCohort } from "./population/population";
export type { PopulationData } from "./lists/read-cohort";
