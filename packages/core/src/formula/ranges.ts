import { FEWEST_PEOPLE } from "./rare-levels";

interface Range {
  readonly min: number;
  readonly max: number;
}

function rangeOf(values: Float64Array): Range {
  let min = Infinity;
  let max = -Infinity;
  for (let i = 0; i < values.length; i++) {
    const value = values[i];
    if (value >= min && value <= max) continue;
    if (Number.isNaN(value)) return { min: NaN, max: NaN };
    min = Math.min(min, value);
    max = Math.max(max, value);
  }
  return { min, max };
}

function isShared(values: Float64Array, value: number, people?: Int32Array): boolean {
  const holders = new Set<number>();
  for (let row = values.indexOf(value); row >= 0; row = values.indexOf(value, row + 1))
    if (holders.add(people ? people[row] : row).size === FEWEST_PEOPLE) return true;
  return false;
}

/**
 * A range that holds all the values and whose ends are nobody's own. Each end moves out to a multiple
 * of 1, 2 or 5 times a power of ten, by at most a fifth of the range; a round one that 5 people share stays, as does 0.
 * `people` gives the person of each value, where one may have several.
 */
export function roundOutward(
  values: Float64Array,
  { min, max }: { readonly min: number; readonly max: number } = rangeOf(values),
  people?: Int32Array,
): { min: number; max: number } {
  const longest = (max - min || Math.abs(max) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(longest));
  const step = power * ([5, 2].find((times) => times * power <= longest) ?? 1);
  const above = (value: number, end: number): number => {
    const isRound =
      Math.abs(value / step - Math.round(value / step)) < 1e-9 || Number.isInteger(value);
    if (end === 0 || (isRound && isShared(values, end, people))) return value;
    // Fifteen digits undo the rounding of the product, so that 3 × 0.1 is 0.3.
    const next = Number(((Math.floor(value / step + 1e-9) + 1) * step).toPrecision(15));
    // An end keeps its sign, so that a range which suits log(x) still does.
    if (value < 0 && next >= 0) return -(10 ** (Math.ceil(Math.log10(-value)) - 1));
    return next > value ? next : value + Math.max(step, Math.abs(value) * 1e-12);
  };
  return { min: 0 - above(-min, min), max: above(max, max) };
}

/** Reads each column once, for both its range and whether it has gaps. */
export class Ranges {
  private readonly known = new Map<Float64Array, Range>();

  /** NaN if any value is. */
  of(values: Float64Array): Range {
    if (!this.known.has(values)) this.known.set(values, rangeOf(values));
    return this.known.get(values) as Range;
  }

  allFinite(values: Float64Array): boolean {
    const { min, max } = this.of(values);
    return min > -Infinity && max < Infinity;
  }
}
