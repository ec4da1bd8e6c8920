import type { Table } from "@adm/core";
import { faultAt, Faults, numbersOf } from "@adm/core/authoring";

/** A column as numbers that are finite or missing; `least` bounds them from below. */
export function measurementsOf(table: Table, name: string, least = -Infinity): Float64Array {
  const faults = new Faults();
  const values = numbersOf(table, name, faults);
  for (let row = 0; row < values.length; row++) {
    if (Math.abs(values[row]) === Infinity)
      faults.add(faultAt(table, name, row, `${values[row]} is not a finite number.`));
    else if (values[row] < least)
      faults.add(faultAt(table, name, row, `${values[row]} is below ${least}.`));
  }
  faults.throwIfAny();
  return values;
}
