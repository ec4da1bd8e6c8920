import { type Data, type Market, type MarketTable, type Table, type Tracks } from "@adm/core";
import {
  cellAt,
  checked,
  columnOf,
  faultAt,
  faultError,
  Faults,
  labelsOf,
  matchColumn,
  numbersOf,
  optionsSchema,
  plural,
  quote,
  rowNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import { printable } from "./describe-market";
import { valuesAt, withHeaders } from "./market-tables";
import { type RankedLists, rankedLists } from "./ranked-lists";
import { lookUpIds, occurringIds, uniqueIds, wholeNumbersOf } from "./read-ids";

const MOST_ROWS = { programs: 1_000_000, applicants: 15_000_000, applications: 250_000_000 };

/** The tables of a market. Headers match in any letter case, and further columns are kept for rules. */
export interface MarketData {
  /** `program` and `seats`. */
  readonly programs: Data;
  /** `applicant`, `program`, `rank` (1 is the first choice) and `score` (higher has priority). With a `track`, a list may have a program once under each track. */
  readonly applications: Data;
  /** `applicant`. Without this table the applicants are those in the applications. */
  readonly applicants?: Data;
}

/** Options of {@link createMarket}. */
export interface CreateMarketOptions {
  /** `"none"` reads no `score` column: every program admits by lottery until a rule gives scores. */
  readonly scores?: "column" | "none";
  /** Marks lists saved after applicants deleted their higher choices, which overstate first choices. */
  readonly listsTrimmed?: boolean;
}

interface Applications {
  readonly table: Table;
  readonly header: Readonly<Record<"applicant" | "program" | "rank" | "score", string>>;
}

function refusePastLimit(table: Table, kind: keyof typeof MOST_ROWS, count = table.rowCount): void {
  if (count <= MOST_ROWS[kind]) return;
  const message = `${plural(count, kind, kind)} are more than the limit of ${plural(MOST_ROWS[kind], kind, kind)}.`;
  throw faultError("limit-exceeded", [{ file: table.source.name, message }]);
}

function readSeats(table: Table, column: string, faults: Faults): Int32Array {
  const before = faults.count;
  const seats = wholeNumbersOf(table, column, 0, faults);
  const stored = columnOf(table, column);
  const allRead = faults.count === before;
  for (let row = 0; row < seats.length; row++) {
    if (Number.isNaN(seats[row]) && (allRead || cellAt(stored, row) === null))
      faults.add(faultAt(table, column, row, "the seats are missing. Write 0 for none."));
  }
  return new Int32Array(seats);
}

function readScores({ table, header }: Applications, faults: Faults): Float64Array {
  const scores = numbersOf(table, header.score, faults);
  for (let row = 0; row < scores.length; row++) {
    if (Math.abs(scores[row]) === Infinity)
      faults.add(faultAt(table, header.score, row, `${scores[row]} is not a finite number.`));
  }
  return scores;
}

function readTracks(table: Table, rows?: Int32Array): Omit<Tracks, "repeats"> | undefined {
  const column = matchColumn(table, "track");
  if (column === undefined) return undefined;
  const { codes, labels } = labelsOf(table, column);
  return { names: labels, track: rows ? valuesAt(codes, rows) : codes };
}

/** Reads the lists, and reports each that repeats a program or a rank. */
function readLists(
  { table, header }: Applications,
  applicants: { ids: readonly string[]; where: string },
  programs: { ids: readonly string[]; where: string },
  faults: Faults,
): RankedLists & Pick<Market, "program" | "rank" | "tracks" | "unlistedRows"> {
  const applicant = lookUpIds(table, header.applicant, applicants, faults);
  const programOfRow = lookUpIds(table, header.program, programs, faults);
  const rank = wholeNumbersOf(table, header.rank, 1, faults);
  const { listStart, rows } = rankedLists(applicant, rank, applicants.ids.length);
  const program = rows ? valuesAt(programOfRow, rows) : programOfRow;
  const repeated = (column: string, a: number, what: string, c: number, first: number): void => {
    const message = `applicant ${quote(applicants.ids[a])} has ${what} in row ${rowNumber(table, rows?.[first] ?? first)} too.`;
    faults.add(faultAt(table, column, rows?.[c] ?? c, message));
  };
  const tracks = readTracks(table, rows);
  const track = tracks?.track;
  /** The earlier choice that has the program of `c` under the same track, or −1. */
  const sameTerms = (c: number, first: number): number => {
    let d = c - 1;
    while (d >= first && (program[d] !== program[c] || track?.[d] !== track?.[c])) d--;
    return d < first ? -1 : d;
  };
  let repeats = false;
  const lastChoice = new Int32Array(programs.ids.length).fill(-1);
  let gaps = false;
  for (let a = 0; a < applicants.ids.length; a++) {
    const first = listStart[a];
    for (let c = first, previous = NaN; c < listStart[a + 1]; c++) {
      const p = program[c];
      const stated = rank[rows ? rows[c] : c];
      if (stated === previous) repeated(header.rank, a, `rank ${stated}`, c, c - 1);
      if (stated !== c - first + 1) gaps = true;
      previous = stated;
      if (p < 0) continue;
      if (lastChoice[p] >= first) {
        const d = sameTerms(c, first);
        const what = `program ${quote(programs.ids[p])}${track ? " under this track" : ""}`;
        if (d >= 0) repeated(header.program, a, what, c, d);
        repeats = true;
      }
      lastChoice[p] = c;
    }
  }
  const stated = gaps ? program.map((_, c) => rank[rows ? rows[c] : c]) : undefined;
  return {
    listStart,
    rows,
    program,
    rank: stated,
    tracks: tracks && { ...tracks, repeats },
    unlistedRows: table.rowCount - program.length,
  };
}

/** Finds the programs whose scores are all blank, and ties all their applicants. */
function withLotteries(
  score: Float64Array,
  program: Int32Array,
  programs: number,
): Pick<Market, "score" | "lotteryOnly"> {
  if (!score.includes(NaN)) return { score };
  const [BLANK, SCORED] = [1, 2];
  const seen = new Uint8Array(programs);
  for (let c = 0; c < score.length; c++)
    seen[program[c]] |= Number.isNaN(score[c]) ? BLANK : SCORED;
  if (!seen.includes(BLANK)) return { score };
  const lotteryOnly = seen.map((kinds) => Number(kinds === BLANK));
  return { score: score.map((value, c) => (lotteryOnly[program[c]] ? 0 : value)), lotteryOnly };
}

function plain({ columns, source }: Table, rows?: Int32Array): MarketTable {
  return { columns, source, rows };
}

/**
 * Checks the tables of an admissions round and prepares them for matching. All faults in them are
 * reported together, each with its file, column, row and value.
 *
 * A blank score means that the program does not rank the applicant, and a blank rank that the
 * applicant does not list the program; neither can lead to a place. A program with no scores at all
 * admits by lottery. The limits are 1 million programs, 15 million applicants and 250 million
 * applications.
 *
 * @example
 * const market = createMarket({
 *   programs: [{ program: "law", seats: 1 }],
 *   applications: [{ applicant: "Ana", program: "law", rank: 1, score: 8.5 }],
 * });
 */
export function createMarket(data: MarketData, options: CreateMarketOptions = {}): Market {
  const given = v.custom<Data>((value) => value != null, "this is required.");
  const tablesSchema = optionsSchema({
    programs: given,
    applications: given,
    applicants: v.optional(v.unknown()),
    outcomes: v.optional(v.unknown()),
  });
  // Further keys are welcome, unless one of them may be the applicants misspelt.
  checked(
    tablesSchema,
    data?.applicants ? { programs: data.programs, applications: data.applications } : data,
    "createMarket",
  );
  const schema = optionsSchema({
    scores: v.optional(v.picklist(["column", "none"]), "column"),
    listsTrimmed: v.optional(v.boolean()),
  });
  const { scores, listsTrimmed } = checked(schema, options, "createMarket");
  const faults = new Faults();
  const programs = withHeaders(data.programs, "programs", ["program", "seats"], faults);
  const columns = ["applicant", "program", "rank", "score"] as const;
  const needed = scores === "none" ? columns.slice(0, -1) : columns;
  const applications = withHeaders(data.applications, "applications", needed, faults);
  const applicants =
    data.applicants && withHeaders(data.applicants, "applicants", ["applicant"], faults);
  faults.throwIfAny();
  refusePastLimit(programs.table, "programs");
  refusePastLimit(applications.table, "applications");
  if (applicants) refusePastLimit(applicants.table, "applicants");

  const programIds = uniqueIds(programs.table, programs.header.program, faults);
  const seats = readSeats(programs.table, programs.header.seats, faults);
  const applicantIds = applicants
    ? uniqueIds(applicants.table, applicants.header.applicant, faults)
    : occurringIds(applications.table, applications.header.applicant);
  refusePastLimit(applications.table, "applicants", applicantIds.length);
  const { rows, ...lists } = readLists(
    applications,
    { ids: applicantIds, where: applicants?.table.source.name ?? "" },
    { ids: programIds, where: programs.table.source.name ?? "" },
    faults,
  );
  const scoreOfRow = scores === "none" ? undefined : readScores(applications, faults);
  faults.throwIfAny();

  const scored = scoreOfRow
    ? withLotteries(rows ? valuesAt(scoreOfRow, rows) : scoreOfRow, lists.program, seats.length)
    : {
        score: new Float64Array(lists.program.length),
        lotteryOnly: new Uint8Array(seats.length).fill(1),
      };
  const tables = {
    programs: plain(programs.table),
    applications: plain(applications.table, rows),
    applicants: applicants && plain(applicants.table),
  };
  return printable({ applicantIds, programIds, seats, ...lists, ...scored, listsTrimmed, tables });
}
