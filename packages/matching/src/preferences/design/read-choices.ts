import { AdmError, type Data, toTable } from "@adm/core";
import { columnOf, withColumn } from "@adm/core/authoring";
import { parseFormula } from "@adm/core/formula";
import type { MarketData } from "../../allocation/market/create-market";
import type { Choices, ChoicesOptions } from "./choices";
import { type CohortLists, isCohort, readCohort } from "./cohort";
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

interface InputOptions extends ChoicesOptions {
  readonly pairs: PairColumns;
  readonly person?: string;
  readonly available?: string | Data;
}

/** The options that one table needs. Those that only a cohort takes are an error. */
export function requireLongOptions({ caller, pairs, person, available }: InputOptions): {
  person: string;
  available: string | undefined;
} {
  if (person === undefined)
    throw new AdmError(
      "invalid-option",
      `${caller}: "person" must name the column that says whose option each row is.`,
    );
  if (Object.keys(pairs).length === 0 && typeof available !== "object")
    return { person, available };
  const message = `${caller}: "pairs" and a table in "available" are for { applicants, programs, applications }.`;
  throw new AdmError("invalid-option", message);
}

/** Reads either a cohort's tables or one table with a row for each person and option. */
export function readChoices(
  data: Data | MarketData,
  formula: string,
  options: InputOptions,
): Choices {
  if (!isCohort(data))
    return longChoices(data, formula, { ...options, ...requireLongOptions(options) });
  if (options.person !== undefined)
    throw new AdmError(
      "invalid-option",
      `${options.caller}: in a cohort the people are the applicants; leave "person" out.`,
    );
  return cohortChoices(readRankedCohort(data, formula, options.pairs), formula, options);
}
