import {
  addScaled,
  blockedCrossProduct,
  crossProduct,
  type Grouping,
  groupSums,
} from "@adm/core/numeric";
import type { EffectLayout } from "../fixed-effects/effect-layout";
import { EffectSystem } from "../fixed-effects/effect-system";
import { laneOf, LANES, scaleLevels } from "../fixed-effects/lanes";
import {
  addColumns,
  type Effect,
  type Four,
  readRows,
  subtractByLevel,
  sumByLevel,
} from "./four-columns";

const SAMPLED_ROWS = 512;
const BLOCK = 512;

/** A value near a column's mean. Any center gives the same fit; one near the mean keeps its digits. */
export function roughCenter(column: Float64Array): number {
  const stride = Math.ceil(column.length / SAMPLED_ROWS);
  let sum = 0;
  for (let i = 0; i < column.length; i += stride) sum += column[i] - column[0];
  return column[0] + sum / Math.ceil(column.length / stride);
}

/** Four columns from `first` on, and the effects that explain them. The last column pads the last four. */
interface ColumnBatch {
  readonly first: number;
  readonly columns: Four;
  readonly centers: Float64Array;
  readonly solution: Float64Array;
  readonly effects: readonly Effect[];
}

export function subtractEffect(out: Float64Array, effect: Float64Array, codes: Int32Array): void {
  for (let i = 0; i < out.length; i++) out[i] -= effect[codes[i]];
}

/** What least squares asks of its columns, which are less their centers and what the fixed effects explain. */
export interface Columns {
  readonly rowCount: number;
  /** One for each column. */
  readonly centers: readonly number[];
  /** With fixed effects, each centered column's weighted sum of squares before they are taken out. */
  readonly squares: ArrayLike<number>;
  readonly layout: EffectLayout;
  readonly weights?: Float64Array;
  /** The weighted cross-product. */
  crossProduct(): Float64Array;
  /** The effects that explain the combination `Σ coefficients[j] × column j`. */
  effectsOf(coefficients: Float64Array): Float64Array;
  /** Adds `Σ coefficients[j] × centered column j`, less `effects`, to `out`. */
  combine(coefficients: Float64Array, effects: Float64Array, out: Float64Array): Float64Array;
  /**
   * The cross-product of the scores of the columns `kept`: their rows times the weighted residuals, summed
   * within any clusters. `rotate` mixes the columns of scores first.
   */
  meat(
    kept: readonly number[],
    residuals: Float64Array,
    cluster?: Grouping,
    rotate?: (scores: readonly Float64Array[]) => void,
  ): Float64Array;
}

/**
 * Columns less their centers and less what the fixed effects explain of them. Only the effects are
 * stored; the columns are made again a block at a time, which costs less than a copy of the data.
 */
export class WithinColumns implements Columns {
  readonly squares: number[] = [];
  readonly rowCount: number;
  private readonly batches: ColumnBatch[] = [];
  private readonly spare = new Float64Array(BLOCK);
  private readonly roots = new Float64Array(BLOCK).fill(1);

  constructor(
    readonly columns: readonly Float64Array[],
    readonly centers: readonly number[],
    readonly layout: EffectLayout,
    readonly weights?: Float64Array,
  ) {
    this.rowCount = columns[0].length;
    const system = new EffectSystem(layout, weights);
    for (let first = 0; first < columns.length; first += LANES) {
      const members = [0, 1, 2, 3].map((lane) => Math.min(first + lane, columns.length - 1));
      const four = members.map((j) => columns[j]);
      const middles = Float64Array.from(members, (j) => centers[j]);
      const sums = new Float64Array(layout.size * LANES);
      const byEffect = this.split(sums);
      let squares: Float64Array = new Float64Array(0);
      for (let f = 0; f < byEffect.length; f += 2)
        squares = sumByLevel(four, middles, weights, byEffect[f], byEffect[f + 1]);
      this.squares.push(...squares);
      const solution = system.solve(sums, squares);
      this.batches.push({
        first,
        columns: four,
        centers: middles,
        solution,
        effects: this.split(solution),
      });
    }
  }

