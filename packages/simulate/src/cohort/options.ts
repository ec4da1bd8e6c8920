import type { ColumnName, Data, RunOptions, Seed } from "@adm/core";
import { oneOrMany, runEntries, seedOption } from "@adm/core/authoring";
import * as v from "valibot";
import { type Outcome, outcomeSchema, type OutcomeSpec } from "../predictions/outcomes";
import { byName } from "../inputs/schemas";

const MOST_GROUPINGS = 30;

/** The columns that a cohort can be grouped by where the compiler knows them, and any string otherwise. */
export type ApplicantColumn<Cohort> = Cohort extends {
  readonly applicants: infer Applicants extends Data;
  readonly programs: infer Programs extends Data;
}
  ? ColumnName<Applicants> | ColumnName<Programs> | `program.${ColumnName<Programs>}`
  : string;

/** The options that studies, sweeps and searches share. */
export interface StudyOptions<
  Column extends string = string,
  OutcomeName extends string = string,
> extends RunOptions {
  /**
   * Columns to give figures by. An inner array crosses its columns, and blanks form the group
   * `(blank)`. A column of the programs groups applicants by their first choice; where both tables
   * have the name, write `program.region`. Up to 30 groupings of 2,000 groups each.
   */
  readonly groups?: readonly (Column | readonly Column[])[];
  /** What to measure for each placement, by name: a column of any of the three tables, or a model that reads them. */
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
