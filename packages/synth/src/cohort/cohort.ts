import type { Table } from "@adm/core";

/** The tables of one year's admissions, as `createMarket` and `comparePolicies` take them. */
export interface Cohort {
  /** `applicant`, then attributes. */
  readonly applicants: Table;
  /** `program`, `seats`, then attributes. */
  readonly programs: Table;
  /** `applicant`, `program`, `rank` (1 is the first choice) and `score` (higher has priority). */
  readonly applications: Table;
}

/** A cohort with the first year of those who enrolled under an earlier placement. */
export interface GeneratedCohort extends Cohort {
  /** `applicant`, `program`, `grade` (0 to 1), `credits` (0 to 60) and `dropout` (0 or 1). */
  readonly outcomes: Table;
}