  private split(vector: Float64Array): Effect[] {
    return this.layout.effects.map(({ codes }, f) => ({
      codes,
      values: this.layout.part(vector, f),
    }));
  }

  /** Writes up to 512 rows from `from` on, one for each of `factors` and times it, to `block[column]`. */
  private read(
    from: number,
    factors: Float64Array,
    block: readonly (Float64Array | undefined)[],
  ): void {
    const { spare } = this;
    for (const { first: j, columns, centers, effects } of this.batches) {
      if (j >= block.length) return;
      const out = [
        block[j] ?? spare,
        block[j + 1] ?? spare,
        block[j + 2] ?? spare,
        block[j + 3] ?? spare,
      ];
      readRows(columns, centers, effects, from, factors, out);
    }
  }

  private rootWeights(from: number, length: number): Float64Array {
    const { weights, roots } = this;
    if (weights) for (let i = 0; i < length; i++) roots[i] = Math.sqrt(weights[from + i]);
    return roots.subarray(0, length);
  }

  /** A copy of the columns, each row times the root of its weight. */
  weighted(): Float64Array[] {
    const { rowCount } = this;
    const copies = this.columns.map(() => new Float64Array(rowCount));
    for (let from = 0; from < rowCount; from += BLOCK) {
      const roots = this.rootWeights(from, Math.min(BLOCK, rowCount - from));
      this.read(
        from,
        roots,
        copies.map((copy) => copy.subarray(from)),
      );
    }
    return copies;
  }

  crossProduct(): Float64Array {
    return blockedCrossProduct(this.columns.length, this.rowCount, (block, from, length) =>
      this.read(from, this.rootWeights(from, length), block),
    );
  }

  meat(
    kept: readonly number[],
    residuals: Float64Array,
    cluster?: Grouping,
    rotate?: (scores: readonly Float64Array[]) => void,
  ): Float64Array {
    if (cluster) {
      const sums = this.clusterScores(cluster, residuals, (kept.at(-1) ?? -1) + 1);
      const scores = kept.map((j) => sums[j]);
      rotate?.(scores);
      return crossProduct(scores);
    }
    const byColumn: Float64Array[] = [];
    return blockedCrossProduct(kept.length, residuals.length, (block, from, length) => {
      for (let at = 0; at < kept.length; at++) byColumn[kept[at]] = block[at];
      this.read(from, residuals.subarray(from, from + length), byColumn);
      rotate?.(block);
    });
  }

  /** For at least the first `width` columns, the sum in each cluster of its rows times their weighted residuals. */
  private clusterScores(cluster: Grouping, residuals: Float64Array, width: number): Float64Array[] {
    const { codes, count } = cluster;
    const absorbed = this.layout.effects.some((effect) => effect.codes === codes);
    const totals = absorbed ? groupSums(residuals, cluster) : residuals;
    return this.batches
      .slice(0, Math.ceil(width / LANES))
      .flatMap(({ columns, centers, effects }) => {
        const sums = { codes, values: new Float64Array(count * LANES) };
        sumByLevel(columns, centers, residuals, sums);
        for (const effect of effects) {
          // The cluster's own effect is one number for all its rows.
          if (effect.codes !== codes) subtractByLevel(effect, residuals, sums);
          else
            addScaled(sums.values, scaleLevels(effect.values, totals, effect.values.slice()), -1);
        }
        return columns.map((_, lane) => laneOf(sums.values, lane));
      });
  }

  effectsOf(coefficients: Float64Array): Float64Array {
    const effects = new Float64Array(this.layout.size);
    coefficients.forEach((coefficient, j) =>
      addScaled(
        effects,
        laneOf(this.batches[Math.floor(j / LANES)].solution, j % LANES),
        coefficient,
      ),
    );
    return effects;
  }

  combine(coefficients: Float64Array, effects: Float64Array, out: Float64Array): Float64Array {
    const { layout } = this;
    for (const { first, columns, centers } of this.batches) {
      const own = centers.map((_, lane) => coefficients[first + lane] ?? 0);
      if (own.some(Boolean)) addColumns(columns, centers, own, out);
    }
    layout.effects.forEach(({ codes }, f) => subtractEffect(out, layout.part(effects, f), codes));
    return out;
  }
}
