import {
  AdmError,
  type Column,
  type ColumnName,
  createRandom,
  type Data,
  type Loader,
  type LongCallOptions,
  type Saved,
  type Seed,
  Table,
  toTable,
} from "@adm/core";
import {
  checked,
  faultAt,
  Faults,
  finiteNumber,
  formatNumber,
  loaderOf,
  longCallEntries,
  numberColumn,
  numbersOf,
  oneOrMany,
  optionsSchema,
  plural,
  Printable,
  restore,
  save,
  savedTable,
  seedOption,
  wholeNumber,
} from "@adm/core/authoring";
import { runningTotals, sum } from "@adm/core/numeric";
import * as v from "valibot";
import { type Component, componentsSchema, Gaussian } from "./component";
import { visitShares } from "./em";
import { selectMixture } from "./select-mixture";

const KIND = "gaussian-mixture";
const MOST_COLUMNS = 200;
const MOST_COMPONENTS = 500;
const MOST_DRAWS = 50_000_000;
/** Squares of larger values overflow. */
const LARGEST = 1e100;

/** Options of {@link gaussianMixture}. */
export interface GaussianMixtureOptions<Name extends string = string> extends LongCallOptions {
  /** The columns of numbers to model; all by default. */
  readonly columns?: readonly Name[];
  /** The number of components, or those to choose from by BIC; 1 to 10 by default. */
  readonly components?: number | readonly number[];
  /** Starts for each number of components; 4 by default. */
  readonly starts?: number;
  /** EM stops when the log-likelihood per row gains less; 0.0005 by default. */
  readonly tolerance?: number;
  /** The most steps of EM before the fit is refused; 1,000 by default. */
  readonly maxIterations?: number;
  /** Seeds the starts. */
  readonly seed?: Seed;
}

type Tried = { components: number; logLikelihood: number; bic: number };

type Parts = Pick<
  GaussianMixture,
  "columns" | "components" | "logLikelihood" | "bic" | "selection" | "rowCount" | "leftOut"
>;

/** The named columns as numbers, with NaN for missing. */
function readPoints(table: Table, names: readonly string[]): Float64Array[] {
  const faults = new Faults();
  const columns = names.map((name) => numbersOf(table, name, faults));
  columns.forEach((values, j) => {
    for (let row = 0; row < values.length; row++)
      if (Math.abs(values[row]) > LARGEST)
        faults.add(faultAt(table, names[j], row, `${values[row]} is too large to model.`));
  });
  faults.throwIfAny();
  return columns;
}

/** A fitted mixture of Gaussians. No component rests on fewer than five rows. */
export class GaussianMixture extends Printable {
  declare readonly columns: readonly string[];
  /** Each component's weight, mean and row-major covariance, heaviest first. */
  declare readonly components: readonly Component[];
  declare readonly logLikelihood: number;
  declare readonly bic: number;
  /** A row for each fit tried: `components`, `logLikelihood`, `bic`. */
  declare readonly selection: Table<{ components: number; logLikelihood: number; bic: number }>;
  /** The rows fitted. */
  declare readonly rowCount: number;
  /** The rows left out for a missing value. */
  declare readonly leftOut: number;

  /** @internal */
  constructor(parts: Parts) {
    super();
    Object.assign(this, parts);
  }

  /** Each row's chance of belonging to each component, as `component1`, `component2`, …; NaN where a value is missing. */
  probabilities(data: Data): Table<Record<string, number | null>> {
    const table = toTable(data, { only: this.columns });
    const out = this.components.map(() => new Float64Array(table.rowCount));
    visitShares(readPoints(table, this.columns), this.components, (shares, from, count) =>
      shares.forEach((share, k) => out[k].set(share.subarray(0, count), from)),
    );
    return new Table(out.map((values, k) => [`component${k + 1}`, numberColumn(values)]));
  }

  /** `n` generated rows, from the whole mixture or from one `component`, counted from 1. */
  sample(
    n: number,
    options: { readonly seed?: Seed; readonly component?: number } = {},
  ): Table<Record<string, number>> {
    checked(wholeNumber(0, MOST_DRAWS), n, "sample, the number of rows");
    const schema = optionsSchema({
      seed: seedOption(),
      component: v.optional(wholeNumber(1, this.components.length)),
    });
    const { seed, component } = checked(schema, options, "sample");
    const random = createRandom(seed, "mixture sample");
    const gaussians = this.components.map((each) => new Gaussian(each));
    const totals = runningTotals(this.components.map(({ weight }) => weight));
    const out = this.columns.map(() => new Float64Array(n));
    const point = new Float64Array(out.length);
    for (let row = 0; row < n; row++) {
      gaussians[component ? component - 1 : random.fromCumulative(totals)].draw(random, point);
      for (let j = 0; j < out.length; j++) out[j][row] = point[j];
    }
    return new Table(this.columns.map((name, j) => [name, numberColumn(out[j])]));
  }

