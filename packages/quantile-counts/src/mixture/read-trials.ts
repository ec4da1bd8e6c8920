import { type Data, type Table, toTable } from "@adm/core";
import { faultAt, Faults, numbersOf } from "@adm/core/authoring";
import { countProblem, inUnits, outcomeFault } from "../fitting/read-counts";

/** Each row's number of trials, with NaN for missing. */
export function readTrials(data: Data, trials: number | string, rowCount: number): Float64Array {
  if (typeof trials === "number" || rowCount === 0)
    return new Float64Array(rowCount).fill(Number(trials));
  const table = toTable(data, { only: [trials] });
  const sizes = numbersOf(table, trials);
  const faults = new Faults();
  sizes.forEach((size, row) => {
    if (countProblem(size, 1))
      faults.add(
        faultAt(
          table,
          trials,
          row,
          `${size} is no number of trials, which is whole and not negative.`,
        ),
      );
  });
  faults.throwIfAny();
  return sizes;
}

/** Each row's successes, which must be whole units and no more than its trials. */
export function readSuccesses(
  table: Table,
  outcome: string,
  values: Float64Array,
  trials: Float64Array,
  unit: number,
): Float64Array {
  const successes = inUnits(values, unit);
  const faults = new Faults();
  values.forEach((value, row) => {
    const tooMany =
      successes[row] > trials[row] &&
      `${value} is more than ${trials[row]} trials${unit === 1 ? "" : ` of ${unit}`} can give.`;
    const problem = countProblem(value, unit) ?? tooMany;
    if (problem) faults.add(outcomeFault(table, outcome, row, problem));
  });
  faults.throwIfAny();
  return successes;
}
