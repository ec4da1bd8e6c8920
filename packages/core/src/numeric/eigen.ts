const MOST_SWEEPS = 60;

/** The eigenvalues of a symmetric matrix, largest first, and a unit eigenvector for each. */
export interface Eigen {
  readonly values: Float64Array;
  readonly vectors: readonly Float64Array[];
}

function rotate(x: Float64Array, y: Float64Array, cos: number, sin: number): void {
  for (let k = 0; k < x.length; k++) {
    const first = x[k];
    x[k] = cos * first - sin * y[k];
    y[k] = sin * first + cos * y[k];
  }
}

/** Jacobi's rotations, which keep small eigenvalues accurate when the rows differ widely in scale. */
export function symmetricEigen(matrix: Float64Array, size: number): Eigen {
  const a = Array.from({ length: size }, (_, j) => matrix.slice(j * size, (j + 1) * size));
  const vectors = a.map((row, j) => row.map((_, k) => (j === k ? 1 : 0)));
  for (let sweep = 0, moved = true; moved && sweep < MOST_SWEEPS; sweep++) {
    moved = false;
    for (let p = 0; p < size; p++) {
      for (let q = p + 1; q < size; q++) {
        const [app, aqq, apq] = [a[p][p], a[q][q], a[p][q]];
        if (!(Math.abs(apq) > Number.EPSILON * Math.sqrt(Math.abs(app * aqq)))) continue;
        moved = true;
        const theta = (aqq - app) / (2 * apq);
        const tan = (theta < 0 ? -1 : 1) / (Math.abs(theta) + Math.hypot(theta, 1));
        const cos = 1 / Math.hypot(tan, 1);
        rotate(a[p], a[q], cos, tan * cos);
        rotate(vectors[p], vectors[q], cos, tan * cos);
        a[p][p] = app - tan * apq;
        a[q][q] = aqq + tan * apq;
        a[p][q] = 0;
        a[q][p] = 0;
        for (let k = 0; k < size; k++) {
          a[k][p] = a[p][k];
          a[k][q] = a[q][k];
        }
      }
    }
  }
  const order = [...a.keys()].sort((j, k) => a[k][k] - a[j][j]);
  return {
    values: Float64Array.from(order, (j) => a[j][j]),
    vectors: order.map((j) => vectors[j]),
  };
}
