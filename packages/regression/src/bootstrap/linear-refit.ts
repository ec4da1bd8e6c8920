// Least squares with at most one fixed effect, refitted from sums. A cell is the rows that share a
// cluster and a level. With m_c the times that cluster c is drawn, the cross-product about the
// levels' means is
//   Σ_c m_c W_c + Σ_cells m_c w_cell (z̄_cell − z̄_level)(z̄_cell − z̄_level)′,
// where z is a row's terms and outcome, and W_c the cluster's cross-product about its cells' means.
// The second sum has terms only for levels that span clusters.
import type { Table } from "@adm/core";
import { crossLevels, groupRows } from "@adm/core/authoring";
import { denseColumns, type Design, encodeRows, INTERCEPT, POOLED } from "@adm/core/formula";
import {
  addScaled,
  blockedCrossProduct,
  cholesky,
  combineColumns,
  crossProduct,
  dot,
  type Grouping,
  groupSums,
  solveCholesky,
  sum,
} from "@adm/core/numeric";

/** Normal equations lose too many digits where a term is this nearly collinear. */
const LEAST_SHARE = 1e-7;

/** The slopes, and the effect of each level; NaN for a level that the draw leaves without one. */
export interface LinearDraw {
  readonly slopes: Float64Array;
  readonly effects: Float64Array;
  readonly levelWeights: Float64Array;
}

function asLabels({ codes, count }: Grouping): {
  kind: "text";
  codes: Int32Array;
  labels: string[];
} {
  return { kind: "text", codes, labels: new Array<string>(count) };
}

export class LinearRefit {
  /** The names of the slopes. */
  readonly terms: readonly string[];
  private readonly kept: readonly number[];
  private readonly levelCount: number;
  private readonly cell: {
    cluster: Int32Array;
    level: Int32Array;
    weight: Float64Array;
    rows: Float64Array;
  };
  private readonly cellMeans: Float64Array[];
  /** The cells of levels that span clusters. */
  private readonly spanning: Int32Array;
  private readonly within: { cluster: number; gram: Float64Array }[] = [];
  /** The diagonal of the cross-product when each cluster is drawn once. */
  private scale?: Float64Array;

  /** `clusters` gives the cluster of each of the design's rows. */
  constructor(
    private readonly design: Design,
    collinear: readonly string[],
    clusters: Grouping,
    private readonly fewestRows: number,
  ) {
    const { y, effects, rowCount } = design;
    const ones = new Float64Array(rowCount).fill(1);
    const { weights = ones } = design;
    const skipped = new Set([INTERCEPT, ...collinear]);
    this.kept = [...design.terms.keys()].filter((j) => !skipped.has(design.terms[j]));
    this.terms = this.kept.map((j) => design.terms[j]);
    const all = denseColumns(design);
    const columns = [...this.kept.map((j) => all[j]), y];
    this.levelCount = effects[0]?.levels.length ?? 1;
    const levels = { codes: effects[0]?.codes ?? new Int32Array(rowCount), count: this.levelCount };
    const { codes, firstRows } = crossLevels([asLabels(clusters), asLabels(levels)], rowCount);
    const cells = { codes, count: firstRows.length };
    const level = firstRows.map((row) => levels.codes[row]);
    const weight = groupSums(weights, cells);
    this.cell = {
      cluster: firstRows.map((row) => clusters.codes[row]),
      level,
      weight,
      rows: groupSums(ones, cells),
    };
    this.cellMeans = columns.map((column) =>
      groupSums(column, cells, weights).map((total, k) => total / weight[k]),
    );
    const { start } = groupRows(level, this.levelCount);
    this.spanning = level.map((_, k) => k).filter((k) => start[level[k] + 1] - start[level[k]] > 1);
    const deviations = columns.map((column, j) =>
      column.map((value, row) => value - this.cellMeans[j][codes[row]]),
    );
    const members = groupRows(clusters.codes, clusters.count);
    for (let cluster = 0; cluster < clusters.count; cluster++) {
      if (members.start[cluster + 1] - members.start[cluster] < 2) continue;
      const rows = members.rows.subarray(members.start[cluster], members.start[cluster + 1]);
      this.within.push({ cluster, gram: crossProduct(deviations, { weights, rows }) });
    }
    this.fit(new Float64Array(clusters.count).fill(1));
  }

