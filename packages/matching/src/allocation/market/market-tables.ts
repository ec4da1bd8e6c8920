import { type Column, type Data, type Market, type MarketTable, Table, toTable } from "@adm/core";
import {
  type Faults,
  gatherInto,
  labelColumn,
  matchColumn,
  numberColumn,
  quote,
  suggest,
  takeColumn,
} from "@adm/core/authoring";
import { pointsOf } from "./priority";

/** Data as a table, with its own spelling of each required column. A missing one is a fault. */
export function withHeaders<Name extends string>(
  data: Data,
  name: string,
  required: readonly Name[],
  faults: Faults,
): { table: Table; header: Record<Name, string> } {
  let table = toTable(data, { name });
  // An empty array of rows has no columns to find.
  if (table.columnNames.length === 0 && Array.isArray(data))
    table = toTable(Object.fromEntries(required.map((column) => [column, []])), { name });
  const entries = required.map((column) => {
    const header = matchColumn(table, column);
    if (header === undefined) {
      const lottery = ` For a market without scores, pass { scores: "none" }.`;
      const message = `there is no such column. ${suggest(column, table.columnNames)}${column === "score" ? lottery : ""}`;
      faults.add({ file: table.source.name, column, message }, "unknown-column");
    }
    return [column, header];
  });
  return { table, header: Object.fromEntries(entries) as Record<Name, string> };
}

/** The given entries of an array, in that order. */
export function valuesAt<Values extends Int32Array | Float64Array | Uint16Array | Uint8Array>(
  values: Values,
  positions: Int32Array,
): Values {
  const taken = new (values.constructor as new (length: number) => Values)(positions.length);
  for (let i = 0; i < positions.length; i++) taken[i] = values[positions[i]];
  return taken;
}

/** The applicant of each choice. */
export function applicantOfChoices({ listStart, program }: Market): Int32Array {
  const applicant = new Int32Array(program.length);
  for (let a = 0, c = 0; c < applicant.length; a++)
    for (const end = listStart[a + 1]; c < end; c++) applicant[c] = a;
  return applicant;
}

/** Writes each applicant's value to all of their choices. */
export function spreadOverChoices<Out extends Float64Array | Uint8Array>(
  { listStart }: Market,
  values: Float64Array | Uint8Array,
  out: Out,
): Out {
  for (let a = 0; a < values.length; a++) {
    const value = values[a];
    for (let c = listStart[a], end = listStart[a + 1]; c < end; c++) out[c] = value;
  }
  return out;
}

/** The rank that applicant `a` gave to choice `c`. */
export function rankOf(market: Market, a: number, c: number): number {
  return market.rank ? market.rank[c] : c - market.listStart[a] + 1;
}

/** Applicant `a`'s first choice that names program `p`, or −1. */
export function choiceOf({ listStart, program }: Market, a: number, p: number): number {
  for (let c = listStart[a]; c < listStart[a + 1]; c++) if (program[c] === p) return c;
  return -1;
}

/** Whether a choice is a guaranteed place that its applicant did not list. */
export function isUnlisted({ tables }: Market, c: number): boolean {
  return tables?.applications?.rows?.[c] === -1;
}

/** Names a choice for a message. */
export function describeChoice(market: Market, c: number): string {
  const a = market.listStart.findLastIndex((start) => start <= c);
  return `applicant ${quote(market.applicantIds[a])} at program ${quote(market.programIds[market.program[c]])}`;
}

/** A market's table as a `Table`, in its own row order. */
export function openTable({ columns, source }: MarketTable): Table {
  return new Table(columns, source);
}

/** A table's rows for the given applicants, programs or choices. */
export function rowsAt(table: Pick<MarketTable, "rows">, positions: Int32Array): Int32Array {
  return table.rows
    ? gatherInto(table.rows, positions, new Int32Array(positions.length), -1)
    : positions;
}

/**
 * A row for each choice, in the market's order: `applicant`, `program`, `rank`, `score`, and the
 * columns of the applications, the applicants and the programs. A name that two tables share means
 * the first of these. It is what a `Model` predicts from.
 *
 * @param columns - The columns that will be read; the others are then left out.
 *
 * @example
 * const predicted = fit.predict(choiceTable(market, fit.inputs));
 */
export function choiceTable(market: Market, columns?: readonly string[]): Table {
  const applicant = applicantOfChoices(market);
  const joined = new Map<string, Column>([
    ["applicant", labelColumn(applicant, market.applicantIds)],
    ["program", labelColumn(market.program, market.programIds)],
    ["rank", numberColumn(applicant.map((a, c) => rankOf(market, a, c)))],
    ["score", numberColumn(pointsOf(market))],
  ]);
  const { applications, applicants, programs } = market.tables ?? {};
  const sources = [
    [applications, undefined],
    [applicants, applicant],
    [programs, market.program],
  ] as const;
  for (const [table, positions] of sources) {
    if (!table) continue;
    const rows = positions ? rowsAt(table, positions) : table.rows;
    for (const [name, column] of table.columns) {
      if (joined.has(name) || (columns && !columns.includes(name))) continue;
      joined.set(name, rows ? takeColumn(column, rows) : column);
    }
  }
  return new Table(joined, { name: "choices" });
}
