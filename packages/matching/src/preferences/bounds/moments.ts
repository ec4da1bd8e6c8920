// With P the logistic chance that a cell's first program is the better one, listing it above the
// second implies that it is, but not the reverse. So in every cell
//   E[P − 1(listed above)] ≥ 0   and   E[1 − P − 1(listed below)] ≥ 0.
// If being listed together says nothing about taste shocks, also E[1(both listed) (P − 1(listed above))] = 0.
import { createRandom, type Seed } from "@adm/core";
import { sortedQuantile } from "@adm/core/numeric";
import type { Cell } from "./cells";

/** Which of a cell's moments are used. */
export type MomentKinds = "inequalities" | "equalities" | "both";

const [ABOVE, BELOW, EQUAL] = [1, -1, 0];
/** Added to each sum of squares, so that a moment that hardly varies is not blown up. */
const VARIANCE_FLOOR = 0.25;
/** An objective below this is 0 but for the search's rounding. */
export const NO_VIOLATION = 1e-6;

/** The standardized moments of all cells, and their test. */
export class Moments {
  private readonly sides: readonly number[];
  private readonly chance: Float64Array;
  /** The moment of each person in the cell last read, less the cell's mean. */
  private readonly centered: Float64Array;
  private spread = 1;
  /** Whether that spread is the one that the model implies, and not the sample's. */
  private isBinomial = false;
  private readonly multipliers: Float32Array;

  constructor(
    private readonly cells: readonly Cell[],
    readonly size: number,
    kinds: MomentKinds,
    private readonly test: { people: number; replicates: number; level: number; seed: Seed },
  ) {
    this.sides = { inequalities: [ABOVE, BELOW], equalities: [EQUAL], both: [ABOVE, BELOW, EQUAL] }[
      kinds
    ];
    const largest = cells.reduce((most, { people }) => Math.max(most, people.length), 0);
    this.chance = new Float64Array(largest);
    this.centered = new Float64Array(largest);
    const random = createRandom(test.seed, "moment multipliers");
    this.multipliers = new Float32Array(test.people * test.replicates).map(() => random.normal());
  }

  get count(): number {
    return this.cells.length * this.sides.length;
  }

  /** For each term, the root mean square of its gaps. */
  scales(): Float64Array {
    const squares = new Float64Array(this.size);
    let rows = 0;
    for (const { gaps, people } of this.cells) {
      for (let at = 0; at < gaps.length; at++) squares[at % this.size] += gaps[at] ** 2;
      rows += people.length;
    }
    return squares.map((total) => Math.sqrt(total / rows));
  }

  private readChances({ gaps, order }: Cell, beta: Float64Array): void {
    const { size, chance } = this;
    for (let i = 0; i < order.length; i++) {
      let gap = 0;
      for (let k = 0; k < size; k++) gap += gaps[i * size + k] * beta[k];
      chance[i] = 1 / (1 + Math.exp(-gap));
    }
  }

  /** `√n m̄ / σ̂` of one moment of the cell whose chances were last read. */
  private standardized({ order }: Cell, side: number): number {
    const { chance, centered } = this;
    let total = 0;
    let binomial = 0;
    for (let i = 0; i < order.length; i++) {
      centered[i] = 0;
      if (side === EQUAL && order[i] === 0) continue;
      centered[i] = side === BELOW ? 1 - chance[i] - +(order[i] < 0) : chance[i] - +(order[i] > 0);
      total += centered[i];
      binomial += chance[i] * (1 - chance[i]);
    }
    let squares = 0;
    for (let i = 0; i < order.length; i++) {
      centered[i] -= total / order.length;
      squares += centered[i] ** 2;
    }
    // A cell in which the rarer order happens not to occur shows far too little variance.
    this.isBinomial = binomial > squares;
    this.spread = Math.sqrt(Math.max(squares, binomial) + VARIANCE_FLOOR);
    return total / this.spread;
  }

  /** The gradient of the moment last standardized, whose value is `t`. */
  private slope({ gaps, order }: Cell, side: number, t: number): Float64Array {
    const { size, chance, centered, spread } = this;
    const slope = new Float64Array(size);
    for (let i = 0; i < order.length; i++) {
      if (side === EQUAL && order[i] === 0) continue;
      const sign = side === BELOW ? -1 : 1;
      const widening = this.isBinomial ? 0.5 - chance[i] : sign * centered[i];
      const weight = (chance[i] * (1 - chance[i]) * (sign - (t * widening) / spread)) / spread;
      for (let k = 0; k < size; k++) slope[k] += weight * gaps[i * size + k];
    }
    return slope;
  }

  /**
   * Andrews and Shi's objective: the squared violations of the inequalities, plus the squared
   * equalities. It adds the gradient and the Gauss-Newton Hessian to any arrays given.
   */
  objective(beta: Float64Array, gradient?: Float64Array, hessian?: Float64Array): number {
    const { size } = this;
    let total = 0;
    for (const cell of this.cells) {
      this.readChances(cell, beta);
      for (const side of this.sides) {
        const t = this.standardized(cell, side);
        if (side !== EQUAL && t >= 0) continue;
        total += t * t;
        if (!gradient || !hessian) continue;
        const slope = this.slope(cell, side, t);
        for (let j = 0; j < size; j++) {
          gradient[j] += 2 * t * slope[j];
          for (let k = 0; k < size; k++) hessian[j * size + k] += 2 * slope[j] * slope[k];
        }
      }
    }
    return total;
  }

  /**
   * The objective's critical value at `beta`, by a multiplier bootstrap over people. Inequalities that
   * are clearly slack are left out, by the generalized moment selection of Andrews and Soares
   * ("Inference for Parameters Defined by Moment Inequalities").
   */
  critical(beta: Float64Array): number {
    const { multipliers, centered } = this;
    const { people, replicates, level } = this.test;
    const slack = Math.sqrt(Math.log(people));
    const totals = new Float64Array(replicates);
    const draws = new Float64Array(replicates);
    for (const cell of this.cells) {
      this.readChances(cell, beta);
      for (const side of this.sides) {
        if (this.standardized(cell, side) > slack && side !== EQUAL) continue;
        draws.fill(0);
        for (let i = 0; i < cell.people.length; i++) {
          const own = cell.people[i] * replicates;
          const value = centered[i] / this.spread;
          for (let r = 0; r < replicates; r++) draws[r] += value * multipliers[own + r];
        }
        for (let r = 0; r < replicates; r++)
          if (side === EQUAL || draws[r] < 0) totals[r] += draws[r] ** 2;
      }
    }
    return sortedQuantile(totals.sort(), level);
  }

  /** Whether the test accepts `beta`, where the objective has this value. */
  accepts(beta: Float64Array, value = this.objective(beta)): boolean {
    return value < NO_VIOLATION || value <= this.critical(beta);
  }
}
