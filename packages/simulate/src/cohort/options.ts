import type { ColumnName, Data, RunOptions, Seed } from "@adm/core";
import { oneOrMany, runEntries, seedOption } from "@adm/core/authoring";
import * as v from "valibot";
import { type Outcome, outcomeSchema, type OutcomeSpec } from "../predictions/outcomes";
import { byName } from "../inputs/schemas";

const MOST_GROUPINGS = 30;

/** The names of a cohort's applicant columns where the compiler knows them, and any string otherwise. */
export type ApplicantColumn<Cohort> = Cohort extends { readonly applicants: infer D extends Data }
  ? ColumnName<D>
  : string;

/** The options that studies, sweeps and searches share. */
export interface StudyOptions<
  Column extends string = string,
  OutcomeName extends string = string,
> extends RunOptions {
  /** Columns of the applicants to give figures by. An inner array crosses its columns. */
  readonly groups?: readonly (Column | readonly Column[])[];
  /** Models of how a placement turns out, by name. They read the applicant's, application's and program's columns. */
  readonly outcomes?: Readonly<Record<OutcomeName, Outcome>>;
  /** Decides the lottery, which is the same under every policy. */
  readonly seed?: Seed;
}

function areDistinct(groups: string[][]): boolean {
  const keys = groups.map((columns) => JSON.stringify(columns.toSorted()));
  return (
    new Set(keys).size === keys.length && groups.every((each) => new Set(each).size === each.length)
  );
}

/** The schema entries of {@link StudyOptions}. */
export function studyEntries(): ReturnType<typeof runEntries> & {
  groups: v.OptionalSchema<v.GenericSchema<unknown, string[][]>, []>;
  outcomes: v.OptionalSchema<v.GenericSchema<unknown, Map<string, OutcomeSpec>>, object>;
  seed: ReturnType<typeof seedOption>;
} {
  const columns = v.pipe(oneOrMany(v.string()), v.nonEmpty("expected at least one column."));
  const groups = v.pipe(
    v.array(columns),
    v.maxLength(MOST_GROUPINGS),
    v.check(areDistinct, "a column or a crossing is given twice."),
  );
  return {
    ...runEntries(),
    groups: v.optional(groups, []),
    outcomes: v.optional(byName(outcomeSchema()), {}),
    seed: seedOption(),
  };
}