  toJSON(): Saved {
    return save(KIND, 1, { ...this });
  }

  override toString(): string {
    const column = (read: (component: Component) => number): Column =>
      numberColumn(Float64Array.from(this.components, read));
    const means = this.columns.map((name, j): [string, Column] => [
      `mean ${name}`,
      column(({ mean }) => mean[j]),
    ]);
    return [
      `Gaussian mixture: ${plural(this.components.length, "component")}, ${plural(this.rowCount, "row")}`,
      ...(this.leftOut > 0 ? [`${plural(this.leftOut, "row")} left out for missing values`] : []),
      `Log-likelihood ${formatNumber(this.logLikelihood)}, BIC ${formatNumber(this.bic)}`,
      String(new Table([["weight", column(({ weight }) => weight)], ...means])),
    ].join("\n");
  }
}

/**
 * Fits a mixture of Gaussians with full covariances by EM, and chooses the number of components by
 * BIC. Rows with a missing value are left out and counted.
 *
 * @example
 * const mixture = await gaussianMixture(applicants, { columns: ["gpa", "exam"] });
 * mixture.sample(1000);
 */
export async function gaussianMixture<D extends Data>(
  data: D,
  options: GaussianMixtureOptions<ColumnName<D>> = {},
): Promise<GaussianMixture> {
  const schema = optionsSchema({
    columns: v.optional(v.array(v.string())),
    components: v.optional(
      v.pipe(oneOrMany(wholeNumber(1, MOST_COMPONENTS)), v.minLength(1)),
      [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    ),
    starts: v.optional(wholeNumber(1, 1000)),
    tolerance: v.optional(finiteNumber(0)),
    maxIterations: v.optional(wholeNumber(1)),
    seed: seedOption(),
    ...longCallEntries(),
  });
  const given = checked(schema, options, "gaussianMixture");
  const table = toTable(data, { only: given.columns });
  const names = [...new Set(given.columns ?? table.columnNames)];
  if (names.length > MOST_COLUMNS)
    throw new AdmError(
      "limit-exceeded",
      `gaussianMixture: ${names.length} columns are more than the limit of ${MOST_COLUMNS}.`,
    );
  const all = readPoints(table, names);
  const missing = new Uint8Array(table.rowCount);
  for (const values of all)
    for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) missing[row] = 1;
  const columns = missing.includes(1)
    ? all.map((values) => values.filter((_, row) => !missing[row]))
    : all;
  const rowCount = columns[0]?.length ?? 0;
  if (rowCount < 5)
    throw new AdmError(
      "invalid-data",
      `gaussianMixture needs at least 5 rows with no missing value, but got ${rowCount}.`,
    );
  const { best, tried } = await selectMixture(columns, {
    ...given,
    random: createRandom(given.seed, "mixture"),
  });
  const selection = toTable(tried.map((fit) => ({ ...fit, components: fit.components.length })));
  return new GaussianMixture({
    ...best,
    columns: names,
    selection,
    rowCount,
    leftOut: table.rowCount - rowCount,
  });
}

function open(saved: Saved): GaussianMixture {
  const content = v.object({
    columns: v.array(v.string()),
    components: componentsSchema(),
    logLikelihood: v.number(),
    bic: v.number(),
    selection: savedTable<Tried>(["components", "logLikelihood", "bic"]),
    rowCount: wholeNumber(),
    leftOut: wholeNumber(),
  });
  const agrees = ({ columns, components }: v.InferOutput<typeof content>): boolean =>
    columns.length > 0 &&
    columns.length === components[0]?.mean.length &&
    Math.abs(sum(components.map(({ weight }) => weight)) - 1) < 1e-6;
  return new GaussianMixture(
    restore(
      saved,
      KIND,
      1,
      v.pipe(content, v.check(agrees, "the columns and components disagree.")),
    ),
  );
}

/** Opens a saved mixture, given as the object or its JSON text. */
export const loadGaussianMixture: Loader<GaussianMixture> = /* @__PURE__ */ loaderOf([
  { kind: KIND, open },
]);
