// The normal equations of the fixed effects, (D′WD) α = D′Wz, where D holds a dummy for each level.
// The effect with the most levels is solved for exactly, which leaves the sparse system
// S = A − C′ diag(1 / totals) C in the others: C holds the weight that each of its levels shares with
// each other level, and A the weights that the others share. Conjugate gradients solve S.
import { AdmError } from "@adm/core";
import { addScaled, dot, type Grouping } from "@adm/core/numeric";
import { LaplacianFactor } from "./laplacian";
import { components, groupWeights, linkLevels, type Links } from "./links";

/** The imbalance left in the equations, as a share of the column's own length. */
const TOLERANCE = 1e-10;
/** Well-mixed effects need fewer iterations than this, and so never pay for a factor. */
const PLAIN_ITERATIONS = 30;
const MOST_ITERATIONS = 3000;

/** Two effects by position, and the pairs of their levels that occur. */
interface Pair {
  readonly a: number;
  readonly b: number;
  readonly links: Links;
}

/** Fixed effects, the largest first, with their levels laid end to end in one vector. */
export class EffectLayout {
  readonly effects: readonly Grouping[];
  readonly pairs: Pair[] = [];
  readonly size: number;
  private readonly offsets = [0];

  constructor(private readonly given: readonly Grouping[]) {
    this.effects = given.toSorted((a, b) => b.count - a.count);
    this.effects.forEach((effect, b) => {
      this.offsets.push(this.offsets[b] + effect.count);
      for (let a = 0; a < b; a++)
        this.pairs.push({ a, b, links: linkLevels(this.effects[a], effect) });
    });
    this.size = this.offsets[given.length];
  }

  /** The part of a vector that belongs to one effect. */
  part(vector: Float64Array, effect: number): Float64Array {
    return vector.subarray(this.offsets[effect], this.offsets[effect + 1]);
  }

  /**
   * Splits a solution by effect, in the given order, and settles what the data leave open. Within
   * each connected set the finer effect averages 0, so a new school gets its district's effect;
   * then the first effect takes the constant, and the others average 0.
   */
  normalize(solution: Float64Array, constant: number, weights?: Float64Array): Float64Array[] {
    const parts = this.effects.map((_, f) => this.part(solution, f).slice());
    const totals = this.effects.map((effect) => groupWeights(effect, weights));
    const center = (f: number, sets: Int32Array, count: number): Float64Array => {
      const grouping = { codes: sets.subarray(0, parts[f].length), count };
      const mass = groupWeights(grouping, totals[f]);
      const weighted = parts[f].map((value, level) => value * totals[f][level]);
      const means = groupWeights(grouping, weighted).map((sum, set) => sum / mass[set]);
      parts[f] = parts[f].map((value, level) => value - means[sets[level]]);
      return means;
    };
    for (const { a, b, links } of this.pairs) {
      const sets = components(links, parts[b].length);
      const means = center(a, sets, sets.length);
      parts[b] = parts[b].map((value, level) => value + means[sets[parts[a].length + level]]);
    }
    for (let f = 0; f < parts.length; f++)
      constant += center(f, new Int32Array(parts[f].length), 1)[0];
    return this.given.map((effect, at) =>
      parts[this.effects.indexOf(effect)].map((value) => (at === 0 ? value + constant : value)),
    );
  }
}

/** `out[a] += Σ weight × x[b]` over the links of each level `a`. */
function gather(
  { start, target }: Links,
  w: Float64Array,
  x: Float64Array,
  out: Float64Array,
): void {
  for (let a = 0, at = 0; a < out.length; a++) {
    let even = 0;
    let odd = 0;
    const end = start[a + 1];
    for (; at + 1 < end; at += 2) {
      even += w[at] * x[target[at]];
      odd += w[at + 1] * x[target[at + 1]];
    }
    if (at < end) even += w[at] * x[target[at++]];
    out[a] += even + odd;
  }
}

/** `out[b] += Σ weight × x[a]`, the transpose of `gather`. */
function scatter(
  { start, target }: Links,
  w: Float64Array,
  x: Float64Array,
  out: Float64Array,
): void {
  for (let a = 0, at = 0; a < x.length; a++) {
    const value = x[a];
    for (const end = start[a + 1]; at < end; at++) out[target[at]] += w[at] * value;
  }
}

