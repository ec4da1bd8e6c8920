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
