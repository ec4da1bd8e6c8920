import { AdmError, type Data, type Market, Table, toTable } from "@adm/core";
import {
  faultAt,
  Faults,
  levelsOf,
  matchColumn,
  numberColumn,
  numbersOf,
  quote,
  withColumn,
} from "@adm/core/authoring";
import { createMarket, type MarketData } from "../allocation/market/create-market";
import {
  choiceTable,
  describeChoice,
  openTable,
  valuesAt,
} from "../allocation/market/market-tables";
import { OPEN } from "../allocation/market/pools";

const MOST_QUOTAS = 50;

/** The columns that say where an application competes. */
export interface RecordColumns {
  /** The column of the applications, or of the applicants, that names the quota. Without it there is one. */
  readonly quota?: string;
  /** The column of the applications that is 1 where the applicant meets the requirements. Without it all do. */
  readonly qualified?: string;
}

/** Application records, whose seats and scores are not known. */
export interface Records {
  readonly market: Market;
  /** A row for each choice, with the columns that were asked for. */
  readonly choices: Table;
  readonly quotas: readonly string[];
  /** The quota in which each choice competes, or −1 where the applicant is not qualified. */
  readonly quota: Int32Array;
}

/** A column of the applications as 0 or 1 for each choice. A blank is 0 where `blanks` allows it. */
export function flagsOf(market: Market, name: string, blanks: boolean): Uint8Array {
  const stored = market.tables!.applications!;
  const table = openTable(stored);
  const column = matchColumn(table, name) ?? name;
  const values = numbersOf(table, column);
  const faults = new Faults();
  for (let row = 0; row < values.length; row++) {
    if (values[row] === 0 || values[row] === 1 || (blanks && Number.isNaN(values[row]))) continue;
    faults.add(faultAt(table, column, row, "expected 0 or 1."));
  }
  faults.throwIfAny();
  const flags = new Uint8Array(values);
  return stored.rows ? valuesAt(flags, stored.rows) : flags;
}

/** The error for a qualified application that lacks one of the `inputs`. */
export function lacking(
  { market, choices }: Records,
  c: number,
  inputs: readonly string[],
): AdmError {
  const blank = inputs.find((name) => {
    const column = choices.columns.get(name);
    return column?.kind === "text" ? column.codes[c] < 0 : !Number.isFinite(column?.values[c]);
  });
  const cause =
    blank === undefined ? "a term is not a finite number" : `column ${quote(blank)} has no value`;
  return new AdmError(
    "invalid-data",
    `The points of ${describeChoice(market, c)} cannot be found: ${cause}.`,
  );
}

function withoutSeats(programs: Data): Table {
  const table = toTable(programs, { name: "programs" });
  const none = numberColumn(new Float64Array(table.rowCount));
  return withColumn(table, matchColumn(table, "seats") ?? "seats", none);
}

/** Reads the tables of a market that need have no `seats` and no `score`. `inputs` are the columns to join. */
export function readRecords(
  data: MarketData,
  columns: RecordColumns,
  inputs: readonly string[],
): Records {
  const programs = data?.programs && withoutSeats(data.programs);
  const market = createMarket(
    { ...data, programs },
    { scores: inputs.includes("score") ? "column" : "none" },
  );
  const needed = columns.quota === undefined ? inputs : [...inputs, columns.quota];
  const choices = choiceTable(
    market,
    needed.every((name) => hasColumn(market, name)) ? needed : undefined,
  );
  const { codes, labels } =
    columns.quota === undefined
      ? { codes: new Int32Array(choices.rowCount), labels: [OPEN] }
      : levelsOf(choices, columns.quota);
  const qualified =
    columns.qualified === undefined ? undefined : flagsOf(market, columns.qualified, false);
  const records = {
    market,
    choices,
    quotas: labels,
    quota: codes.map((k, c) => (qualified?.[c] === 0 ? -1 : k)),
  };
  const blank = codes.findIndex((k, c) => k < 0 && qualified?.[c] !== 0);
  if (blank >= 0) throw lacking(records, blank, [columns.quota!]);
  if (labels.length > MOST_QUOTAS)
    throw new AdmError(
      "limit-exceeded",
      `Column ${quote(columns.quota)} names ${labels.length} quotas; the limit is ${MOST_QUOTAS}.`,
    );
  return records;
}

/** Where one is missing, all columns are joined, so that the error can suggest the nearest name. */
function hasColumn({ tables = {} }: Market, name: string): boolean {
  return Object.values(tables).some((table) => table?.columns.has(name));
}

/** The market in which each choice competes in its own quota only. Pool `p × K + k` has `seats[pool]`. */
export function recordedMarket(
  { market, quotas, quota }: Records,
  points: Float64Array,
  seats: Int32Array,
): Market {
  const K = quotas.length;
  const score = points.map((value, c) => (quota[c] < 0 ? NaN : value));
  const each = quotas.map((name, k) => ({
    name,
    seats: market.seats.map((_, p) => seats[p * K + k]),
    score: K === 1 ? score : score.map((value, c) => (quota[c] === k ? value : NaN)),
    passTo: -1,
  }));
  const total = market.seats.map((_, p) => each.reduce((sum, own) => sum + own.seats[p], 0));
  return {
    ...market,
    score,
    seats: total,
    lotteryOnly: undefined,
    quotas: K > 1 ? each : undefined,
  };
}
