import { type Design, leftOutCounts } from "@adm/core/formula";
import { type ModelParts, partsOf } from "@adm/core/model";
import type { Whitened } from "./whiten";

export const TASKS = "@adm/quantile-counts/tasks";

/** The columns of a fit, and the rows that it used. */
export interface Layout extends ModelParts {
  readonly terms: readonly string[];
  readonly collinear: readonly string[];
}

export function layoutOf(design: Design, { terms, collinear }: Whitened): Layout {
  return { ...partsOf(design), terms, collinear };
}

/** A layout without the numbers of the rows left out. */
export function savedLayout(layout: Layout): Layout {
  return { ...layout, leftOut: leftOutCounts(layout.leftOut) };
}

/** A column in which every value is missing. */
export function missingColumn(rowCount: number): Float64Array {
  return new Float64Array(rowCount).fill(NaN);
}
