import { AdmError } from "@adm/core";
import { groupRows, plural } from "@adm/core/authoring";
import type { Design } from "@adm/core/formula";
import { crossProduct, mean } from "@adm/core/numeric";
import { FIRST_TERM, type Gram, ONES, type Pattern } from "./gram";

const MOST_TERMS = 50_000;
const MOST_PRODUCTS = 30_000_000;

/** The columns of a factor: row i holds `values[i]`, or 1, in column `first + codes[i]`. */
interface CodedColumns {
  readonly first: number;
  readonly width: number;
  readonly codes: Int32Array;
  readonly values?: Float64Array;
}

/** A design in the column order of its Gram matrix, as plain data. */
export interface SparseMatrix extends Pattern {
  readonly size: number;
  readonly columns: readonly Float64Array[];
  /** What is taken from each dense column, so that its sums of squares keep their digits. */
  readonly centers: Float64Array;
  readonly coded: readonly CodedColumns[];
  readonly weights?: Float64Array;
  /** The column of each of the design's terms. */
  readonly columnOfTerm: Int32Array;
}

function refuseSize(what: string, limit: string): never {
  const message = `lasso: the formula has ${what}, and the limit is ${limit}. Pool rare levels or drop terms.`;
  throw new AdmError("limit-exceeded", message);
}

function patternOf(coded: readonly CodedColumns[], dense: number, size: number): Pattern {
  const start = new Int32Array(size - dense + 1);
  const index: number[] = [];
  const lastMet = new Int32Array(size);
  for (const { first, width, codes } of coded) {
    const byLevel = groupRows(codes, width);
    for (let j = first; j < first + width; j++) {
      index.push(j);
      for (const other of coded) {
        if (other.first === first) continue;
        for (let at = byLevel.start[j - first]; at < byLevel.start[j - first + 1]; at++) {
          const code = other.codes[byLevel.rows[at]];
          if (code < 0 || lastMet[other.first + code] === j) continue;
          lastMet[other.first + code] = j;
          index.push(other.first + code);
        }
      }
      start[j - dense + 1] = index.length;
      if (index.length + size * dense > MOST_PRODUCTS)
        refuseSize("too many pairs of columns that share a row", plural(MOST_PRODUCTS, "pair"));
    }
  }
  return { start, index: new Int32Array(index) };
}

/** Lays a design out with its numbers first and its factors left as codes. */
export function sparseMatrixOf({ blocks, terms, y, weights, formula }: Design): SparseMatrix {
  if (terms.length > MOST_TERMS)
    refuseSize(plural(terms.length, "column"), plural(MOST_TERMS, "column"));
  const columns = [new Float64Array(y.length).fill(1), y];
  const columnOfTerm = new Int32Array(terms.length).fill(ONES);
  for (const { first, codes, values } of blocks)
    if (values && !codes) columnOfTerm[first] = columns.push(values) - 1;
  let size = columns.length;
  const coded = blocks.flatMap(({ first, width, codes, values }) => {
    if (!codes) return [];
    for (let j = 0; j < width; j++) columnOfTerm[first + j] = size++;
    return { first: size - width, width, codes, values };
  });
  if (size * columns.length > MOST_PRODUCTS) {
    const what = `${plural(columns.length - FIRST_TERM, "number")} among ${plural(terms.length, "column")}`;
    refuseSize(what, `${plural(MOST_PRODUCTS, "product")} of the two`);
  }
  const centers = Float64Array.from(columns, (column, j) =>
    formula.intercept && j !== ONES ? mean(column, weights) : 0,
  );
  const pattern = patternOf(coded, columns.length, size);
  return { size, columns, centers, coded, weights, columnOfTerm, ...pattern };
}

/** The Gram matrix of some rows. */
export function gramOf(matrix: SparseMatrix, rows: Int32Array): Gram {
  const { size, columns, centers, coded, weights, start, index } = matrix;
  const dense = columns.length;
  const block = new Float64Array(size * dense);
  block.set(crossProduct(columns, { weights, centers, rows }));
  const products = new Float64Array(index.length);
  const sums = new Float64Array(size);
  for (const { first, width, codes, values } of coded) {
    const byLevel = groupRows(
      rows.map((row) => codes[row]),
      width,
    );
    const sorted = byLevel.rows.map((at) => rows[at]);
    const entries = new Float64Array(sorted.length).map(
      (_, i) => (weights ? weights[sorted[i]] : 1) * (values ? values[sorted[i]] : 1),
    );
    for (let k = 0; k < dense; k++)
      sumByLevel(
        columns[k],
        centers[k],
        byLevel.start,
        sorted,
        entries,
        block.subarray(first * dense + k),
        dense,
      );
    for (let level = 0; level < width; level++) {
      for (const other of coded) {
        for (let i = byLevel.start[level]; i < byLevel.start[level + 1]; i++) {
          const code = other.codes[sorted[i]];
          if (code >= 0)
            sums[other.first + code] += entries[i] * (other.values ? other.values[sorted[i]] : 1);
        }
      }
      const j = first + level - dense;
      for (let at = start[j]; at < start[j + 1]; at++) {
        products[at] = sums[index[at]];
        sums[index[at]] = 0;
      }
    }
  }
  return { size, dense, start, index, block, products };
}

/** Writes each level's sum of `entries × (column − center)` to every `stride`-th place of `out`. */
function sumByLevel(
  column: Float64Array,
  center: number,
  start: Int32Array,
  rows: Int32Array,
  entries: Float64Array,
  out: Float64Array,
  stride: number,
): void {
  for (let level = 0; level + 1 < start.length; level++) {
    let sum = 0;
    for (let i = start[level]; i < start[level + 1]; i++)
      sum += entries[i] * (column[rows[i]] - center);
    out[level * stride] = sum;
  }
}
