import { resolveReference } from "../execution/reference";
import type { Model } from "../interfaces/model";
import { createRandom } from "../random/random";
import { type Column, takeColumn } from "../table/column";
import { withColumn } from "../table/construct";
import { type Data, toTable } from "../table/data";
import { columnOf, Table } from "../table/table";
import { select, take } from "../table/verbs";
import { type Check, check, ensure, ensureSameNumbers, lazily, type Subject } from "./check";

/** Options of {@link modelChecks}. */
export interface ModelCheckOptions {
  /** Some dozens of rows with every input of the model, and no blanks. */
  readonly data: Data;
  /** Opens what `JSON.stringify(model)` gives once parsed. With it, saving is checked too. */
  readonly load?: (saved: unknown) => Model | Promise<Model>;
  /** How far predictions that should agree may differ, relative to their size; 1e-9 by default. */
  readonly tolerance?: number;
}

function cellsOf(column: Column): ArrayLike<number> {
  return column.kind === "number" ? column.values : column.codes;
}

/** A faulty model may write to what it is given, which must not spoil the other checks. */
function copyOf(table: Table): Table {
  return take(
    table,
    new Int32Array(table.rowCount).map((_, row) => row),
  );
}

/** Fails if `use` changes the table that it is given. */
export async function ensureUnchanged(table: Table, use: (copy: Table) => unknown): Promise<void> {
  const copy = copyOf(table);
  await use(copy);
  for (const [name, column] of table.columns)
    ensureSameNumbers(
      cellsOf(columnOf(copy, name)),
      cellsOf(column),
      `The column "${name}" afterward`,
    );
}

function withBlank(table: Table, name: string): Table {
  const rows = Int32Array.from({ length: table.rowCount }, (_, row) => row || -1);
  return withColumn(table, name, takeColumn(columnOf(table, name), rows));
}

/**
 * The promises of the `Model` interface, as checks for any test runner. Those about `inputs` and
 * `reference` apply if the model declares them.
 *
 * @example
 * for (const { name, run } of modelChecks(() => myFit(data), { data })) it(name, run);
 */
export function modelChecks(subject: Subject<Model>, options: ModelCheckOptions): Check[] {
  const { load, tolerance = 1e-9 } = options;
  const table = toTable(options.data);
  const get = lazily(subject);
  const about = (name: string, body: (model: Model, expected: Float64Array) => unknown): Check =>
    check(name, async () => {
      const model = await get();
      await body(model, Float64Array.from(model.predict(copyOf(table))));
    });
  const ensureRows = (
    model: Model,
    expected: Float64Array,
    rows: ArrayLike<number>,
    what: string,
  ): void =>
    ensureSameNumbers(
      model.predict(take(table, rows)),
      Array.from(rows, (row) => expected[row]),
      what,
      tolerance,
    );
  const checks = [
    about("predicts a finite number for each row, in a Float64Array", (model, expected) => {
      ensure(
        model.predict(copyOf(table)) instanceof Float64Array,
        "predict must return a Float64Array.",
      );
      ensure(
        expected.length === table.rowCount,
        `${table.rowCount} rows got ${expected.length} predictions.`,
      );
      const row = expected.findIndex((value) => !Number.isFinite(value));
      ensure(row < 0, `Row ${row + 1} got ${expected[row]}.`);
    }),
    about("predicts the same each time, in an array of the caller's own", (model, expected) =>
      ensureUnchanged(table, (copy) => {
        model.predict(copy).fill(NaN);
        ensureSameNumbers(model.predict(copy), expected, "A second call");
      }),
    ),
    about("leaves the data unchanged", (model) =>
      ensureUnchanged(table, (copy) => model.predict(copy)),
    ),
    about("takes a table, rows or columns", (model, expected) => {
      const columns = Object.fromEntries(
        table.columnNames.map((name) => [name, table.column(name).slice()]),
      );
      ensureSameNumbers(model.predict(table.toRows()), expected, "Row objects", tolerance);
      ensureSameNumbers(model.predict(columns), expected, "An object of columns", tolerance);
    }),
    about("predicts a row the same in any order and any batch", (model, expected) => {
      const order = createRandom(1, "model checks").permutation(table.rowCount);
      ensureRows(model, expected, order, "Shuffled rows");
      ensureRows(model, expected, order.subarray(order.length >> 1), "Half the rows");
      for (const row of order.subarray(0, 10)) {
        const alone = model.predict(take(table, [row]).toRows());
        ensureSameNumbers(alone, [expected[row]], `Row ${row + 1} alone`, tolerance);
      }
    }),
    about("predicts nothing for no rows", (model, expected) =>
      ensureRows(model, expected, [], "No rows"),
    ),
    about("reads only its declared inputs", (model, expected) => {
      if (!model.inputs?.length) return;
      ensureSameNumbers(
        model.predict(select(copyOf(table), model.inputs)),
        expected,
        "Its inputs alone",
        tolerance,
      );
    }),
    about("gives NaN to a row that lacks a declared input, and to no other", (model, expected) => {
      for (const name of model.inputs ?? []) {
        const wanted = expected.map((value, row) => (row === 0 ? NaN : value));
        const what = `With "${name}" blank in row 1`;
        ensureSameNumbers(model.predict(withBlank(copyOf(table), name)), wanted, what, tolerance);
      }
    }),
    about("travels to a worker by its declared reference", async (model, expected) => {
      if (!model.reference) return;
      const copy = await resolveReference<Model>(structuredClone(model.reference));
      ensureSameNumbers(copy.predict(copyOf(table)), expected, "The model behind the reference");
    }),
  ];
  if (!load) return checks;
  const saving = about(
    "saves as JSON and loads to identical predictions",
    async (model, expected) => {
      const copy = await load(JSON.parse(JSON.stringify(model)));
      ensureSameNumbers(copy.predict(copyOf(table)), expected, "The loaded model");
    },
  );
  return [...checks, saving];
}
