import { createRandom } from "@adm/core";
import { logistic } from "@adm/core/numeric";

export const SLOPES = Array.from({ length: 10 }, (_, j) => `x${j + 1}`);

/** Generated pupils in the shape of the peer's files: districts cross schools at random, and feeders in a chain. */
export function generatePupils(rows: number): Record<string, Float64Array> {
  const random = createRandom(1, "pupils");
  const draw = (value: (row: number) => number): Float64Array => {
    const column = new Float64Array(rows);
    for (let row = 0; row < rows; row++) column[row] = value(row);
    return column;
  };
  const school = draw(() => random.integer(rows / 100));
  const xs = SLOPES.map(() => draw((row) => random.normal() + Math.sin(school[row]) / 2));
  const index = (row: number): number => xs[0][row] / 2 - xs[1][row] / 4 + Math.sin(school[row]);
  return {
    y: draw((row) => index(row) + random.normal()),
    pass: draw((row) => +(random.uniform() < logistic(index(row)))),
    ...Object.fromEntries(SLOPES.map((name, j) => [name, xs[j]])),
    school,
    district: draw(() => random.integer(Math.min(1000, rows / 30))),
    feeder: draw((row) => school[row] + random.integer(5)),
  };
}
