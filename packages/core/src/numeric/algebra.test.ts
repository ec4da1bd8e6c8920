import fc from "fast-check";
import { expect, it } from "vitest";
import { createRandom } from "../random/random";
import { cholesky, invertCholesky, solveCholesky, solveUpper } from "./cholesky";
import { crossProduct } from "./cross-product";
import { symmetricEigen } from "./eigen";
import { combineColumns, dot, multiply } from "./matrix";
import { projectQr, qr } from "./qr";

const near = (values) => Array.from(values, (value) => expect.closeTo(value, 8));

function forMatrices(test) {
  const sizes = [fc.nat(), fc.integer({ min: 1, max: 8 }), fc.integer({ min: 20, max: 600 })];
  const property = fc.property(...sizes, (seed, size, rows) => {
    const random = createRandom(seed);
    const draw = (length) => Float64Array.from({ length }, () => random.normal());
    test(
      Array.from({ length: size }, () => draw(rows)),
      size,
      draw,
    );
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
}

it("gives the cross-product of plain sums, with weights, centers and chosen rows", () =>
  forMatrices((columns, size, draw) => {
    const weights = draw(columns[0].length).map(Math.abs);
    const centers = draw(size);
    const rows = Int32Array.from(weights.keys()).filter((row) => row % 3);
    const expected = columns.flatMap((a, j) =>
      columns.map((b, k) =>
        [...rows].reduce(
          (sum, i) => sum + weights[i] * (a[i] - centers[j]) * (b[i] - centers[k]),
          0,
        ),
      ),
    );
    expect([...crossProduct(columns, { weights, centers, rows })]).toEqual(near(expected));
  }));

it("recovers planted coefficients by Cholesky and by QR, and drops a dependent column at any scale", () =>
  forMatrices((columns, size, draw) => {
    const planted = draw(size);
    const y = combineColumns(columns, planted, new Float64Array(columns[0].length));
    const all = [...columns, y.map((value) => value * 1e9)];
    const factor = cholesky(crossProduct(all), size + 1);
    const careful = qr(all.map((column) => column.slice()));
    expect([factor.dropped, careful.dropped]).toEqual([[size], [size]]);
    const sums = Float64Array.from(all, (column) => dot(column, y));
    expect([...solveCholesky(factor, sums)]).toEqual(near([...planted, 0]));
    expect([...multiply(invertCholesky(factor), sums, size + 1)]).toEqual(near([...planted, 0]));
    expect([...solveUpper(careful, projectQr(careful, y))]).toEqual(near([...planted, 0]));
  }));

it("finds orthonormal eigenvectors of an indefinite matrix, largest value first", () =>
  forMatrices((_, size, draw) => {
    const matrix = draw(size * size).map(
      (value, at, all) => value + all[(at % size) * size + Math.floor(at / size)],
    );
    const { values, vectors } = symmetricEigen(matrix, size);
    expect(values).toEqual(values.toSorted().reverse());
    vectors.forEach((vector, j) => {
      expect([...multiply(matrix, vector, size)]).toEqual(
        near(vector.map((each) => each * values[j])),
      );
      expect(vectors.map((other) => dot(vector, other))).toEqual(
        near(values.map((_, k) => +(j === k))),
      );
    });
  }));
