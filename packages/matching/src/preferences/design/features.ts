// A utility is linear in an option's features z, with coefficients γ that depend on the person:
// `distance + distance:female` has one feature, and women have their own coefficient on it. The
// features are thus few, and one pass over the options serves everyone who sees the same ones.
import { SparseVector } from "@adm/core/numeric";

/** A run of features of which each option has at most one that is not 0. */
export interface Block {
  /** The position of its first feature. */
  readonly offset: number;
  readonly width: number;
  /** Which of its features each option has, or −1 for none. Absent if there is only one. */
  readonly codes?: Int32Array;
  readonly values: Float64Array;
  /** Whether its values depend on the person. */
  readonly moves: boolean;
}

/** The features of every option. */
export interface Features {
  readonly blocks: readonly Block[];
  readonly featureCount: number;
  readonly optionCount: number;
}

/** A weighted sum of options' features. */
export class FeatureSum extends SparseVector {
  addVector({ values, used, count }: FeatureSum, scale: number): void {
    for (let k = 0; k < count; k++) this.add(used[k], scale * values[used[k]]);
  }

  /** Adds one option's features, times `scale`. */
  addOption(blocks: readonly Block[], option: number, scale: number): void {
    for (let b = 0; b < blocks.length; b++) {
      const { offset, codes, values } = blocks[b];
      const code = codes ? codes[option] : 0;
      if (code >= 0) this.add(offset + code, scale * values[option]);
    }
  }

  /** Adds the features of several options, each times its own weight. */
  addOptions(blocks: readonly Block[], options: Int32Array, weights: Float64Array): void {
    for (const { offset, codes, values } of blocks) {
      if (codes) {
        for (let k = 0; k < options.length; k++) {
          const j = options[k];
          if (codes[j] >= 0) this.add(offset + codes[j], weights[j] * values[j]);
        }
      } else {
        let total = 0;
        for (let k = 0; k < options.length; k++) total += weights[options[k]] * values[options[k]];
        this.add(offset, total);
      }
    }
  }
}

/** Writes `z′γ` for each of these options, at the option's own position in `out`. */
export function writeUtilities(
  blocks: readonly Block[],
  gamma: Float64Array,
  options: Int32Array,
  out: Float64Array,
): void {
  for (let k = 0; k < options.length; k++) out[options[k]] = 0;
  for (const { offset, codes, values } of blocks) {
    if (codes) {
      for (let k = 0; k < options.length; k++) {
        const j = options[k];
        if (codes[j] >= 0) out[j] += gamma[offset + codes[j]] * values[j];
      }
    } else {
      const slope = gamma[offset];
      for (let k = 0; k < options.length; k++) out[options[k]] += slope * values[options[k]];
    }
  }
}
