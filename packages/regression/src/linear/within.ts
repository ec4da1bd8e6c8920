import { addScaled, blockedCrossProduct, type Grouping } from "@adm/core/numeric";
import { type EffectLayout, EffectSystem } from "../effects/effect-system";

const SAMPLED_ROWS = 512;

/** A value near a column's mean. Any center gives the same fit; one near the mean keeps its digits. */
export function roughCenter(column: Float64Array): number {
  const stride = Math.ceil(column.length / SAMPLED_ROWS);
  let sum = 0;
  for (let i = 0; i < column.length; i += stride) sum += column[i] - column[0];
  return column[0] + sum / Math.ceil(column.length / stride);
}

/** Adds a centered column's weighted sum in each level to `sums`, and returns its sum of squares. */
function sumByLevel(
  column: Float64Array,
  center: number,
  { codes }: Grouping,
  weights: Float64Array | undefined,
  sums: Float64Array,
): number {
  let squares = 0;
  for (let i = 0; i < codes.length; i++) {
    const value = column[i] - center;
    const weighted = weights ? weights[i] * value : value;
    sums[codes[i]] += weighted;
    squares += weighted * value;
  }
  return squares;
}

/** Subtracts each row's effect from a stretch of rows that starts at `from`. */
function subtractEffect(
  out: Float64Array,
  effect: Float64Array,
  codes: Int32Array,
  from: number,
  length: number,
): void {
  for (let i = 0; i < length; i++) out[i] -= effect[codes[from + i]];
}

/**
 * Columns less their centers and less what the fixed effects explain of them. Only the effects are
 * stored; the columns are made again a block at a time, which costs less than a copy of the data.
 */
export class WithinColumns {
  /** For each column, the effects that explain it, laid out by `layout`. */
  readonly solutions: Float64Array[] = [];
  /** With fixed effects, each centered column's weighted sum of squares before they are taken out. */
  readonly squares: number[] = [];
  readonly rowCount: number;
  private readonly parts: Float64Array[][] = [];

  constructor(
    readonly columns: readonly Float64Array[],
    readonly centers: readonly number[],
    readonly layout: EffectLayout,
    readonly weights?: Float64Array,
  ) {
    this.rowCount = columns[0].length;
    if (layout.size === 0) return;
    const system = new EffectSystem(layout, weights);
    columns.forEach((column, j) => {
      const sums = new Float64Array(layout.size);
      layout.effects.forEach((effect, f) => {
        this.squares[j] = sumByLevel(column, centers[j], effect, weights, layout.part(sums, f));
      });
      this.solutions[j] = system.solve(sums, this.squares[j]);
      this.parts[j] = layout.effects.map((_, f) => layout.part(this.solutions[j], f));
    });
  }

  /** Writes `length` rows of column `j`, from row `from` on, to the start of `out`. */
  read(j: number, from: number, length: number, out: Float64Array): Float64Array {
    const { effects } = this.layout;
    const column = this.columns[j];
    const center = this.centers[j];
    if (effects.length === 0) {
      for (let i = 0; i < length; i++) out[i] = column[from + i] - center;
      return out;
    }
    const [first] = this.parts[j];
    const { codes } = effects[0];
    for (let i = 0; i < length; i++) out[i] = column[from + i] - center - first[codes[from + i]];
    for (let f = 1; f < effects.length; f++)
      subtractEffect(out, this.parts[j][f], effects[f].codes, from, length);
    return out;
  }

  /** A copy of column `j`, each row times the root of its weight. */
  weighted(j: number): Float64Array {
    const { rowCount, weights } = this;
    const out = this.read(j, 0, rowCount, new Float64Array(rowCount));
    for (let i = 0; weights && i < rowCount; i++) out[i] *= Math.sqrt(weights[i]);
    return out;
  }

  crossProduct(): Float64Array {
    const { columns, weights } = this;
    let roots: Float64Array | undefined;
    return blockedCrossProduct(columns.length, this.rowCount, (block, from, length) => {
      for (let j = 0; j < columns.length; j++) this.read(j, from, length, block[j]);
      if (!weights) return;
      const own = (roots ??= new Float64Array(length));
      for (let i = 0; i < length; i++) own[i] = Math.sqrt(weights[from + i]);
      for (let j = 0; j < columns.length; j++) scaleRows(block[j], own, 0, length);
    });
  }

  /** The effects that explain the combination `Σ coefficients[j] × column j`. */
  effectsOf(coefficients: Float64Array): Float64Array {
    const effects = new Float64Array(this.layout.size);
    this.solutions.forEach((solution, j) => addScaled(effects, solution, coefficients[j]));
    return effects;
  }

  /** Adds `Σ coefficients[j] × centered column j`, less `effects`, to `out`. */
  combine(coefficients: Float64Array, effects: Float64Array, out: Float64Array): Float64Array {
    const used = [...coefficients.keys()].filter((j) => coefficients[j] !== 0);
    for (let at = 0; at < used.length; at += 3) {
      const [j, k = j, m = j] = used.slice(at, at + 3);
      const [a, b, c] = [j, k, m].map((each) => this.columns[each]);
      const [aCenter, bCenter, cCenter] = [j, k, m].map((each) => this.centers[each]);
      const p = coefficients[j];
      const q = k === j ? 0 : coefficients[k];
      const r = m === j ? 0 : coefficients[m];
      addThree(out, a, b, c, Float64Array.of(p, q, r, aCenter, bCenter, cCenter));
    }
    const { layout } = this;
    layout.effects.forEach(({ codes }, f) =>
      subtractEffect(out, layout.part(effects, f), codes, 0, out.length),
    );
    return out;
  }
}

/** `constants` holds the three columns' coefficients, and then their centers. */
function addThree(
  out: Float64Array,
  a: Float64Array,
  b: Float64Array,
  c: Float64Array,
  constants: Float64Array,
): void {
  // prettier-ignore
  const p = constants[0], q = constants[1], r = constants[2], x = constants[3], y = constants[4], z = constants[5];
  for (let i = 0; i < out.length; i++) out[i] += p * (a[i] - x) + q * (b[i] - y) + r * (c[i] - z);
}

/** Multiplies the start of `out` by a stretch of `factors`. */
export function scaleRows(
  out: Float64Array,
  factors: Float64Array,
  from: number,
  length: number,
): void {
  for (let i = 0; i < length; i++) out[i] *= factors[from + i];
}
