// The normal equations of the fixed effects, (D′WD) α = D′Wz, where D holds a dummy for each level.
// The effect with the most levels is solved for exactly, which leaves the sparse system
// S = A − C′ diag(1 / totals) C in the others: C holds the weight that each of its levels shares with
// each other level, and A the weights that the others share. Conjugate gradients solve S.
import { AdmError } from "@adm/core";
import { addScaled } from "@adm/core/numeric";
import type { EffectLayout } from "./effect-layout";
import {
  addLanes,
  dotLanes,
  addProduct,
  LANES,
  scaleLevels,
  addTransposedProduct,
  type Sparse,
} from "./lanes";
import { LaplacianFactor } from "./laplacian";
import { groupWeights } from "./links";

/** The imbalance left in the equations, as a share of the column's own length. */
const TOLERANCE = 1e-10;
/** Well-mixed effects need fewer iterations than this, and so never pay for a factor. */
const PLAIN_ITERATIONS = 30;
const MOST_ITERATIONS = 3000;

/** The equations of a layout under one set of weights. Its vectors have a lane for each of four columns. */
export class EffectSystem {
  private readonly totals: Float64Array;
  private readonly inverses: Float64Array;
  private readonly shared: Sparse[];
  private factors?: LaplacianFactor[];

  constructor(
    private readonly layout: EffectLayout,
    weights?: Float64Array,
  ) {
    this.totals = new Float64Array(layout.size);
    layout.effects.forEach((each, f) =>
      layout.part(this.totals, f).set(groupWeights(each, weights)),
    );
    this.inverses = this.totals.map((total) => (total > 0 ? 1 / total : 0));
    this.shared = layout.pairs.map(({ links }) => ({
      start: links.start,
      target: links.target,
      weights: links.totals(weights),
    }));
  }

  /** The effects that best explain four columns, from their weighted sums by level and squared lengths. */
  solve(sums: Float64Array, squaredLengths: Float64Array): Float64Array {
    const { layout } = this;
    if (layout.pairs.length === 0) return this.divided(sums);
    const x = new Float64Array(sums.length);
    const residual = this.imbalance(x, sums, true);
    const goals = squaredLengths.map((square) => TOLERANCE ** 2 * square);
    if (!layout.thin && this.iterate(x, residual, goals, PLAIN_ITERATIONS)) return x;
    layout.thin = true;
    this.factors ??= layout.pairs.map(
      ({ b }, at) => new LaplacianFactor(this.shared[at], layout.effects[b].count),
    );
    this.iterate(x, residual, goals, MOST_ITERATIONS);
    // Over many iterations the running residual can drift, so the equations are checked afresh.
    const left = this.imbalance(x, sums);
    if (dotLanes(left, this.divided(left)).every((size, lane) => size <= 100 * goals[lane]))
      return x;
    const advice = "They are too thinly connected; pool their rare levels or leave one out.";
    throw new AdmError("not-converged", `The fixed effects could not be solved. ${advice}`);
  }

  private divided(x: Float64Array): Float64Array {
    return scaleLevels(x, this.inverses, new Float64Array(x.length));
  }

  /** Sets the first effect in `x` to its best given the others, and returns `D′WDx − sums`. */
  private imbalance(x: Float64Array, sums?: Float64Array, zero = false): Float64Array {
    const { layout, shared } = this;
    const first = layout.part(x, 0).fill(0);
    const out = scaleLevels(x, this.totals, new Float64Array(x.length));
    if (sums) addScaled(out, sums, -1);
    const own = layout.part(out, 0);
    layout.pairs.forEach(({ a, b }, at) => {
      if (!zero) addProduct(shared[at], layout.part(x, b), layout.part(out, a));
    });
    addScaled(first, scaleLevels(own, this.inverses, own), -1);
    own.fill(0);
    layout.pairs.forEach(({ a, b }, at) =>
      addTransposedProduct(shared[at], layout.part(x, a), layout.part(out, b)),
    );
    return out;
  }

  /** The sum of the solutions for each pair of effects alone. */
  private solvePairs(residual: Float64Array, factors: readonly LaplacianFactor[]): Float64Array {
    const { layout } = this;
    const out = new Float64Array(residual.length);
    layout.pairs.forEach(({ a, b }, at) => {
      const parts = (x: Float64Array): Float64Array[] => [layout.part(x, a), layout.part(x, b)];
      factors[at].addSolution(parts(residual), parts(out));
    });
    return out;
  }

  private iterate(
    x: Float64Array,
    residual: Float64Array,
    goals: Float64Array,
    most: number,
  ): boolean {
    let direction: Float64Array = new Float64Array(x.length);
    let last: Float64Array = new Float64Array(LANES);
    for (let iteration = 0; ; iteration++) {
      const plain = this.divided(residual);
      const open = Array.from(dotLanes(residual, plain), (size, lane) => size > goals[lane]);
      if (!open.includes(true) || iteration === most) return !open.includes(true);
      const ratios = (above: Float64Array, below: Float64Array, sign: number): Float64Array =>
        above.map((value, lane) =>
          open[lane] && below[lane] > 0 ? (sign * value) / below[lane] : 0,
        );
      const next = this.factors ? this.solvePairs(residual, this.factors) : plain;
      const gains = dotLanes(residual, next);
      addLanes(next, direction, ratios(gains, last, 1));
      [direction, last] = [next, gains];
      const change = this.imbalance(direction);
      const steps = ratios(gains, dotLanes(direction, change), -1);
      addLanes(x, direction, steps);
      addLanes(residual, change, steps);
    }
  }
}
