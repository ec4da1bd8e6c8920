import { type Column, type Data, Table, type TextColumn, toTable } from "@adm/core";
import {
  checked,
  columnOf,
  faultError,
  Faults,
  labelColumn,
  labelsOf,
  matchColumn,
  numberColumn,
  numberInHeader,
  numbersOf,
  optionsSchema,
  quote,
  takeColumn,
} from "@adm/core/authoring";
import * as v from "valibot";

/** Options of {@link stackChoices}. */
export interface StackChoicesOptions {
  /** The headers of the choices without their numbers; `"choice"` finds `choice1`, `Choice 2` and `3rd choice`. */
  readonly choice?: string;
  /** Numbers that go with each choice, as `new: "stem"`. By default `score`, from any `score1`, `score2` and so on. */
  readonly perChoice?: Readonly<Record<string, string>>;
}

/** A wide table in the form that `createMarket` takes. */
export interface StackedChoices {
  /** `applicant`, `program`, `rank`, the per-choice columns, and any one `score` of the wide table. */
  readonly applications: Table;
  /** The other columns of the wide table. People who list nothing are here too. */
  readonly applicants: Table;
}

/** The headers that are a stem and a number, by that number, in order. */
function numbered(table: Table, stem: string): Map<number, string> {
  const found = new Map<number, string>();
  for (const name of table.columnNames) {
    const number = numberInHeader(name, stem);
    if (number === undefined) continue;
    const twin = found.get(number);
    if (twin)
      throw faultError("invalid-data", [
        {
          file: table.source.name,
          column: name,
          message: `it has the same number as ${quote(twin)}.`,
        },
      ]);
    found.set(number, name);
  }
  return new Map([...found].sort(([a], [b]) => a - b));
}

/** The filled cells of the choice columns, row by row: where each stands, and the program in it. */
function filledCells(
  choices: readonly TextColumn[],
  rowCount: number,
): { rows: Int32Array; slots: Int32Array; program: TextColumn } {
  const labels = [...new Set(choices.flatMap((column) => column.labels))];
  const position = new Map(labels.map((label, code) => [label, code]));
  const shared = choices.map((column) =>
    column.labels.map((label) => position.get(label) as number),
  );
  const count = choices.reduce(
    (total, { codes }) => codes.reduce((sum, code) => sum + Number(code >= 0), total),
    0,
  );
  const [rows, slots, codes] = [0, 1, 2].map(() => new Int32Array(count));
  for (let row = 0, cell = 0; row < rowCount; row++) {
    for (let slot = 0; slot < choices.length; slot++) {
      if (choices[slot].codes[row] < 0) continue;
      rows[cell] = row;
      slots[cell] = slot;
      codes[cell++] = shared[slot][choices[slot].codes[row]];
    }
  }
  return { rows, slots, program: labelColumn(codes, labels) };
}

/**
 * Turns lists laid out wide, with a row for each applicant and the columns `choice1`, `choice2` and so
 * on, into a row for each application. Later errors still name the wide table's own row and column.
 *
 * @example
 * createMarket({ programs, ...stackChoices(parseCsv("applicant,score,choice1,choice2\nAna,8,law,art")) });
 */
export function stackChoices(wide: Data, options: StackChoicesOptions = {}): StackedChoices {
  const schema = optionsSchema({
    choice: v.optional(v.string(), "choice"),
    perChoice: v.optional(v.record(v.string(), v.string())),
  });
  const { choice, perChoice } = checked(schema, options, "stackChoices");
  const table = toTable(wide, { name: "applications" });
  const refuse = (column: string, message: string): Error =>
    faultError("unknown-column", [{ file: table.source.name, column, message }]);
  const choices = numbered(table, choice);
  if (choices.size === 0)
    throw refuse(`${choice}1`, "there is no such column, which lists laid out wide need.");
  const { rows, slots, program } = filledCells(
    [...choices.values()].map((name) => labelsOf(table, name)),
    table.rowCount,
  );
  const ranks = [...choices.keys()];
  const firstRank = Math.min(ranks[0], 1);

  const applicant = matchColumn(table, "applicant") ?? "applicant";
  const columns = new Map<string, Column>([
    ["applicant", takeColumn(columnOf(table, applicant), rows)],
    ["program", program],
    ["rank", numberColumn(slots.map((slot) => ranks[slot] - firstRank + 1))],
  ]);
  const headers = new Map(table.source.headers);
  const stacked = new Set<string>();
  const stack = (name: string, sources: readonly string[]): void => {
    headers.set(name, labelColumn(slots, sources));
    for (const source of sources) stacked.add(source);
  };
  stack("program", [...choices.values()]);

  const faults = new Faults();
  const oneScore = matchColumn(table, "score");
  const stems =
    perChoice ?? (numbered(table, "score").size > 0 && !oneScore ? { score: "score" } : {});
  for (const [name, stem] of Object.entries(stems)) {
    const found = numbered(table, stem);
    const sources = ranks.map((rank) => found.get(rank) ?? `${stem}${rank}`);
    const numbers = sources.map((source) => numbersOf(table, source, faults));
    columns.set(
      name,
      numberColumn(
        new Float64Array(rows.length).map((_, cell) => numbers[slots[cell]][rows[cell]]),
      ),
    );
    stack(name, sources);
  }
  if (oneScore && !columns.has("score")) {
    columns.set("score", takeColumn(numberColumn(numbersOf(table, oneScore, faults)), rows));
    stacked.add(oneScore);
  }
  faults.throwIfAny();
  return {
    applications: new Table(columns, { ...table.source, origins: rows, headers }),
    applicants: new Table(
      [...table.columns].filter(([name]) => !stacked.has(name)),
      table.source,
    ),
  };
}
