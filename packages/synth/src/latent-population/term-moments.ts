import { clamp } from "@adm/core/numeric";

const LONGEST_STEP = 0.5;

/** The means of some terms of utility over many lists: among all their choices, and at the first. */
export class TermMoments {
  private readonly listed: Float64Array;
  private readonly first: Float64Array;
  private readonly spread: Float64Array;
  private choices = 0;
  private lists = 0;

  constructor(private readonly width: number) {
    [this.listed, this.first, this.spread] = [0, 1, 2].map(() => new Float64Array(width));
  }

  /** Adds a list, whose choices have `width` numbers each in `terms`. */
  add(terms: Float64Array, length: number): void {
    const { width } = this;
    for (let t = 0; t < width; t++) {
      let [total, squares] = [0, 0];
      for (let at = t; at < length * width; at += width) {
        total += terms[at];
        squares += terms[at] * terms[at];
      }
      this.listed[t] += total;
      this.first[t] += terms[t] - total / length;
      this.spread[t] += squares - (total * total) / length;
    }
    this.choices += length;
    this.lists++;
  }

  /** The variance of term `t` within a list. */
  variance(t: number): number {
    return this.spread[t] / (this.choices - this.lists);
  }

  /** Newton's steps toward `goal` for the weights of term `t`: in being listed, and in coming first. */
  stepsTo(goal: TermMoments, t: number): { listed: number; first: number } {
    const variance = this.variance(t);
    const step = (gap: number): number =>
      variance > 1e-12 ? clamp(gap / variance, -LONGEST_STEP, LONGEST_STEP) : 0;
    return {
      listed: step(goal.listed[t] / goal.choices - this.listed[t] / this.choices),
      first: step(goal.first[t] / goal.lists - this.first[t] / this.lists),
    };
  }
}
