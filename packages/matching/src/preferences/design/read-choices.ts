import { AdmError, type Data, toTable } from "@adm/core";
import { columnOf } from "@adm/core/authoring";
import { parseFormula } from "@adm/core/formula";
import type { MarketData } from "../../market/create-market";
import type { Choices, ChoicesOptions } from "./choices";
import { type CohortLists, isCohort, readCohort, withColumn } from "./cohort";
import { cohortChoices } from "./cohort-choices";
import { longChoices } from "./long-choices";
import type { PairColumns } from "./pair-columns";

/** Reads a cohort whose ranks are in the column that the formula names before its `~`. */
export function readRankedCohort(
  cohort: MarketData,
  formula: string,
  pairs: PairColumns,
): CohortLists {
  const { name } = parseFormula(formula).outcome;
  if (name === "rank" || !isCohort(cohort)) return readCohort(cohort, pairs);
  const given = toTable(cohort.applications, { name: "applications" });
  return readCohort(
    { ...cohort, applications: withColumn(given, "rank", columnOf(given, name)) },
    pairs,
  );
}

/** Reads either a cohort's tables or one table with a row for each person and option. */
export function readChoices(
  data: Data | MarketData,
  formula: string,
  options: ChoicesOptions & {
    readonly pairs: PairColumns;
    readonly person?: string;
    readonly available?: string | Data;
  },
): Choices {
  const { caller, pairs, person, available } = options;
  const refuse = (message: string): AdmError =>
    new AdmError("invalid-option", `${caller}: ${message}`);
  if (isCohort(data)) {
    if (person !== undefined)
      throw refuse(`in a cohort the people are the applicants; leave "person" out.`);
    return cohortChoices(readRankedCohort(data, formula, pairs), formula, options);
  }
  if (person === undefined)
    throw refuse(`"person" must name the column that says whose option each row is.`);
  if (Object.keys(pairs).length > 0 || typeof available === "object")
    throw refuse(
      `"pairs" and a table in "available" are for { applicants, programs, applications }.`,
    );
  return longChoices(data, formula, { ...options, person, available });
}
