import { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";
import type { SampleOptions, Synthesizer } from "../interfaces/synthesizer";
import { type Cell, cellAt } from "../table/column";
import { type Data, toTable } from "../table/data";
import { columnOf, Table } from "../table/table";
import { type Check, check, ensure, lazily, type Subject } from "./check";

/** Options of {@link synthesizerChecks}. */
export interface SynthesizerCheckOptions {
  /** The rows that it was fitted on. */
  readonly data: Data;
  /** The columns of ids, which must be new and unique. */
  readonly ids?: readonly string[];
  /** Set it where values come from a public domain, and so may lie outside the data's. */
  readonly fromDomain?: boolean;
  /** Opens what `JSON.stringify(synthesizer)` gives once parsed. With it, saving is checked too. */
  readonly load?: (saved: unknown) => Synthesizer | Promise<Synthesizer>;
}

const ROWS = 300;

function cellsOf(table: Table, name: string): Cell[] {
  const column = columnOf(table, name);
  return Array.from({ length: table.rowCount }, (_, row) => cellAt(column, row));
}

function ensureWithinData(data: Table, sample: Table, name: string): void {
  const known = new Set(cellsOf(data, name));
  const sorted = [...known].filter((cell) => cell !== null).sort((a, b) => (a < b ? -1 : 1));
  const isDate = (cell: Cell): boolean => /^\d{4}-\d\d-\d\d/.test(String(cell));
  const ranged = columnOf(data, name).kind === "number" || sorted.every(isDate);
  const whole = sorted.every(Number.isInteger);
  for (const cell of cellsOf(sample, name)) {
    const between =
      ranged && cell !== null && cell >= sorted[0] && cell <= sorted[sorted.length - 1];
    const fits = known.has(cell) || (between && (!whole || Number.isInteger(cell)));
    ensure(
      fits,
      `Column ${quote(name)} got ${quote(cell)}, which is unlike any value in the data.`,
    );
  }
}

/** A condition that some generated rows meet, and the test of it. */
function conditionOn(
  sample: Table,
  name: string,
): [NonNullable<SampleOptions["where"]>[string], (cell: Cell) => boolean] | undefined {
  const cells = cellsOf(sample, name).filter((cell) => cell !== null);
  if (cells.length === 0) return undefined;
  if (typeof cells[0] === "string") {
    const counts = new Map<Cell, number>();
    for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
    const commonest = cells.reduce((a, b) => (counts.get(b)! > counts.get(a)! ? b : a));
    return [commonest, (cell) => cell === commonest];
  }
  const min = Float64Array.from(cells as number[]).sort()[cells.length >> 1];
  return [{ min }, (cell) => typeof cell === "number" && cell >= min];
}

function ensureRefused(sample: () => unknown, what: string): void {
  try {
    sample();
  } catch (error) {
    return ensure(
      error instanceof AdmError,
      `${what} must throw an AdmError, but threw ${String(error)}.`,
    );
  }
  ensure(false, `${what} must be an error.`);
}

/**
 * The promises of the `Synthesizer` interface, as checks for any test runner. They say nothing of
 * fidelity, which `assessSynthetic` measures, or of privacy.
 *
 * @example
 * for (const { name, run } of synthesizerChecks(() => myFit(data), { data })) it(name, run);
 */
export function synthesizerChecks(
  subject: Subject<Synthesizer>,
  options: SynthesizerCheckOptions,
): Check[] {
  const { ids = [], fromDomain = false, load } = options;
  const data = toTable(options.data);
  const names = data.columnNames.filter((name) => !ids.includes(name));
  const get = lazily(subject);
  const about = (name: string, body: (synthesizer: Synthesizer) => unknown): Check =>
    check(name, async () => body(await get()));
  const text = (synthesizer: Synthesizer, seed?: number): string =>
    JSON.stringify(synthesizer.sample(ROWS, seed ? { seed } : undefined));
  const checks = [
    about("samples a Table of exactly n rows, with the data's columns and types", (synthesizer) => {
      for (const n of [0, 1, 7, ROWS]) {
        const sample = synthesizer.sample(n);
        ensure(sample instanceof Table, "sample must return a Table.");
        ensure(sample.rowCount === n, `Asked for ${n} rows, it gave ${sample.rowCount}.`);
        const same = JSON.stringify(sample.columnNames) === JSON.stringify(data.columnNames);
        ensure(
          same,
          `The columns are ${sample.columnNames.join(", ")}, but should be ${data.columnNames.join(", ")}.`,
        );
        for (const name of n === ROWS ? names : [])
          ensure(
            columnOf(sample, name).kind === columnOf(data, name).kind,
            `Column ${quote(name)} changed its type.`,
          );
      }
    }),
    about(
      "gives the same rows for the same seed or none, and others for another",
      (synthesizer) => {
        const [first, unseeded] = [text(synthesizer, 7), text(synthesizer)];
        ensure(text(synthesizer, 8) !== first, "Two seeds gave the same rows.");
        ensure(text(synthesizer, 7) === first, "One seed gave different rows.");
        ensure(text(synthesizer) === unseeded, "Two calls without a seed gave different rows.");
      },
    ),
    about("keeps to the data's levels, ranges, whole numbers and filled columns", (synthesizer) => {
      const sample = synthesizer.sample(ROWS);
      for (const name of fromDomain ? [] : names) ensureWithinData(data, sample, name);
    }),
    about("makes new, unique ids", (synthesizer) => {
      for (const name of ids) {
        const [real, made] = [data, synthesizer.sample(ROWS)].map(
          (table) => new Set(cellsOf(table, name)),
        );
        ensure(
          made.size === ROWS && !made.has(null),
          `Column ${quote(name)} repeats or lacks an id.`,
        );
        ensure(![...made].some((id) => real.has(id)), `Column ${quote(name)} holds a real id.`);
      }
    }),
    about("gives exactly n rows that all meet a condition", (synthesizer) => {
      const usual = synthesizer.sample(ROWS);
      for (const name of names) {
        const [wanted, meets] = conditionOn(usual, name) ?? [];
        if (wanted === undefined || !meets) continue;
        const cells = cellsOf(synthesizer.sample(20, { where: { [name]: wanted } }), name);
        ensure(
          cells.length === 20 && cells.every(meets),
          `The rows do not meet ${JSON.stringify(wanted)} in ${quote(name)}.`,
        );
      }
    }),
    about("refuses an impossible condition, an unknown column and a bad n", (synthesizer) => {
      const impossible =
        columnOf(data, names[0]).kind === "number" ? { min: 1, max: 0 } : "no such level";
      ensureRefused(
        () => synthesizer.sample(5, { where: { [names[0]]: impossible } }),
        "An impossible condition",
      );
      ensureRefused(
        () => synthesizer.sample(5, { where: { "no such column": 1 } }),
        "An unknown column",
      );
      for (const n of [-1, 2.5, NaN])
        ensureRefused(() => synthesizer.sample(n), `Asking for ${n} rows`);
    }),
  ];
  if (!load) return checks;
  const saving = about(
    "saves as JSON that holds no id, and loads to identical samples",
    async (synthesizer) => {
      const saved = JSON.stringify(synthesizer);
      const strings = new Set(saved.match(/"(?:[^"\\]|\\.)*"/g));
      for (const name of ids) {
        const held = cellsOf(data, name).find(
          (id) => typeof id === "string" && strings.has(JSON.stringify(id)),
        );
        ensure(held === undefined, `The saved synthesizer holds the id ${quote(held)}.`);
      }
      ensure(
        text(await load(JSON.parse(saved)), 7) === text(synthesizer, 7),
        "The loaded synthesizer samples other rows.",
      );
    },
  );
  return [...checks, saving];
}
