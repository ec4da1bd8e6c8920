// Least squares with at most one fixed effect, refitted from sums. A cell is the rows that share a
// cluster and a level. With m_c the times that cluster c is drawn, the cross-product about the
// levels' means is
//   Σ_c m_c W_c + Σ_cells m_c w_cell (z̄_cell − z̄_level)(z̄_cell − z̄_level)′,
// where z is a row's terms and outcome, and W_c the cluster's cross-product about its cells' means.
// The second sum has terms only for levels that span clusters.
import type { Column, Table } from "@adm/core";
import { crossLevels, gather, groupRows } from "@adm/core/authoring";
import { denseColumns, type Design, encodeRows, INTERCEPT, POOLED } from "@adm/core/formula";
import {
  blockedCrossProduct,
  cholesky,
  combineColumns,
  crossProduct,
  type Grouping,
  groupSums,
  mean,
  solveCholesky,
  sum,
} from "@adm/core/numeric";
import { inputMatrix } from "../trees/tree";

/** Normal equations lose too many digits where a term is this nearly collinear. */
const LEAST_SHARE = 1e-7;

/** The slopes, and the effect of each level. A level that the draw leaves without one has the weight 0. */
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

function clusterProducts(
  columns: readonly Float64Array[],
  weights: Float64Array,
  { codes, count }: Grouping,
): [Int32Array, Float64Array] {
  const { start, rows } = groupRows(codes, count);
  const clusters = start.map((_, c) => c).filter((c) => c < count && start[c + 1] - start[c] > 1);
  const size = columns.length;
  const triangles = new Float64Array((clusters.length * size * (size + 1)) / 2);
  let at = 0;
  for (const c of clusters) {
    const gram = crossProduct(columns, { weights, rows: rows.subarray(start[c], start[c + 1]) });
    for (let j = 0; j < size; j++)
      for (let k = 0; k <= j; k++) triangles[at++] = gram[j * size + k];
  }
  return [clusters, triangles];
}

function predictDrawn(
  matrix: Float64Array,
  codes: Int32Array,
  pooled: number,
  { slopes, effects, levelWeights }: LinearDraw,
  weights: Float64Array,
  out: Float64Array,
): Float64Array {
  const hasPooled = pooled >= 0 && levelWeights[pooled] > 0;
  const standIn = hasPooled ? effects[pooled] : mean(effects, levelWeights);
  const p = slopes.length;
  out.fill(NaN);
  for (let row = 0; row < out.length; row++) {
    if (weights[row] === 0) continue;
    let value = codes[row] >= 0 && levelWeights[codes[row]] > 0 ? effects[codes[row]] : standIn;
    for (let j = 0, at = row * p; j < p; j++) value += matrix[at + j] * slopes[j];
    out[row] = value;
  }
  return out;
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
  /** The clusters of several rows, and the lower triangles of their W_c one after another. */
  private readonly withinClusters: Int32Array;
  private readonly within: Float64Array;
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
    [this.withinClusters, this.within] = clusterProducts(deviations, weights, clusters);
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
    const gram = this.between(drawn, levelWeights);
    this.addWithin(gram, counts);
    const slopes = this.solve(gram);
    if (!slopes) return undefined;
    const residuals = combineColumns(
      cellMeans,
      [...slopes.map((slope) => -slope), 1],
      new Float64Array(drawn.length),
    );
    const effects = groupSums(residuals, { codes: cell.level, count: this.levelCount }, drawn);
    for (let level = 0; level < effects.length; level++) {
      if (levelRows[level] < this.fewestRows) levelWeights[level] = 0;
      effects[level] = levelWeights[level] > 0 ? effects[level] / levelWeights[level] : 0;
    }
    return sum(levelWeights) > 0 ? { slopes, effects, levelWeights } : undefined;
  }

  /**
   * A function that predicts some rows, none with a missing input, as `ols` would after a draw. It
   * gives NaN to those of weight 0, and its next call overwrites the result.
   */
  predictor(table: Table): (draw: LinearDraw, weights: Float64Array) => Float64Array {
    const encoded = encodeRows(this.design.encoding, table);
    const all = denseColumns(encoded);
    const columns = this.kept.map((j): Column => ({ kind: "number", values: all[j] }));
    const matrix = inputMatrix(columns, table.rowCount);
    const codes = encoded.effects[0]?.codes ?? new Int32Array(table.rowCount);
    const pooled = encoded.effects[0]?.levels.indexOf(POOLED) ?? -1;
    const out = new Float64Array(table.rowCount);
    return (draw, weights) => predictDrawn(matrix, codes, pooled, draw, weights, out);
  }

  /** The cross-product of the drawn cells' means about their levels'. */
  private between(drawn: Float64Array, levelWeights: Float64Array): Float64Array {
    const { cellMeans, spanning } = this;
    const { level } = this.cell;
    if (spanning.length === 0) return new Float64Array(cellMeans.length ** 2);
    const cells = spanning.filter((k) => drawn[k] > 0);
    const roots = gather(drawn, cells).map(Math.sqrt);
    const totals = cellMeans.map((means) =>
      groupSums(means, { codes: level, count: this.levelCount }, drawn),
    );
    return blockedCrossProduct(cellMeans.length, cells.length, (block, from, length) => {
      for (let j = 0; j < cellMeans.length; j++) {
        const [out, own, total] = [block[j], cellMeans[j], totals[j]];
        for (let i = 0; i < length; i++) {
          const k = cells[from + i];
          out[i] = roots[from + i] * (own[k] - total[level[k]] / levelWeights[level[k]]);
        }
      }
    });
  }

  /** Adds Σ m_c W_c to the lower triangle. */
  private addWithin(gram: Float64Array, counts: Float64Array): void {
    const { within, withinClusters } = this;
    const size = this.cellMeans.length;
    const sums = new Float64Array((size * (size + 1)) / 2);
    for (let i = 0; i < withinClusters.length; i++) {
      const count = counts[withinClusters[i]];
      if (count === 0) continue;
      for (let k = 0, at = i * sums.length; k < sums.length; k++) sums[k] += count * within[at + k];
    }
    for (let j = 0, at = 0; j < size; j++)
      for (let k = 0; k <= j; k++) gram[j * size + k] += sums[at++];
  }

  private solve(gram: Float64Array): Float64Array | undefined {
    const p = this.terms.length;
    const square = new Float64Array(p * p);
    for (let j = 0; j < p; j++) square.set(gram.subarray(j * (p + 1), j * (p + 1) + p), j * p);
    this.scale ??= Float64Array.from(this.terms, (_, j) => square[j * p + j]);
    const factor = cholesky(square, p);
    if (this.scale.some((whole, j) => !(factor.lower[j * p + j] ** 2 > LEAST_SHARE * whole)))
      return undefined;
    return solveCholesky(factor, gram.subarray(p * (p + 1)));
  }
}
