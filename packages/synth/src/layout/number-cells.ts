// Cuts a confidential column of numbers into cells that hold no rare value: a cell is either a value
// that enough people share, or a range of enough people whose ends are nobody's rare value.
import { sortedOrder } from "@adm/core/numeric";
import { binOf } from "../privacy/histogram";
import { type Field, fromSteps, MISSING, toSteps } from "./layout";

/** About how many ranges a column of distinct numbers is cut into. */
const RANGES = 256;
const SIGNIFICANT_DIGITS = 12;

/** The distinct values in ascending order, and the number of people who have each. */
interface Distinct {
  readonly values: number[];
  readonly people: number[];
}

function distinctValues(column: Float64Array, weights: Float64Array): Distinct {
  const values: number[] = [];
  const people: number[] = [];
  for (const row of sortedOrder(column)) {
    if (values.at(-1) === column[row]) people[people.length - 1] += weights[row];
    else {
      values.push(column[row] + 0);
      people.push(weights[row]);
    }
  }
  return { values, people };
}

/** The position of the first value, from one end, by which `least` people have been passed. */
function inward(people: readonly number[], least: number, from: number, step: number): number {
  let at = from;
  for (let passed = people[at]; passed < least; passed += people[at]) at += step;
  return at;
}

/** The fewest decimal places that suit all but a rare few of the values. */
function decimalsOf({ values, people }: Distinct, largest: number, least: number): number {
  const finest = SIGNIFICANT_DIGITS - Math.ceil(Math.log10(largest || 1));
  const most = Math.min(300, largest < 1e15 ? Math.max(0, finest) : finest);
  for (let decimals = -6; decimals < most; decimals++) {
    let unsuited = 0;
    for (let i = 0; i < values.length && unsuited < least; i++)
      if (!Number.isInteger(toSteps(values[i], decimals))) unsuited += people[i];
    if (unsuited < least) return decimals;
  }
  return most;
}

/** Runs of positions from `first` to `last`. A rare value between common ones may be in none. */
function runsOf(
  people: readonly number[],
  first: number,
  last: number,
  least: number,
): [number, number][] {
  let total = 0;
  let shared = 0;
  let mode = 0;
  for (const count of people) {
    total += count;
    if (count >= least) shared += count;
    mode = Math.max(mode, count);
  }
  const discrete = shared - mode >= 0.8 * (total - mode);
  const common = discrete ? least : Math.max(least, total / RANGES);
  const runs: [number, number][] = [];
  let passed = 0;
  let held = 0;
  let from = first;
  for (let at = first; at <= last; at++) {
    passed += people[at];
    held += people[at];
    // Ranges narrow towards the tails, where values thin out.
    const full = Math.max(2 * least, Math.min(total / RANGES, passed / 3, (total - passed) / 3));
    if (held < full && at < last && people[at] < common && people[at + 1] < common) continue;
    const before = runs.at(-1);
    if (held >= least) runs.push([from, at]);
    else if (before && before[0] < before[1] && before[1] === from - 1) before[1] = at;
    from = at + 1;
    held = 0;
  }
  return runs;
}

/** The roundest whole number strictly between two, or the half step beside `edge` if there is none. */
function roundestBetween(edge: number, limit: number): number {
  const [low, high] = edge < limit ? [edge, limit] : [limit, edge];
  for (let unit = 1e15; unit >= 1; unit /= 10) {
    const multiple = (Math.floor(low / unit) + 1) * unit;
    if (multiple < high) return multiple;
  }
  return Math.round(edge) + (edge < limit ? 0.5 : -0.5);
}

/** The cells of a column. `weights` are shares of a person, and `least` people make a value common. */
export function numberCells(
  column: Float64Array,
  weights: Float64Array,
  least: number,
): Pick<Field, "lows" | "highs" | "decimals"> {
  const distinct = distinctValues(column, weights);
  const { values, people } = distinct;
  const first = inward(people, least, 0, 1);
  const last = inward(people, least, people.length - 1, -1);
  const runs = runsOf(people, first, last, least);
  const decimals = runs.length
    ? decimalsOf(distinct, Math.max(-values[first], values[last]), least)
    : 0;
  const edge = (at: number, outward: number, spacing: number): number => {
    if (people[at] >= least) return values[at];
    const own = toSteps(values[at], decimals);
    const gap = Math.abs(toSteps(values[at + outward], decimals) - own);
    const room = Math.min(gap, Math.max(1, toSteps(spacing, decimals)));
    return fromSteps(roundestBetween(own, own + outward * room), decimals);
  };
  const lows = new Float64Array(runs.length + 1).fill(NaN);
  const highs = lows.slice();
  runs.forEach(([from, to], run) => {
    const spacing = (values[to] - values[from]) / (to - from);
    lows[run + 1] = edge(from, -1, spacing);
    highs[run + 1] = edge(to, 1, spacing);
  });
  return { lows, highs, decimals };
}

/** A function from a number to the cell that holds it, or else the nearest. */
export function cellFinder({
  lows,
  highs,
}: Pick<Field, "lows" | "highs">): (value: number) => number {
  const starts = lows.slice(1).map((low, run) => (run === 0 ? low : highs[run] / 2 + low / 2));
  return (value) =>
    Number.isNaN(value) || starts.length === 0 ? MISSING : 1 + binOf(starts, value);
}
