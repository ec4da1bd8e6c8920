// Groups a field's cells into the few states that the model tells apart, from noisy counts alone.
import { clamp, sortedOrder, sum, tally } from "@adm/core/numeric";
import { type Field, MISSING } from "../layout/layout";
import type { Noisy } from "../privacy/noise-budget";

const MOST_LEVELS = 500;

/** A field's cells in groups. */
export interface States {
  readonly count: number;
  readonly stateOfCell: Int32Array;
  /** Each cell's share of its state. Those of a missing value that the domain does not allow are 0. */
  readonly shares: Float64Array;
}

/** The counts nearest to noisy ones that are not negative and add up to `total`. */
function nearestCounts(noisy: Float64Array, total: number): Float64Array {
  let above = 0;
  let cut = 0;
  for (const [k, value] of noisy.toSorted().reverse().entries()) {
    above += value;
    if (value > (above - total) / (k + 1)) cut = (above - total) / (k + 1);
  }
  return noisy.map((value) => Math.max(0, value - cut));
}

/** Neighbors join until they hold `full` rows; a cell that is full alone stays alone. */
function rangeStates(counts: Float64Array, full: number): Int32Array {
  const states = new Int32Array(counts.length);
  let held = 0;
  for (let cell = 1, state = 1; cell < counts.length; cell++) {
    const last = sum(counts.subarray(cell)) < full / 4;
    if (!last && (held >= full || (held >= full / 8 && counts[cell] >= full)))
      [state, held] = [state + 1, 0];
    states[cell] = state;
    held += counts[cell];
  }
  return states;
}

/** Levels too small to tell from noise share a state. */
function levelStates(counts: Float64Array, least: number): Int32Array {
  const states = new Int32Array(counts.length);
  const levels = sortedOrder(counts)
    .filter((cell) => cell !== MISSING)
    .reverse();
  const own = Math.min(MOST_LEVELS, levels.filter((cell) => counts[cell] >= least).length);
  for (const [rank, cell] of levels.entries()) states[cell] = 1 + Math.min(rank, own);
  return states;
}

/** The states of a field, and the rows expected in each. Missing values have the last, if they have one. */
export function statesOf(
  field: Field,
  { values, deviation }: Noisy,
  total: number,
  missing: boolean,
): { states: States; counts: Float64Array } {
  // Unless the domain allows missing values, they get a state only when it is needed to set them aside.
  const setAside = missing || values[MISSING] > 4 * deviation;
  const floor = Math.min(deviation, total) / 50 / values.length + 1e-9;
  const counts = nearestCounts(
    values.map((value, cell) => (cell === MISSING && !setAside ? -total : value)),
    total,
  ).map((count) => count + floor);
  const ranges = clamp(Math.sqrt(total / deviation) * 0.7, 4, 32);
  const grouped = field.ordered
    ? rangeStates(counts, total / ranges)
    : levelStates(counts, 2 * deviation);
  const filled = grouped.reduce((most, state) => Math.max(most, state));
  const stateOfCell = grouped.map((state) => state - 1);
  stateOfCell[MISSING] = setAside
    ? filled
    : stateOfCell[sortedOrder(counts.with(MISSING, -1)).at(-1)!];
  if (!setAside) counts[MISSING] = 0;
  const byState = tally(stateOfCell, filled + Number(setAside), counts);
  const shares = counts.map((count, cell) =>
    cell === MISSING && !missing ? 0 : count / byState[stateOfCell[cell]],
  );
  return { states: { count: byState.length, stateOfCell, shares }, counts: byState };
}
