import type { Column, Random } from "@adm/core";
import type { Country } from "./country";
import type { People } from "./people";
import type { Supply } from "./supply";

/** A country's grading scales and admission rule, applied to one generated cohort. */
export interface Rules {
  readonly applicantColumns: readonly (readonly [string, Column])[];
  readonly programColumns: readonly (readonly [string, Column])[];
  /** The part of each applicant's score that all programs share. */
  readonly points: Float64Array;
  /** The score of an application; `place` is the applicant's position by points, from 0. */
  score(applicant: number, program: number, place: number): number;
  qualified(applicant: number, program: number): boolean;
  /** Whether all programs use one national rank, which is then published with last year's cutoffs. */
  readonly nationalRank?: boolean;
}

/** What sets one country's generated cohort apart. */
export interface Preset extends Country {
  /** A list's length before the cap, for an applicant at quantile `standing` of the points. */
  listLength(random: Random, standing: number): number;
  rules(people: People, supply: Supply, random: Random): Rules;
}
