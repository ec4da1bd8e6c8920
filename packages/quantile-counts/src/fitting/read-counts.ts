import type { Fault, Table } from "@adm/core";
import { faultAt, Faults, rowNumber } from "@adm/core/authoring";
import type { Frame } from "@adm/core/formula";

/** Past this, a double cannot hold a count together with its jitter. */
const LARGEST_COUNT = 1e9;

/** A fault in a row's outcome, which is a column or is computed from some. */
export function outcomeFault(table: Table, outcome: string, row: number, message: string): Fault {
  return table.columns.has(outcome)
    ? faultAt(table, outcome, row, message)
    : { file: table.source.name, column: outcome, row: rowNumber(table, row), message };
}

/** Why a value is no whole number of units, or undefined if it is one or is missing. */
export function countProblem(value: number, unit: number): string | undefined {
  const count = value / unit;
  if (count < 0) return `${value} is negative, and a count cannot be.`;
  if (count > LARGEST_COUNT) return `${value} is past the limit of a billion units.`;
  if (!(Math.abs(count - Math.round(count)) > 1e-9 + 1e-15 * count)) return undefined;
  return unit === 1
    ? `${value} is not a whole number. If the outcome comes in steps of another size, give that as "unit".`
    : `${value} is not a multiple of the unit, ${unit}.`;
}

/** Refuses outcomes that are not counts of `unit` up to `maximum`, in the rows that are still in use. */
export function checkCounts(
  { table, formula, y, omissions }: Frame,
  unit: number,
  maximum = Infinity,
): void {
  const faults = new Faults();
  for (let row = 0; row < y.length; row++) {
    if (omissions.marks[row]) continue;
    const problem =
      y[row] > maximum ? `${y[row]} is above the maximum, ${maximum}.` : countProblem(y[row], unit);
    if (problem) faults.add(outcomeFault(table, formula.outcome.name, row, problem));
  }
  faults.throwIfAny();
}

/** Checked outcomes as whole numbers of `unit`. */
export function inUnits(values: Float64Array, unit: number): Float64Array {
  return values.map((value) => Math.round(value / unit));
}
