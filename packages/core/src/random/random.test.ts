import { expect, it } from "vitest";
import { drawsById } from "./hash";
import { createRandom } from "./random";

const N = 100_000;
const average = (values) => values.reduce((a, b) => a + b) / values.length;
const draw = (next) => Array.from({ length: N }, (_, i) => next(i));
/** Pearson's statistic over 100 equal cells; it exceeds 149 once in a thousand times. */
function chiSquare(cells) {
  const counts = new Array(100).fill(0);
  for (const cell of cells) counts[cell]++;
  return counts.reduce(
    (total, count) => total + (count - cells.length / 100) ** 2 / (cells.length / 100),
    0,
  );
}

it("repeats a stream, and separates seeds, purposes and replicates", () => {
  const first = (...key) => createRandom(...key).uniform();
  expect(first(1, "a", 0)).toBe(first(1, "a", 0));
  expect(
    new Set([first(1, "a", 0), first(2, "a", 0), first(1, "b", 0), first(1, "a", 1)]).size,
  ).toBe(4);
  expect(chiSquare(draw((i) => createRandom(1, "a", i).integer(100)))).toBeLessThan(149);
});

it("draws with the right moments", () => {
  const random = createRandom(3);
  const normal = draw(() => random.normal());
  expect(Math.abs(average(normal))).toBeLessThan(4 / Math.sqrt(N));
  expect(average(normal.map((x) => x ** 2))).toBeCloseTo(1, 1);
  expect(Math.abs(average(normal.map((x) => x ** 4)) - 3)).toBeLessThan(0.15);
  expect(Math.abs(average(draw(() => random.gumbel())) - 0.5772)).toBeLessThan(0.02);
  expect(average(draw(() => random.fromCumulative([1, 1, 4])))).toBeCloseTo(1.5, 1);
});

it("gives each id its own lottery number, unrelated to its neighbor's and to another seed's", () => {
  const ids = draw((i) => `A${i}`);
  const [one, two] = [1, 2].map((seed) => drawsById(ids, seed, "lottery"));
  const pair = (a, b) => 10 * Math.floor(10 * a) + Math.floor(10 * b);
  expect(drawsById(["A7"], 1, "lottery")[0]).toBe(one[7]);
  expect(new Set(one).size).toBe(N);
  expect(chiSquare(draw((i) => pair(one[i], two[i])))).toBeLessThan(149);
  expect(chiSquare(draw((i) => pair(one[i], one[(i + 1) % N])))).toBeLessThan(149);
});
