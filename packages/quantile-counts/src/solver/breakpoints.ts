/**
 * The kinks of a convex, piecewise linear function along a line: at step `steps[k]`, row `rows[k]`
 * changes sign and the slope rises by `rises[k]`.
 */
export class Breakpoints {
  readonly rows: Int32Array;
  readonly steps: Float64Array;
  readonly rises: Float64Array;
  count = 0;

  constructor(capacity: number) {
    this.rows = new Int32Array(capacity);
    this.steps = new Float64Array(capacity);
    this.rises = new Float64Array(capacity);
  }

  /**
   * Finds the kink at which the rises first add up to `descent`, which is a weighted quantile, in
   * linear time. It returns that kink's position, with the earlier kinks moved before it.
   */
  lowest(descent: number): number {
    const { steps, rises } = this;
    let low = 0;
    let high = this.count - 1;
    while (low < high) {
      const pivot = steps[(low + high) >>> 1];
      let i = low - 1;
      let j = high + 1;
      for (;;) {
        while (steps[++i] < pivot);
        while (steps[--j] > pivot);
        if (i >= j) break;
        this.swap(i, j);
      }
      let rise = 0;
      for (let k = low; k <= j; k++) rise += rises[k];
      if (rise >= descent) high = j;
      else {
        descent -= rise;
        low = j + 1;
      }
    }
    return low;
  }

  private swap(i: number, j: number): void {
    const { rows, steps, rises } = this;
    const row = rows[i];
    const step = steps[i];
    const rise = rises[i];
    rows[i] = rows[j];
    steps[i] = steps[j];
    rises[i] = rises[j];
    rows[j] = row;
    steps[j] = step;
    rises[j] = rise;
  }
}
