import { once } from "@adm/core/authoring";
/** Numbers in row-major order. Products are fastest where the width is a multiple of 4. */
export interface Matrix {
  readonly data: Float32Array;
  readonly rows: number;
  readonly width: number;
}

/** The products `AB`, `A′B` and `AB′`. */
export type Products = Record<
  "plain" | "leftTransposed" | "rightTransposed",
  (a: Matrix, b: Matrix) => Matrix
>;

export function zeros(rows: number, width: number): Matrix {
  return { data: new Float32Array(rows * width), rows, width };
}

/** A view of the rows from `from` up to `to`. */
export function rowRange({ data, rows, width }: Matrix, from: number, to = rows): Matrix {
  return { data: data.subarray(from * width, to * width), rows: to - from, width };
}

/** Writes the columns of `a` and then those of `b` into `out`. */
export function sideBySide(a: Matrix, b: Matrix, out = zeros(a.rows, a.width + b.width)): Matrix {
  for (let row = 0; row < a.rows; row++) {
    out.data.set(a.data.subarray(row * a.width, (row + 1) * a.width), row * out.width);
    out.data.set(b.data.subarray(row * b.width, (row + 1) * b.width), row * out.width + a.width);
  }
  return out;
}

/** Adds `width` numbers of one array to another. */
export function addRow(
  to: Float32Array,
  at: number,
  from: Float32Array,
  start: number,
  width: number,
): void {
  for (let j = 0; j < width; j++) to[at + j] += from[start + j];
}

/** The next multiple of 4. */
export function aligned(width: number): number {
  return 4 * Math.ceil(width / 4);
}

async function compile(): Promise<Products> {
  const { jit, numpy } = await import("@jax-js/jax");
  type Tensor = ReturnType<typeof numpy.array>;
  const tensor = ({ data, rows, width }: Matrix): Tensor =>
    numpy.array(data as Float32Array<ArrayBuffer>, { shape: [rows, width], device: "wasm" });
  const product = (multiply: (a: Tensor, b: Tensor) => Tensor): Products["plain"] => {
    const compiled = jit(multiply);
    return (a, b) => {
      const result = compiled(tensor(a), tensor(b));
      const [rows, width] = result.shape;
      return { data: result.dataSync() as Float32Array, rows, width };
    };
  };
  return {
    plain: product((a, b) => numpy.matmul(a, b)),
    leftTransposed: product((a, b) => numpy.matmul(a.transpose(), b)),
    rightTransposed: product((a, b) => numpy.matmul(a, b.transpose())),
  };
}

/**
 * Loads jax-js, whose WebAssembly SIMD kernels do the products. Nothing else in adm imports it.
 * TensorFlow.js is a little faster, but far larger, and needs its WebAssembly file served beside a page.
 */
export const loadProducts: () => Promise<Products> = /* @__PURE__ */ once(compile);
