/** The mean and spread of each of several series, by Welford's updates, so that no value is kept. */
export class RunningMoments {
  readonly counts: Int32Array;
  readonly means: Float64Array;
  private readonly squares: Float64Array;

  constructor(series: number) {
    this.counts = new Int32Array(series);
    this.means = new Float64Array(series);
    this.squares = new Float64Array(series);
  }

  /** Adds a value to each series. NaN is passed over. */
  add(values: Float64Array): void {
    const { counts, means, squares } = this;
    for (let i = 0; i < values.length; i++) {
      if (Number.isNaN(values[i])) continue;
      const gap = values[i] - means[i];
      means[i] += gap / ++counts[i];
      squares[i] += gap * (values[i] - means[i]);
    }
  }

  /** NaN for a series of fewer than two values. */
  standardDeviation(series: number): number {
    return this.counts[series] < 2
      ? NaN
      : Math.sqrt(this.squares[series] / (this.counts[series] - 1));
  }
}
