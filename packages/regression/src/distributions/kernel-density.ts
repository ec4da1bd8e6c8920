import {
  AdmError,
  type ColumnName,
  type Data,
  type DensityResult,
  type DensityTables,
  type Table,
  toTable,
} from "@adm/core";
import {
  checked,
  formatTable,
  once,
  oneOrMany,
  optionsSchema,
  plural,
  Printable,
  quote,
  tableOfRows,
  wholeNumber,
} from "@adm/core/authoring";
import { POOLED, poolSmallGroups } from "@adm/core/formula";
import { sum } from "@adm/core/numeric";
import * as v from "valibot";
import { measurementsOf } from "../preparation/measurements";
import { hideExtremes, POOLING_NOTE } from "../preparation/small-groups";
import { limitGroups, splitValues, type Strata, strataOf } from "../preparation/strata";
import { densityCurve, type Kernel, rangeOf, shownCurve } from "./density";

/** Options of {@link kernelDensity}. */
export interface KernelDensityOptions<Name extends string = string> {
  /** Gives a curve for each combination of these columns' labels. */
  readonly by?: Name | readonly Name[];
  /** The kernel's standard deviation; by default Silverman's rule, which ignores weights. */
  readonly bandwidth?: number;
  /** `"gaussian"` by default. */
  readonly kernel?: Kernel;
  /** A column of weights. */
  readonly weights?: Name;
  /** The number of points on each curve; 512 by default. */
  readonly points?: number;
}

/** The tables of {@link kernelDensity}. */
export interface KernelDensityTables extends DensityTables {
  /** The size and the bandwidth of each group. */
  readonly groups: Table<{ group: string; n: number; bandwidth: number }>;
}

/** The result of {@link kernelDensity}. Printing it, plotting it or saving it as JSON gives `shown`. */
export class KernelDensity extends Printable implements DensityResult, KernelDensityTables {
  readonly curves: DensityTables["curves"];
  readonly bins: DensityTables["bins"];
  readonly groups: KernelDensityTables["groups"];
  readonly #shown: () => KernelDensityTables;

  /** @internal */
  constructor(
    readonly column: string,
    exact: KernelDensityTables,
    shown: () => KernelDensityTables,
    /** Rows with a blank value, group or weight, or a weight of 0. */
    readonly leftOut: number,
  ) {
    super();
    this.curves = exact.curves;
    this.bins = exact.bins;
    this.groups = exact.groups;
    this.#shown = once(shown);
  }

  get shown(): KernelDensityTables {
    return this.#shown();
  }

  /** The tables of `shown`. */
  toJSON(): object {
    return { column: this.column, ...this.shown, leftOut: this.leftOut };
  }

  override toString(): string {
    const { groups } = this.shown;
    return [
      `Kernel density of ${this.column}`,
      formatTable(groups),
      ...(groups.column("group").includes(POOLED) ? [POOLING_NOTE] : []),
      ...(this.leftOut > 0 ? [`Left out: ${plural(this.leftOut, "row")}.`] : []),
    ].join("\n");
  }
}

function histogram(
  group: string,
  values: Float64Array,
  weights?: Float64Array,
): { group: string; from: number; to: number; density: number }[] {
  const [least, most] = rangeOf(values);
  if (least === most) return [];
  const count = Math.min(40, Math.ceil(Math.sqrt(values.length)));
  const width = (most - least) / count;
  const mass = new Float64Array(count);
  for (let i = 0; i < values.length; i++)
    mass[Math.min(count - 1, Math.floor((values[i] - least) / width))] += weights ? weights[i] : 1;
  const area = sum(mass) * width;
  return Array.from(mass, (each, k) => {
    return { group, from: least + k * width, to: least + (k + 1) * width, density: each / area };
  });
}

/**
 * A smooth estimate of a column's distribution, with R's default bandwidth and grid. The kernel
 * sum is exact, not binned.
 *
 * @example
 * plotDensity(kernelDensity(students, "exam", { by: "gender" }));
 */
export function kernelDensity<D extends Data>(
  data: D,
  column: ColumnName<D>,
  options: KernelDensityOptions<ColumnName<D>> = {},
): KernelDensity {
  const schema = optionsSchema({
    by: v.optional(oneOrMany(v.string()), []),
    bandwidth: v.optional(v.pipe(v.number(), v.finite(), v.gtValue(0))),
    kernel: v.optional(v.picklist(["gaussian", "epanechnikov"])),
    weights: v.optional(v.string()),
    points: v.optional(wholeNumber(2, 10_000), 512),
  });
  const { by, weights: weightName, ...smoothing } = checked(schema, options, "kernelDensity");
  const table = toTable(data, { only: [column, ...by, ...(weightName ? [weightName] : [])] });
  const values = measurementsOf(table, column);
  const weights = weightName === undefined ? undefined : measurementsOf(table, weightName, 0);
  const all = limitGroups(strataOf(table, by), by, "kernelDensity");
  const isUsed = (row: number): boolean =>
    !Number.isNaN(values[row]) && (!weights || weights[row] > 0);
  const strata = { ...all, codes: all.codes.map((code, row) => (isUsed(row) ? code : -1)) };
  const tablesOf = (division: Strata, isShown: boolean): KernelDensityTables => {
    const weightParts = weights && splitValues(weights, division);
    const groups = splitValues(values, division).flatMap((part, k) => {
      if (part.length === 0) return [];
      const group = division.labels[k];
      const own = { ...smoothing, weights: weightParts?.[k] };
      const { x, density, bandwidth } = (isShown ? shownCurve : densityCurve)(part, own);
      return {
        summary: { group, n: part.length, bandwidth },
        curve: Array.from(x, (at, i) => ({ group, x: at, density: density[i] })),
        bins: histogram(group, isShown ? hideExtremes(part) : part, own.weights),
      };
    });
    return {
      curves: tableOfRows(
        ["group", "x", "density"],
        groups.flatMap(({ curve }) => curve),
      ),
      bins: tableOfRows(
        ["group", "from", "to", "density"],
        groups.flatMap(({ bins }) => bins),
      ),
      groups: tableOfRows(
        ["group", "n", "bandwidth"],
        groups.map(({ summary }) => summary),
      ),
    };
  };
  const exact = tablesOf(strata, false);
  if (exact.groups.rowCount === 0)
    throw new AdmError("invalid-data", `kernelDensity: ${quote(column)} has no values to use.`);
  const shown = (): KernelDensityTables => {
    const used = values.map((value, row) => (strata.codes[row] < 0 ? NaN : value));
    return tablesOf(poolSmallGroups(strata, used), true);
  };
  return new KernelDensity(column, exact, shown, table.rowCount - sum(exact.groups.column("n")));
}
