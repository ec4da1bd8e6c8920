// Of all the columns of one factor, a row has at most one that is not 0. So a row's products cost
// the square of its terms, and not of its columns, and no column need be stored.
import { groupRows, type RowGroups } from "@adm/core/authoring";
import { type Block, linearPredictor, type EncodedRows } from "@adm/core/formula";
import { type Grouping, groupSums, SparseVector, submatrix } from "@adm/core/numeric";
import type { EffectLayout } from "../fixed-effects/effect-layout";
import { groupWeights } from "../fixed-effects/links";
import { type Columns, subtractEffect } from "./within";

/** Adds each product of two of a vector's entries to one of its two places in a square matrix. */
function addSquare({ values, used, count }: SparseVector, matrix: Float64Array): void {
  for (let a = 0; a < count; a++) {
    const row = used[a] * values.length;
    const value = values[used[a]];
    for (let b = 0; b <= a; b++) matrix[row + used[b]] += value * values[used[b]];
  }
}

/** For each level of a fixed effect, the columns' weighted means that are not 0: those from `start[level]` on. */
interface LevelMeans {
  readonly start: Int32Array;
  readonly columns: Int32Array;
  readonly values: Float64Array;
}

/** Blocks of columns, less their centers and the means of at most one fixed effect. The last block is the outcome. */
export class SparseColumns implements Columns {
  readonly rowCount: number;
  readonly squares: Float64Array;
  /** The multiplications that the fixed effect adds to a cross-product. */
  readonly work: number = 0;
  private readonly blocks: readonly Block[];
  private readonly effect?: Grouping;
  private readonly means?: LevelMeans;
  private readonly sum: SparseVector;

  /** The blocks of `rows` are centered already. */
  constructor(
    private readonly rows: EncodedRows,
    readonly centers: readonly number[],
    readonly layout: EffectLayout,
    readonly weights?: Float64Array,
  ) {
    this.rowCount = rows.rowCount;
    this.blocks = rows.blocks;
    this.sum = new SparseVector(centers.length);
    [this.effect] = layout.effects;
    this.squares = new Float64Array(this.effect ? centers.length : 0);
    if (!this.effect) return;
    const members = groupRows(this.effect.codes, this.effect.count);
    const { start, ...means } = this.levelMeans(members, groupWeights(this.effect, weights));
    this.means = { start, ...means };
    for (let level = 0; level < this.effect.count; level++) {
      const size = members.start[level + 1] - members.start[level];
      this.work += (size * (start[level + 1] - start[level]) ** 2) / 2;
    }
    for (const { first, codes, values } of this.blocks) {
      for (let row = 0; row < this.rowCount; row++) {
        const code = codes ? codes[row] : 0;
        if (code >= 0)
          this.squares[first + code] +=
            (weights ? weights[row] : 1) * (values ? values[row] ** 2 : 1);
      }
    }
  }

  crossProduct(): Float64Array {
    return this.sumOfSquares(this.weights?.map(Math.sqrt));
  }

  meat(kept: readonly number[], residuals: Float64Array, cluster?: Grouping): Float64Array {
    return submatrix(this.sumOfSquares(residuals, cluster), this.centers.length, kept);
  }

  effectsOf(coefficients: Float64Array): Float64Array {
    const { effect, weights } = this;
    if (!effect) return new Float64Array(0);
    const totals = groupWeights(effect, weights);
    return groupSums(this.combined(coefficients), effect, weights).map(
      (sum, level) => sum / totals[level],
    );
  }

  combine(coefficients: Float64Array, effects: Float64Array, out: Float64Array): Float64Array {
    const combined = this.combined(coefficients);
    for (let row = 0; row < out.length; row++) out[row] += combined[row];
    if (this.effect) subtractEffect(out, effects, this.effect.codes);
    return out;
  }

  private combined(coefficients: Float64Array): Float64Array {
    const all = new Float64Array(this.centers.length);
    all.set(coefficients);
    return linearPredictor(this.rows, all);
  }

  private addRow(row: number, factor: number): void {
    const { blocks, sum } = this;
    for (let b = 0; b < blocks.length; b++) {
      const { first, codes, values } = blocks[b];
      const code = codes ? codes[row] : 0;
      if (code >= 0) sum.add(first + code, values ? factor * values[row] : factor);
    }
  }

  private subtractMeans(
    { start, columns, values }: LevelMeans,
    level: number,
    factor: number,
  ): void {
    for (let at = start[level]; at < start[level + 1]; at++)
      this.sum.add(columns[at], -factor * values[at]);
  }

  private levelMeans(members: RowGroups, totals: Float64Array): LevelMeans {
    const { sum, weights } = this;
    const start = new Int32Array(totals.length + 1);
    const [columns, values]: number[][] = [[], []];
    totals.forEach((total, level) => {
      for (const row of members.rows.subarray(members.start[level], members.start[level + 1]))
        this.addRow(row, weights ? weights[row] : 1);
      for (const column of sum.used.subarray(0, sum.count)) {
        columns.push(column);
        values.push(sum.values[column] / total);
      }
      start[level + 1] = columns.length;
      sum.clear();
    });
    return { start, columns: Int32Array.from(columns), values: Float64Array.from(values) };
  }

  /** `Σ ss′`, where s is a row times its factor, or the sum of those in one group. */
  private sumOfSquares(factors: Float64Array | undefined, grouping?: Grouping): Float64Array {
    const { sum, means, effect } = this;
    const size = this.centers.length;
    const out = new Float64Array(size * size);
    const groups = grouping && groupRows(grouping.codes, grouping.count);
    for (let group = 0, at = 0; at < this.rowCount; group++) {
      for (const end = groups ? groups.start[group + 1] : at + 1; at < end; at++) {
        const row = groups ? groups.rows[at] : at;
        const factor = factors ? factors[row] : 1;
        this.addRow(row, factor);
        if (means && effect) this.subtractMeans(means, effect.codes[row], factor);
      }
      addSquare(sum, out);
      sum.clear();
    }
    for (let j = 0; j < size; j++) {
      for (let k = 0; k < j; k++) {
        out[j * size + k] += out[k * size + j];
        out[k * size + j] = out[j * size + k];
      }
    }
    return out;
  }
}
