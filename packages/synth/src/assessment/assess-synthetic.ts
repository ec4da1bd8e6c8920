import {
  AdmError,
  type ColumnName,
  createRandom,
  type Data,
  type LongCallOptions,
  type PublishedStudy,
  type Seed,
  Table,
  toTable,
} from "@adm/core";
import {
  checked,
  longCallEntries,
  numbersOf,
  oneOrMany,
  optionsSchema,
  pacer,
  seedOption,
  tableOfRows,
} from "@adm/core/authoring";
import { mean } from "@adm/core/numeric";
import * as v from "valibot";
import { fieldIndex } from "../layout/stated-rules";
import { type Aligned, alignColumns } from "./aligned-columns";
import { Assessment } from "./assessment";
import { closenessOf } from "./closeness";
import { distributionsOf } from "./distributions";
import { detect, transfer } from "./learning";
import { policyFidelity } from "./policy-fidelity";
import { columnShapes, pairGroups, type PairRow, pairTrend } from "./shapes";

const LEAST_ROWS = 10;
const MOST_COLUMNS = 300;

/** The tables of a population, of which the applicants are compared column by column. */
export interface AssessedCohort {
  readonly applicants: Data;
  readonly programs: Data;
  readonly applications: Data;
}

/** Options of {@link assessSynthetic}. */
export interface AssessOptions<Name extends string = string> extends LongCallOptions {
  /** Real rows that the generator never saw. Prediction and the nearest-record test need them. */
  readonly holdout?: Data;
  /** A column to predict from the others, with a model trained on the generated rows. */
  readonly target?: Name;
  /** For cohorts: runs a study, such as `(cohort) => comparePolicies(cohort, { policies, groups })`. */
  readonly study?: (cohort: AssessedCohort) => PublishedStudy | Promise<PublishedStudy>;
  /** Columns to leave out. Most ids are recognized anyway. */
  readonly ids?: Name | readonly Name[];
  /** Columns of categories that look like numbers or ids. */
  readonly categorical?: Name | readonly Name[];
  /** Columns of numbers that look like ids. */
  readonly numeric?: Name | readonly Name[];
  /** Seeds the choice of rows for the models and the nearest-record test. */
  readonly seed?: Seed;
}

function isCohort(data: unknown): data is AssessedCohort {
  const { applicants, applications } = Object(data) as Partial<AssessedCohort>;
  const isTable = (part: unknown): boolean =>
    Array.isArray(part)
      ? typeof part[0] === "object"
      : part instanceof Table || (part instanceof Object && !ArrayBuffer.isView(part));
  return isTable(applicants) && isTable(applications);
}

function comparedTable(data: Data | AssessedCohort, name: string): Table {
  const table = toTable(isCohort(data) ? data.applicants : data, { name });
  if (table.rowCount >= LEAST_ROWS) return table;
  throw new AdmError(
    "invalid-data",
    `assessSynthetic: the ${name} has ${table.rowCount} rows, and needs at least ${LEAST_ROWS}.`,
  );
}

async function pairTrends(
  columns: readonly Aligned[],
  pause: () => Promise<void>,
): Promise<Table<PairRow>> {
  const groups = columns.map(pairGroups);
  const rows: PairRow[] = [];
  for (let a = 0; a < columns.length; a++) {
    for (let b = a + 1; b < columns.length; b++) {
      rows.push(pairTrend(columns[a], columns[b], groups[a], groups[b]));
      await pause();
    }
  }
  return tableOfRows(["first", "second", "score", "real", "generated"], rows);
}

/**
 * Measures how well generated data stands in for real data, and whether it copies it. Give two
 * tables, or two cohorts and a `study` to compare the answers of a policy study too. The result is
 * computed from the real data without noise, so it is not differentially private.
 *
 * Its models use at most 20,000 random rows. The nearest-record test measures Gower distances from
 * 5,000 generated rows to 10,000 of each real table.
 *
 * @example
 * await assessSynthetic(training, synthesizer.sample(20_000), { holdout, target: "admitted" });
 * await assessSynthetic(cohort, population.sample(180_000), {
 *   study: (each) => comparePolicies(each, { policies, groups: ["gender"] }),
 * });
 */
export async function assessSynthetic<D extends Data | AssessedCohort>(
  real: D,
  generated: Data | AssessedCohort,
  options: AssessOptions<ColumnName<D extends AssessedCohort ? D["applicants"] : D>> = {},
): Promise<Assessment> {
  const names = v.optional(oneOrMany(v.string()), []);
  const schema = optionsSchema({
    holdout: v.optional(v.unknown()),
    target: v.optional(v.string()),
    study: v.optional(v.function()),
    ids: names,
    categorical: names,
    numeric: names,
    seed: seedOption(),
    ...longCallEntries(),
  });
  const { target, ids, categorical, numeric, seed, signal, onProgress } = checked(
    schema,
    options,
    "assessSynthetic",
  );
  const { holdout, study } = options;
  if (target !== undefined && !holdout)
    throw new AdmError(
      "invalid-option",
      'assessSynthetic: "target" needs a "holdout" of real rows to predict.',
    );
  if (study && !(isCohort(real) && isCohort(generated)))
    throw new AdmError(
      "invalid-option",
      'assessSynthetic: "study" needs two cohorts of { applicants, programs, applications }.',
    );
  const tables = [
    comparedTable(real, "real data"),
    comparedTable(generated, "generated data"),
    ...(holdout ? [comparedTable(holdout, "holdout")] : []),
  ];
  const { columns, ids: leftOut } = alignColumns(tables, { ids, categorical, numeric });
  if (columns.length === 0 || columns.length > MOST_COLUMNS)
    throw new AdmError(
      "limit-exceeded",
      `assessSynthetic compares 1 to ${MOST_COLUMNS} columns that hold no ids, but got ${columns.length}.`,
    );
  const predicted =
    target === undefined ? undefined : columns[fieldIndex(columns, target, "target")];

  const report = pacer({ signal, onProgress }, "measure", 5);
  const pause = pacer({ signal }, "measure", 1);
  const context = { random: createRandom(seed, "assess"), pause: () => pause(0) };
  let done = 0;
  const measured = async <Result>(result: Result): Promise<Awaited<Result>> => {
    const value = await result;
    await report(++done);
    return value;
  };
  const run = async (cohort: unknown): Promise<PublishedStudy["summary"]> =>
    (await study?.(cohort as AssessedCohort))?.summary as PublishedStudy["summary"];
  const policies = await measured(study && policyFidelity(await run(real), await run(generated)));
  const shapes = columnShapes(columns);
  const pairs = await measured(pairTrends(columns, context.pause));
  return new Assessment({
    rowCounts: {
      real: tables[0].rowCount,
      generated: tables[1].rowCount,
      holdout: tables[2]?.rowCount ?? 0,
    },
    columnShapes: mean(numbersOf(shapes, "score")),
    pairTrends: mean(numbersOf(pairs, "score")),
    columns: shapes,
    distributions: distributionsOf(columns),
    pairs,
    transfer: await measured(predicted && transfer(columns, predicted, context)),
    detection: await measured(detect(columns, context)),
    closeness: await measured(closenessOf(columns, context)),
    policies,
    ids: leftOut,
  });
}
