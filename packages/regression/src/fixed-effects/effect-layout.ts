import type { Grouping } from "@adm/core/numeric";
import { components, groupWeights, Links } from "./links";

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
  /** Set once the effects have proved thinly connected, so that later solves factor them at once. */
  thin = false;
  private readonly offsets = [0];

  constructor(private readonly given: readonly Grouping[]) {
    this.effects = given.toSorted((a, b) => b.count - a.count);
    this.effects.forEach((effect, b) => {
      this.offsets.push(this.offsets[b] + effect.count);
      for (let a = 0; a < b; a++)
        this.pairs.push({ a, b, links: new Links(this.effects[a], effect) });
    });
    this.size = this.offsets[given.length];
  }

  /** The part of a vector that belongs to one effect. */
  part(vector: Float64Array, effect: number): Float64Array {
    const lanes = vector.length / this.size;
    return vector.subarray(lanes * this.offsets[effect], lanes * this.offsets[effect + 1]);
  }

  /**
   * Splits a solution by effect, in the given order, and settles what the data leave open. Within
   * each connected set the finer effect averages 0, so a new school gets its district's effect;
   * then the first effect takes the constant, and the others average 0. `shares` weighs the levels.
   */
  normalize(
    solution: Float64Array,
    constant: number,
    shares: readonly Float64Array[],
  ): Float64Array[] {
    const parts = this.effects.map((_, f) => this.part(solution, f).slice());
    const totals = this.effects.map((effect) => shares[this.given.indexOf(effect)]);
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
