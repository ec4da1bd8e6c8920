import { AdmError } from "@adm/core";
import { plural, quote } from "@adm/core/authoring";
import { denseColumns, type Design, INTERCEPT } from "@adm/core/formula";
import { cholesky, crossProduct, mean, solveLower, submatrix } from "@adm/core/numeric";
import type { Problem } from "../solver/problem";
import type { Rows } from "../solver/rows";

const MOST_TERMS = 500;

/** A design in the coordinates that the kernels use, and the way back. */
export interface Whitened {
  readonly problem: Problem;
  /** The terms that do not depend on earlier ones, and their columns as the user knows them. */
  readonly terms: readonly string[];
  readonly columns: readonly Float64Array[];
  readonly collinear: readonly string[];
  /** The matrix that turns a kernel's coefficients into those of the terms. */
  readonly toTerms: Float64Array;
  /** What the weights were divided by. */
  readonly meanWeight: number;
}

/** Each row, centered and multiplied by a lower triangular matrix; four rows share each of its entries. */
function transformRows(
  columns: readonly Float64Array[],
  centers: readonly number[],
  lower: Float64Array,
): Rows {
  const p = columns.length;
  const n = columns[0].length;
  const x = new Float64Array((n + 3) * p);
  const four = new Float64Array(4 * p);
  for (let i = 0; i < n; i += 4) {
    const count = Math.min(4, n - i);
    for (let j = 0; j < p; j++) {
      const column = columns[j];
      for (let k = 0; k < count; k++) four[4 * j + k] = column[i + k] - centers[j];
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let k = 0; k <= j; k++) {
        const factor = lower[j * p + k];
        a += factor * four[4 * k];
        b += factor * four[4 * k + 1];
        c += factor * four[4 * k + 2];
        d += factor * four[4 * k + 3];
      }
      const at = i * p + j;
      x[at] = a;
      x[at + p] = b;
      x[at + 2 * p] = c;
      x[at + 3 * p] = d;
    }
  }
  return { x, n, p };
}

/** The inverse of the Cholesky factor of a positive definite matrix. */
function inverseRoot(matrix: Float64Array, p: number): Float64Array {
  const factor = cholesky(matrix, p, 0);
  const inverse = new Float64Array(p * p);
  const unit = new Array<number>(p).fill(0);
  for (let k = 0; k < p; k++) {
    unit[k] = 1;
    const column = solveLower(factor, unit);
    for (let j = k; j < p; j++) inverse[j * p + k] = column[j];
    unit[k] = 0;
  }
  return inverse;
}

function refuseUnusable({ terms, groups: [cluster] }: Design, caller: string): void {
  if (terms.length > MOST_TERMS) {
    const message = `the formula has ${plural(terms.length, "term")}, and the limit is ${MOST_TERMS}.`;
    throw new AdmError("limit-exceeded", `${caller}: ${message}`);
  }
  if (cluster?.levels.length === 1) {
    const message = `${quote(cluster.name)} has one cluster, and errors need at least two.`;
    throw new AdmError("not-identified", `${caller}: ${message}`);
  }
}

/**
 * Drops collinear terms and turns the rest into uncorrelated columns of unit variance, so that the
 * solvers' tolerances hold in any units. The design's first group, if any, is the cluster.
 */
export function whiten(
  design: Design,
  caller: string,
  y: Float64Array = design.y.slice(),
): Whitened {
  refuseUnusable(design, caller);
  const {
    weights,
    rowCount,
    groups: [cluster],
  } = design;
  const all = denseColumns(design);
  const meanWeight = weights ? mean(weights) : 1;
  const w = weights?.map((weight) => weight / meanWeight) ?? new Float64Array(rowCount).fill(1);
  const centers = all.map((column, j) =>
    j > 0 && design.terms[0] === INTERCEPT ? mean(column, weights) : 0,
  );
  const gram = crossProduct(all, { weights: weights && w, centers }).map((sum) => sum / rowCount);
  // Of a constant column, centering leaves only rounding.
  centers.forEach((center, j) => {
    if (gram[j * (all.length + 1)] < 1e-22 * center * center) gram[j * (all.length + 1)] = 0;
  });
  if (!gram.every(Number.isFinite))
    throw new AdmError(
      "invalid-data",
      `${caller}: a term's values are too large to square. Rescale it.`,
    );
  const { kept, dropped } = cholesky(gram, all.length);
  const p = kept.length;
  if (p === 0)
    throw new AdmError("not-identified", `${caller}: the formula leaves no term to estimate.`);

  const columns = kept.map((j) => all[j]);
  const keptCenters = kept.map((j) => centers[j]);
  const lower = inverseRoot(submatrix(gram, all.length, kept), p);
  const toTerms = new Float64Array(p * p);
  for (let j = 0; j < p; j++) {
    for (let k = j; k < p; k++) {
      toTerms[j * p + k] = lower[k * p + j];
      toTerms[k] -= keptCenters[j] * lower[k * p + j];
    }
  }
  return {
    problem: {
      rows: transformRows(columns, keptCenters, lower),
      y,
      w,
      cluster: cluster && { codes: cluster.codes.slice(), count: cluster.levels.length },
    },
    terms: kept.map((j) => design.terms[j]),
    columns,
    collinear: dropped.map((j) => design.terms[j]),
    toTerms,
    meanWeight,
  };
}