/** The equations of a layout under one set of weights. */
export class EffectSystem {
  private readonly totals: Float64Array;
  private readonly shared: Float64Array[];
  private factors?: LaplacianFactor[];

  constructor(
    private readonly layout: EffectLayout,
    weights?: Float64Array,
  ) {
    this.totals = new Float64Array(layout.size);
    layout.effects.forEach((each, f) =>
      layout.part(this.totals, f).set(groupWeights(each, weights)),
    );
    this.shared = layout.pairs.map(({ links }) => groupWeights(links, weights));
  }

  /** The effects that best explain a column, from its weighted sums by level and its squared length. */
  solve(sums: Float64Array, squaredLength: number): Float64Array {
    const { totals, layout } = this;
    const x = new Float64Array(layout.size);
    if (layout.pairs.length === 0) return sums.map((sum, level) => sum / totals[level]);
    const residual = this.imbalance(x, sums);
    const goal = TOLERANCE ** 2 * squaredLength;
    if (this.factors || !this.iterate(x, residual, goal, PLAIN_ITERATIONS)) {
      this.factors ??= layout.pairs.map(
        ({ b, links }, at) => new LaplacianFactor(links, this.shared[at], layout.effects[b].count),
      );
      this.iterate(x, residual, goal, MOST_ITERATIONS);
    }
    // The iteration's own residual can drift, so the equations are checked afresh.
    if (this.measure(this.imbalance(x, sums)) <= 100 * goal) return x;
    const advice = "They are too thinly connected; pool their rare levels or leave one out.";
    throw new AdmError("not-converged", `The fixed effects could not be solved. ${advice}`);
  }

  /** Sets the first effect in `x` to its best given the others, and returns `D′WDx − sums`. */
  private imbalance(x: Float64Array, sums?: Float64Array): Float64Array {
    const { layout, totals, shared } = this;
    const first = layout.part(x, 0).fill(0);
    const idle = x.every((value) => value === 0);
    layout.pairs.forEach(({ a, b, links }, at) => {
      if (a === 0 && !idle) gather(links, shared[at], layout.part(x, b), first);
    });
    for (let j = 0; j < first.length; j++) first[j] = ((sums ? sums[j] : 0) - first[j]) / totals[j];
    const out = new Float64Array(x.length);
    for (let j = first.length; j < x.length; j++) out[j] = totals[j] * x[j] - (sums ? sums[j] : 0);
    layout.pairs.forEach(({ a, b, links }, at) => {
      scatter(links, shared[at], layout.part(x, a), layout.part(out, b));
      if (a > 0) gather(links, shared[at], layout.part(x, b), layout.part(out, a));
    });
    return out;
  }

  private measure(residual: Float64Array): number {
    let sum = 0;
    for (let j = 0; j < residual.length; j++) sum += (residual[j] * residual[j]) / this.totals[j];
    return sum;
  }

  /** Divides by the totals at first, and later adds up the solutions of each pair of effects. */
  private precondition(residual: Float64Array): Float64Array {
    const { layout, factors, totals } = this;
    const out = new Float64Array(residual.length);
    if (!factors) for (let j = 0; j < out.length; j++) out[j] = residual[j] / totals[j];
    factors?.forEach((factor, at) => {
      const { a, b } = layout.pairs[at];
      const split = layout.effects[a].count;
      const both = new Float64Array(split + layout.effects[b].count);
      both.set(layout.part(residual, a));
      addScaled(both.subarray(split), layout.part(residual, b), -1);
      factor.solve(both);
      addScaled(layout.part(out, a), both, 1);
      addScaled(layout.part(out, b), both.subarray(split), -1);
    });
    return out;
  }

  private iterate(x: Float64Array, residual: Float64Array, goal: number, most: number): boolean {
    let direction: Float64Array = new Float64Array(x.length);
    for (let iteration = 0, last = 1; this.measure(residual) > goal; iteration++) {
      if (iteration === most) return false;
      const next = this.precondition(residual);
      const gain = dot(residual, next);
      addScaled(next, direction, gain / last);
      [direction, last] = [next, gain];
      const change = this.imbalance(direction);
      const step = -gain / dot(direction, change);
      addScaled(x, direction, step);
      addScaled(residual, change, step);
    }
    return true;
  }
}
