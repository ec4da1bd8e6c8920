import { percentileRanks, Sorter } from "@adm/core/numeric";

/** Predictions this close, as a share of their range, differ by rounding alone and are tied. */
const TIED = 1e-11;

/** Ranks values from 0 to 1 within stretches of rows. It sorts once for any number of weightings. */
export class GroupRanker {
  private readonly sorters: Sorter[];
  private readonly orders: Int32Array[] = [];
  private readonly out: Float64Array;
  private values: Float64Array = new Float64Array(0);

  constructor(private readonly start: Int32Array) {
    this.out = new Float64Array(start[start.length - 1]);
    this.sorters = Array.from(start.subarray(1), (end, group) => new Sorter(end - start[group]));
  }

  /** Takes the values to rank, of which NaN do not count. */
  sort(values: Float64Array): this {
    this.values = values;
    this.sorters.forEach((sorter, group) => {
      const order = sorter.argsort(this.stretch(values, group));
      let known = order.length;
      while (known > 0 && Number.isNaN(sorter.keys[known - 1])) known--;
      this.orders[group] = order.subarray(0, known);
    });
    return this;
  }

  /** Each value's rank within its stretch, with rows counted as often as their weights. The next call overwrites it. */
  ranks(weights?: Float64Array): Float64Array {
    this.orders.forEach((order, group) => {
      const { keys } = this.sorters[group];
      percentileRanks(this.stretch(this.values, group), {
        order,
        weights: weights && this.stretch(weights, group),
        tolerance: TIED * (keys[order.length - 1] - keys[0]),
        out: this.stretch(this.out, group),
      });
    });
    return this.out;
  }

  private stretch(values: Float64Array, group: number): Float64Array {
    return values.subarray(this.start[group], this.start[group + 1]);
  }
}

/** Each value's rank from 0 to 1 within its stretch of rows. */
export function ranksWithin(values: Float64Array, start: Int32Array): Float64Array {
  return new GroupRanker(start).sort(values).ranks();
}
