/** Rows in a block. A dozen columns of it stay in the first-level cache. */
const BLOCK = 256;

/** Options of {@link crossProduct}. */
export interface CrossProductOptions {
  /** A weight for each row, none negative. */
  readonly weights?: Float64Array;
  /** A number to subtract from each column. Centering first keeps the digits that raw sums lose. */
  readonly centers?: ArrayLike<number>;
  /** The rows to use, such as those of one fold or cluster; all by default. */
  readonly rows?: Int32Array;
}

/** Adds the products of three columns of a block with three others, keeping nine sums in registers. */
function addTile(
  block: readonly Float64Array[],
  j: number,
  k: number,
  length: number,
  out: Float64Array,
): void {
  const [a, b, c] = [block[j], block[j + 1], block[j + 2]];
  const [x, y, z] = [block[k], block[k + 1], block[k + 2]];
  // prettier-ignore
  let ax = 0, ay = 0, az = 0, bx = 0, by = 0, bz = 0, cx = 0, cy = 0, cz = 0;
  for (let i = 0; i < length; i++) {
    const xi = x[i];
    const yi = y[i];
    const zi = z[i];
    let left = a[i];
    ax += left * xi;
    ay += left * yi;
    az += left * zi;
    left = b[i];
    bx += left * xi;
    by += left * yi;
    bz += left * zi;
    left = c[i];
    cx += left * xi;
    cy += left * yi;
    cz += left * zi;
  }
  let at = j * block.length + k;
  out[at] += ax;
  out[at + 1] += ay;
  out[at + 2] += az;
  at += block.length;
  out[at] += bx;
  out[at + 1] += by;
  out[at + 2] += bz;
  at += block.length;
  out[at] += cx;
  out[at + 1] += cy;
  out[at + 2] += cz;
}

/**
 * The cross-product `Z′Z` of a matrix that is made a block of rows at a time and never held whole.
 * `fill` writes rows `from` up to `from + length` of each column to the start of `block[column]`.
 */
export function blockedCrossProduct(
  size: number,
  rowCount: number,
  fill: (block: readonly Float64Array[], from: number, length: number) => void,
): Float64Array {
  const padded = 3 * Math.ceil(size / 3);
  const height = Math.min(BLOCK, rowCount);
  const storage = new Float64Array(padded * height);
  const block = Array.from({ length: padded }, (_, j) =>
    storage.subarray(j * height, (j + 1) * height),
  );
  const sums = new Float64Array(padded * padded);
  for (let from = 0; from < rowCount; from += BLOCK) {
    const length = Math.min(BLOCK, rowCount - from);
    fill(block, from, length);
    for (let j = 0; j < padded; j += 3)
      for (let k = 0; k <= j; k += 3) addTile(block, j, k, length, sums);
  }
  const out = new Float64Array(size * size);
  for (let j = 0; j < size; j++)
    for (let k = 0; k <= j; k++) {
      out[j * size + k] = sums[j * padded + k];
      out[k * size + j] = sums[j * padded + k];
    }
  return out;
}

/**
 * The weighted cross-product `X′WX` of columns, as a full symmetric matrix. Append `y` to the
 * columns to get `X′Wy` in the same pass.
 */
export function crossProduct(
  columns: readonly Float64Array[],
  { weights, centers, rows }: CrossProductOptions = {},
): Float64Array {
  const roots = new Float64Array(BLOCK).fill(1);
  const rowCount = (rows ?? columns[0] ?? []).length;
  return blockedCrossProduct(columns.length, rowCount, (block, from, length) => {
    if (weights)
      for (let i = 0; i < length; i++)
        roots[i] = Math.sqrt(weights[rows ? rows[from + i] : from + i]);
    for (let j = 0; j < columns.length; j++) {
      const column = columns[j];
      const out = block[j];
      const center = centers ? centers[j] : 0;
      if (rows)
        for (let i = 0; i < length; i++) out[i] = (column[rows[from + i]] - center) * roots[i];
      else for (let i = 0; i < length; i++) out[i] = (column[from + i] - center) * roots[i];
    }
  });
}
