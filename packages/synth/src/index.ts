export type { Cohort, GeneratedCohort } from "./cohort/cohort";
export { type CohortOptions, generateCohort } from "./cohort/generate-cohort";
