import { createRandom } from "@adm/core";
import { tally } from "@adm/core/numeric";
import { describe, expect, it } from "vitest";
import { drawValues } from "./decode";
import { cellFinder, numberCells } from "./number-cells";

const shapes = {
  continuous: (random) => random.normal(),
  tiny: (random) => 1e-9 * random.exponential(),
  "two decimals": (random) => Math.round(400 + 80 * random.normal()) / 100,
  "whole hundreds with a long tail": (random) =>
    100 * Math.round(Math.exp(5 + 1.5 * random.normal())),
  "mostly zero": (random) => (random.uniform() < 0.9 ? 0 : random.integer(5000)),
  "few values": (random) => Math.round(random.exponential() * 2) * 7.5 - 15,
};

describe.each(Object.entries(shapes))("the cells of %s numbers", (_, draw) => {
  it.each([20, 33, 300, 5000])("hold no rare value, and stay in the range of %d rows", (count) => {
    for (let seed = 0; seed < (count > 1000 ? 2 : 15); seed++) {
      const random = createRandom(seed);
      const values = Float64Array.from({ length: count }, () => draw(random));
      const people = new Map();
      for (const value of values) people.set(value, (people.get(value) ?? 0) + 1);
      const field = numberCells(values, new Float64Array(count).fill(1), 5);
      const cells = Int32Array.from(values.map(cellFinder(field)));
      expect([...field.lows, ...field.highs].filter((edge) => people.get(edge) < 5)).toEqual([]);
      expect(Math.min(...tally(cells, field.lows.length).subarray(1))).toBeGreaterThanOrEqual(5);
      const [least, most] = [Math.min(...values), Math.max(...values)];
      expect(
        drawValues(field, cells, random).every((value) => value >= least && value <= most),
      ).toBe(true);
    }
  });
});
