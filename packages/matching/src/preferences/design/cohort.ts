import { AdmError, type Data, type Market, type MarketTable, Table, toTable } from "@adm/core";
import {
  faultAt,
  Faults,
  idColumn,
  matchColumn,
  numberColumn,
  numbersOf,
  quote,
  withColumn,
} from "@adm/core/authoring";
import { ranks } from "@adm/core/numeric";
import { createMarket, type MarketData } from "../../allocation/market/create-market";
import { withHeaders } from "../../allocation/market/market-tables";
import { lookUpIds } from "../../allocation/market/read-ids";
import type { PairColumns } from "./pair-columns";
import { PairSpace } from "./pair-space";

/** A cohort's lists, and its two tables with the ids as text under `applicant` and `program`. */
export interface CohortLists {
  readonly market: Market;
  readonly space: PairSpace;
  /** Whether the programs state their seats. Choice models do without them. */
  readonly hasSeats: boolean;
}

/** Whether data is the tables of a cohort and not one table. */
export function isCohort(data: Data | MarketData): data is MarketData {
  const { programs, applications } = Object(data) as Partial<MarketData>;
  return programs !== undefined && applications !== undefined;
}

function withIds(table: MarketTable | undefined, name: string, labels: readonly string[]): Table {
  return withColumn(
    table ?? { columns: new Map(), source: { name: `${name}s` } },
    name,
    idColumn(labels),
  );
}

/** Checks a cohort as `createMarket` does, but needs neither seats nor scores. */
export function readCohort(cohort: MarketData, pairs: PairColumns = {}): CohortLists {
  if (!isCohort(cohort)) {
    const message = "Expected the tables of a cohort: { applicants, programs, applications }.";
    throw new AdmError("invalid-data", message);
  }
  const given = toTable(cohort.programs, { name: "programs" });
  const applications = toTable(cohort.applications, { name: "applications" });
  const hasSeats = matchColumn(given, "seats") !== undefined;
  const none = numberColumn(new Int32Array(given.rowCount));
  const market = createMarket(
    {
      applicants: cohort.applicants,
      programs: hasSeats ? given : withColumn(given, "seats", none),
      applications: applications.columnNames.length > 0 ? applications : [],
    },
    { scores: matchColumn(applications, "score") ? "column" : "none" },
  );
  const applicants = withIds(market.tables?.applicants, "applicant", market.applicantIds);
  const programs = withIds(given, "program", market.programIds);
  return { market, space: new PairSpace(applicants, programs, pairs), hasSeats };
}

/** Throws unless the programs state their seats. */
export function requireSeats({ hasSeats }: CohortLists, caller: string): void {
  if (!hasSeats)
    throw new AdmError("unknown-column", `${caller}: the programs need a "seats" column.`);
}

function commonScores({ market }: CohortLists, caller: string): Float64Array {
  const { listStart, score, applicantIds } = market;
  const refuse = (cause: string): AdmError =>
    new AdmError(
      "invalid-data",
      `${caller} needs one national rank for each applicant, but ${cause}. Name the applicants' column of ranks in "examRank".`,
    );
  if (market.lotteryOnly?.every(Boolean)) throw refuse("the applications have no scores");
  return Float64Array.from(applicantIds, (id, a) => {
    const own = score.subarray(listStart[a], listStart[a + 1]).filter((value) => value === value);
    if (own.length === 0) throw refuse(`${quote(id)} has no application with a score`);
    if (own.some((value) => value !== own[0])) throw refuse(`${quote(id)} has several scores`);
    return own[0];
  });
}

/**
 * Each applicant's national rank, where 1 is the best: from the column given, or `nationalRank`, or
 * else from the one score that all of an applicant's applications have.
 */
export function nationalRanks(
  cohort: CohortLists,
  column: string | undefined,
  caller: string,
): Float64Array {
  const { applicants } = cohort.space;
  if (column === undefined && !applicants.columns.has("nationalRank"))
    return ranks(commonScores(cohort, caller).map((score) => -score));
  const name = column ?? "nationalRank";
  const faults = new Faults();
  const values = numbersOf(applicants, name);
  values.forEach((rank, row) => {
    if (!(rank > 0 && rank < Infinity))
      faults.add(faultAt(applicants, name, row, "a national rank must be a number above 0."));
  });
  faults.throwIfAny();
  return values;
}

/** The applicant and program of each row of a table that has both, as positions in the market. */
export function readPairs(
  data: Data,
  name: string,
  market: Market,
): { applicant: Int32Array; program: Int32Array } {
  const faults = new Faults();
  const { table, header } = withHeaders(data, name, ["applicant", "program"], faults);
  faults.throwIfAny();
  const applicant = lookUpIds(
    table,
    header.applicant,
    { ids: market.applicantIds, where: "the applicants" },
    faults,
  );
  const program = lookUpIds(
    table,
    header.program,
    { ids: market.programIds, where: "the programs" },
    faults,
  );
  faults.throwIfAny();
  return { applicant, program };
}
