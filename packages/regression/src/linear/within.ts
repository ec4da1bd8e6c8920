import { addScaled, blockedCrossProduct, type Grouping } from "@adm/core/numeric";
import type { EffectLayout } from "../effects/effect-layout";
import { EffectSystem } from "../effects/effect-system";
import { laneOf, LANES } from "../effects/lanes";
import { addColumns, type Effect, type Four, readRows, scaleRows, sumByLevel } from "./quartet";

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
interface Quartet {
  readonly first: number;
  readonly columns: Four;
  readonly centers: Float64Array;
  readonly solution: Float64Array;
  readonly effects: readonly Effect[];
}

function subtractEffect(out: Float64Array, effect: Float64Array, codes: Int32Array): void {
  for (let i = 0; i < out.length; i++) out[i] -= effect[codes[i]];
}

/**
 * Columns less their centers and less what the fixed effects explain of them. Only the effects are
 * stored; the columns are made again a block at a time, which costs less than a copy of the data.
 */
export class WithinColumns {
  /** With fixed effects, each centered column's weighted sum of squares before they are taken out. */
  readonly squares: number[] = [];
  readonly rowCount: number;
  private readonly quartets: Quartet[] = [];
  private readonly spare = new Float64Array(BLOCK);
  private readonly zeros = new Float64Array(LANES);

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
      const [squares] = layout.effects.map(({ codes }, f) =>
        sumByLevel(four, middles, codes, weights, layout.part(sums, f)),
      );
      this.squares.push(...(squares ?? []));
      const solution = system.solve(sums, squares);
      const effects = layout.effects.map(({ codes }, f) => ({
        codes,
        values: layout.part(solution, f),
      }));
      this.quartets.push({ first, columns: four, centers: middles, solution, effects });
    }
  }

  private readFour(
    { columns, centers, effects }: Quartet,
    from: number,
    length: number,
    out: Four,
  ): void {
    readRows(columns, centers, effects[0], effects[1], from, length, out);
    for (let f = 2; f < effects.length; f += 2) {
      const [first, second] = effects
        .slice(f, f + 2)
        .map(({ codes, values }) => ({ codes: codes.subarray(from), values }));
      readRows(out, this.zeros, first, second, 0, length, out);
    }
  }

  /** Writes a stretch of up to 512 rows, each times its factor if there are any, to `block[column]`. */
  read(
    from: number,
    length: number,
    block: readonly (Float64Array | undefined)[],
    factors?: Float64Array,
  ): void {
    const { spare } = this;
    for (const quartet of this.quartets) {
      const j = quartet.first;
      const out = [
        block[j] ?? spare,
        block[j + 1] ?? spare,
        block[j + 2] ?? spare,
        block[j + 3] ?? spare,
      ];
      this.readFour(quartet, from, length, out);
      if (factors) scaleRows(out, factors);
    }
  }

  private rootWeights(from: number, length: number, out: Float64Array): Float64Array | undefined {
    const { weights } = this;
    if (!weights) return undefined;
    for (let i = 0; i < length; i++) out[i] = Math.sqrt(weights[from + i]);
    return out.subarray(0, length);
  }

  /** A copy of the columns, each row times the root of its weight. */
  weighted(): Float64Array[] {
    const { rowCount } = this;
    const copies = this.columns.map(() => new Float64Array(rowCount));
    const roots = new Float64Array(BLOCK);
    for (let from = 0; from < rowCount; from += BLOCK) {
      const length = Math.min(BLOCK, rowCount - from);
      this.read(
        from,
        length,
        copies.map((copy) => copy.subarray(from)),
        this.rootWeights(from, length, roots),
      );
    }
    return copies;
  }

  crossProduct(): Float64Array {
    const roots = new Float64Array(BLOCK);
    return blockedCrossProduct(this.columns.length, this.rowCount, (block, from, length) =>
      this.read(from, length, block, this.rootWeights(from, length, roots)),
    );
  }

  /** For each column, the sum in each group of its rows times their factors. */
  groupSums({ codes, count }: Grouping, factors: Float64Array): Float64Array[] {
    const block = Array.from({ length: LANES }, () => new Float64Array(BLOCK));
    return this.quartets.flatMap((quartet) => {
      const sums = new Float64Array(count * LANES);
      if (quartet.effects.length === 0)
        sumByLevel(quartet.columns, quartet.centers, codes, factors, sums);
      for (let from = 0; quartet.effects.length > 0 && from < codes.length; from += BLOCK) {
        const own = codes.subarray(from, from + BLOCK);
        this.readFour(quartet, from, own.length, block);
        sumByLevel(block, this.zeros, own, factors.subarray(from), sums);
      }
      return block.map((_, lane) => laneOf(sums, lane));
    });
  }

  /** The effects that explain the combination `Σ coefficients[j] × column j`. */
  effectsOf(coefficients: Float64Array): Float64Array {
    const effects = new Float64Array(this.layout.size);
    coefficients.forEach((coefficient, j) =>
      addScaled(
        effects,
        laneOf(this.quartets[Math.floor(j / LANES)].solution, j % LANES),
        coefficient,
      ),
    );
    return effects;
  }

  /** Adds `Σ coefficients[j] × centered column j`, less `effects`, to `out`. */
  combine(coefficients: Float64Array, effects: Float64Array, out: Float64Array): Float64Array {
    const { layout } = this;
    for (const { first, columns, centers } of this.quartets) {
      const own = this.zeros.map((_, lane) => coefficients[first + lane] ?? 0);
      if (own.some(Boolean)) addColumns(columns, centers, own, out);
    }
    layout.effects.forEach(({ codes }, f) => subtractEffect(out, layout.part(effects, f), codes));
    return out;
  }
}
