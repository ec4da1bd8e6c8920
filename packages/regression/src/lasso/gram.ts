/** The first two columns of every Gram matrix are the constant and the outcome. */
export const ONES = 0;
export const OUTCOME = 1;
export const FIRST_TERM = 2;

/** Which sparse columns meet in some row: those of column `dense + j` are `index[start[j]..start[j + 1])`. */
export interface Pattern {
  readonly start: Int32Array;
  readonly index: Int32Array;
}

/**
 * The weighted cross-product G = X′WX of `size` columns, of which the first `dense` are numbers and
 * the rest belong to factors. A school's dummy meets no other school's, and takes no room for them.
 */
export interface Gram extends Pattern {
  readonly size: number;
  readonly dense: number;
  /** `size` rows of each column's products with the dense ones. */
  readonly block: Float64Array;
  /** The products among sparse columns, in the order of `index`. */
  readonly products: Float64Array;
}

/** `a + sign × b`, for matrices of one pattern. */
export function addGrams(a: Gram, b: Gram, sign: 1 | -1): Gram {
  const add = (left: Float64Array, right: Float64Array): Float64Array => {
    const out = new Float64Array(left.length);
    for (let i = 0; i < out.length; i++) out[i] = left[i] + sign * right[i];
    return out;
  };
  const { size, dense, start, index } = a;
  return {
    size,
    dense,
    start,
    index,
    block: add(a.block, b.block),
    products: add(a.products, b.products),
  };
}

/** Entry (j, j). */
export function diagonalAt({ dense, block, start, index, products }: Gram, j: number): number {
  return j < dense ? block[j * dense + j] : products[index.indexOf(j, start[j - dense])];
}

function sparseProduct(
  { dense, start, index, products }: Gram,
  j: number,
  x: Float64Array,
): number {
  let sum = 0;
  for (let at = start[j - dense]; at < start[j - dense + 1]; at++)
    sum += products[at] * x[index[at]];
  return sum;
}

/** Entry j of Gx, for a sparse column j. */
export function rowProduct(gram: Gram, j: number, x: Float64Array): number {
  const { dense, block } = gram;
  let sum = 0;
  for (let k = 0, at = j * dense; k < dense; k++) sum += block[at + k] * x[k];
  return sum + sparseProduct(gram, j, x);
}

/** Writes Gx to `out`, at the dense columns and wherever x or `also` is not 0, three rows at a time. */
export function multiply(gram: Gram, x: Float64Array, out: Float64Array, also = x): void {
  const { size, dense, block } = gram;
  out.fill(0, 0, dense);
  let a = -1;
  let b = -1;
  for (let c = 0; c < size; c++) {
    if (x[c] === 0 && (c < dense || also[c] === 0)) continue;
    if (a < 0) a = c;
    else if (b < 0) b = c;
    else {
      // prettier-ignore
      const atA = a * dense, atB = b * dense, atC = c * dense, xa = x[a], xb = x[b], xc = x[c];
      // prettier-ignore
      let sumA = 0, sumB = 0, sumC = 0;
      for (let k = 0; k < dense; k++) {
        // prettier-ignore
        const ga = block[atA + k], gb = block[atB + k], gc = block[atC + k], xk = x[k];
        out[k] += xa * ga + xb * gb + xc * gc;
        sumA += ga * xk;
        sumB += gb * xk;
        sumC += gc * xk;
      }
      if (a >= dense) out[a] = sumA + sparseProduct(gram, a, x);
      if (b >= dense) out[b] = sumB + sparseProduct(gram, b, x);
      if (c >= dense) out[c] = sumC + sparseProduct(gram, c, x);
      a = -1;
      b = -1;
    }
  }
  for (let j = a; j >= 0; j = j === a ? b : -1) {
    for (let k = 0; k < dense; k++) out[k] += x[j] * block[j * dense + k];
    if (j >= dense) out[j] = rowProduct(gram, j, x);
  }
}

/** x′Gx. */
export function quadraticForm(gram: Gram, x: Float64Array): number {
  const product = new Float64Array(gram.size);
  multiply(gram, x, product);
  let sum = 0;
  for (let j = 0; j < x.length; j++) sum += x[j] * product[j];
  return sum;
}

/** The lower triangle of G for some columns, given in ascending order. */
export function productsAmong(gram: Gram, columns: Int32Array): Float64Array {
  const { dense, block, start, index, products } = gram;
  const size = columns.length;
  const out = new Float64Array(size * size);
  const position = new Int32Array(gram.size).fill(-1);
  columns.forEach((j, a) => {
    position[j] = a;
    for (let b = 0; b <= a && columns[b] < dense; b++)
      out[a * size + b] = block[j * dense + columns[b]];
    if (j < dense) return;
    for (let at = start[j - dense]; at < start[j - dense + 1]; at++)
      if (position[index[at]] >= 0) out[a * size + position[index[at]]] = products[at];
  });
  return out;
}
