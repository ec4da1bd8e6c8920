import {
  AdmError,
  type ColumnName,
  type Data,
  type DensityResult,
  type Table,
  toTable,
} from "@adm/core";
import {
  checked,
  formatTable,
  oneOrMany,
  optionsSchema,
  plural,
  Printable,
  quote,
  wholeNumber,
} from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import * as v from "valibot";
import { measurementsOf } from "../preparation/measurements";
import { limitGroups, splitValues, strataOf } from "../preparation/strata";
import { densityCurve, type Kernel, rangeOf } from "./density";

/** Options of {@link kernelDensity}. */
export interface KernelDensityOptions<Name extends string = string> {
  /** Gives a curve for each combination of these columns' labels. */
  readonly by?: Name | readonly Name[];
  /** The kernel's standard deviation; by default Silverman's rule, which ignores weights. */
  readonly bandwidth?: number;
  /** `"gaussian"` by default. */
  readonly kernel?: Kernel;
  readonly weights?: Name;
  /** The number of points on each curve; 512 by default. */
  readonly points?: number;
}

/** The result of {@link kernelDensity}. */
export class KernelDensity extends Printable implements DensityResult {
  /** @internal */
  constructor(
    readonly column: string,
    readonly curves: Table,
    readonly bins: Table,
    /** `group`, `n`, `bandwidth`. */
    readonly groups: Table,
    /** Rows with a blank value, group or weight, or a weight of 0. */
    readonly leftOut: number,
  ) {
    super();
  }

  override toString(): string {
    const note = this.leftOut > 0 ? `\nLeft out: ${plural(this.leftOut, "row")}.` : "";
    return `Kernel density of ${this.column}\n${formatTable(this.groups)}${note}`;
  }
}

function histogram(group: string, values: Float64Array, weights?: Float64Array): object[] {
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
  const weightParts = weights && splitValues(weights, strata);
  const groups = splitValues(values, strata).flatMap((part, k) => {
    if (part.length === 0) return [];
    const group = strata.labels[k];
    const { x, density, bandwidth } = densityCurve(part, {
      ...smoothing,
      weights: weightParts?.[k],
    });
    return {
      summary: { group, n: part.length, bandwidth },
      curve: Array.from(x, (at, i) => ({ group, x: at, density: density[i] })),
      bins: histogram(group, part, weightParts?.[k]),
    };
  });
  if (groups.length === 0)
    throw new AdmError("invalid-data", `kernelDensity: ${quote(column)} has no values to use.`);
  return new KernelDensity(
    column,
    toTable(groups.flatMap((group) => group.curve)),
    toTable(groups.flatMap((group) => group.bins)),
    toTable(groups.map((group) => group.summary)),
    table.rowCount - sum(groups.map((group) => group.summary.n)),
  );
}
