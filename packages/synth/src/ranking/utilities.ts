import { dotAt } from "@adm/core/numeric";
import type { Ranker } from "./trainer";

/** Writes the utility of every item, for the person whose vector starts at `persons[from]`, to `out`. */
export function itemUtilities(
  { factors, vectors, biases }: Ranker,
  persons: Float64Array,
  from: number,
  out: Float64Array,
): void {
  let j = 0;
  for (; j + 3 < out.length; j += 4) {
    // prettier-ignore
    let a = biases[j], b = biases[j + 1], c = biases[j + 2], d = biases[j + 3];
    for (let f = 0, at = j * factors; f < factors; f++, at++) {
      const x = persons[from + f];
      a += x * vectors[at];
      b += x * vectors[at + factors];
      c += x * vectors[at + 2 * factors];
      d += x * vectors[at + 3 * factors];
    }
    out[j] = a;
    out[j + 1] = b;
    out[j + 2] = c;
    out[j + 3] = d;
  }
  for (; j < out.length; j++)
    out[j] = biases[j] + dotAt(persons, from, vectors, j * factors, factors);
}

/** Vectors that lie one after another, as a column for each of their `size` factors. */
export function factorColumns(vectors: Float64Array, size: number): Float64Array[] {
  return Array.from({ length: size }, (_, f) =>
    new Float64Array(vectors.length / size).map((_, i) => vectors[i * size + f]),
  );
}