  /** The fit when cluster c is drawn `counts[c]` times; undefined if that leaves a term ill determined. */
  fit(counts: Float64Array): LinearDraw | undefined {
    const { cell, cellMeans } = this;
    const drawn = new Float64Array(cell.weight.length);
    const levelWeights = new Float64Array(this.levelCount);
    const levelRows = new Float64Array(this.levelCount);
    for (let k = 0; k < drawn.length; k++) {
      drawn[k] = counts[cell.cluster[k]] * cell.weight[k];
      levelWeights[cell.level[k]] += drawn[k];
      if (drawn[k] > 0) levelRows[cell.level[k]] += cell.rows[k];
    }
    const levelMeans = cellMeans.map((means) => {
      const totals = groupSums(means, { codes: cell.level, count: this.levelCount }, drawn);
      for (let level = 0; level < totals.length; level++) totals[level] /= levelWeights[level];
      return totals;
    });
    const gram = this.between(drawn, levelMeans);
    for (const { cluster, gram: own } of this.within)
      if (counts[cluster] > 0) addScaled(gram, own, counts[cluster]);
    const slopes = this.solve(gram);
    if (!slopes) return undefined;
    const outcome = levelMeans.pop() as Float64Array;
    const effects = combineColumns(
      levelMeans,
      slopes.map((slope) => -slope),
      outcome,
    );
    for (let level = 0; level < effects.length; level++)
      if (levelRows[level] < this.fewestRows) [effects[level], levelWeights[level]] = [NaN, 0];
    return sum(levelWeights) > 0 ? { slopes, effects, levelWeights } : undefined;
  }

  /** A function that predicts some rows, none with a missing input, as `ols` would after each draw. */
  predictor(table: Table): (draw: LinearDraw) => Float64Array {
    const encoded = encodeRows(this.design.encoding, table);
    const all = denseColumns(encoded);
    const columns = this.kept.map((j) => all[j]);
    const codes = encoded.effects[0]?.codes ?? new Int32Array(table.rowCount);
    const pooled = encoded.effects[0]?.levels.indexOf(POOLED) ?? -1;
    return ({ slopes, effects, levelWeights }) => {
      const average =
        dot(
          effects.map((effect) => effect || 0),
          levelWeights,
        ) / sum(levelWeights);
      const standIn = levelWeights[pooled] > 0 ? effects[pooled] : average;
      const out = new Float64Array(codes.length);
      for (let row = 0; row < out.length; row++)
        out[row] = codes[row] >= 0 && levelWeights[codes[row]] > 0 ? effects[codes[row]] : standIn;
      return combineColumns(columns, slopes, out);
    };
  }

  private between(drawn: Float64Array, levelMeans: readonly Float64Array[]): Float64Array {
    const { cellMeans } = this;
    const { level } = this.cell;
    const cells = this.spanning.filter((k) => drawn[k] > 0);
    const roots = new Float64Array(cells.length);
    for (let i = 0; i < cells.length; i++) roots[i] = Math.sqrt(drawn[cells[i]]);
    return blockedCrossProduct(cellMeans.length, cells.length, (block, from, length) => {
      for (let j = 0; j < cellMeans.length; j++) {
        const [out, own, common] = [block[j], cellMeans[j], levelMeans[j]];
        for (let i = 0; i < length; i++) {
          const k = cells[from + i];
          out[i] = roots[from + i] * (own[k] - common[level[k]]);
        }
      }
    });
  }

  private solve(gram: Float64Array): Float64Array | undefined {
    const p = this.terms.length;
    const square = new Float64Array(p * p);
    for (let j = 0; j < p; j++) square.set(gram.subarray(j * (p + 1), j * (p + 1) + p), j * p);
    const scale = (this.scale ??= Float64Array.from(this.terms, (_, j) => square[j * p + j]));
    const factor = cholesky(square, p);
    if (scale.some((whole, j) => !(factor.lower[j * p + j] ** 2 > LEAST_SHARE * whole)))
      return undefined;
    return solveCholesky(factor, gram.subarray(p * (p + 1)));
  }
}
