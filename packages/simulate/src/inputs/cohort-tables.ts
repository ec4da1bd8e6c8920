import { type Market, Table, toTable } from "@adm/core";
import { idColumn, isRecord, matchColumn } from "@adm/core/authoring";
import { createMarket, type MarketData } from "@adm/matching";

/** A cohort's three tables. */
export interface CohortTables {
  readonly applicants: Table;
  readonly programs: Table;
  readonly applications: Table;
}

/** The market of a cohort, whose applications need no `score` where rules give one. */
export function marketOf(data: MarketData, listsTrimmed?: boolean): Market {
  if (!isRecord(data) || data.applications == null) return createMarket(data);
  const applications = toTable(data.applications, { name: "applications" });
  const scores = matchColumn(applications, "score") === undefined ? "none" : "column";
  const given = applications.columnNames.length > 0 ? applications : data.applications;
  return createMarket({ ...data, applications: given }, { scores, listsTrimmed });
}

/** One table of a market from `marketOf`. Applicant `a` is row `a` of the applicants. */
export function cohortTable(market: Market, name: keyof CohortTables): Table {
  const table = market.tables?.[name];
  if (table) return new Table(table.columns, table.source);
  return new Table([["applicant", idColumn(market.applicantIds)]], { name });
}

/** All three tables of a market from `marketOf`. */
export function tablesOf(market: Market): CohortTables {
  return {
    applicants: cohortTable(market, "applicants"),
    programs: cohortTable(market, "programs"),
    applications: cohortTable(market, "applications"),
  };
}
