import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { buildDesign, roundOutward } from "./index";

const rows = Array.from({ length: 60 }, (_, row) => ({
  y: Math.sin(row),
  x: Math.cos(row),
  school: ["b", "c", "d"][row % 3],
  sex: ["f", "m"][row % 2],
  flag: 0,
}));
const rareOf = (more, formula, options) =>
  buildDesign([...rows, ...more], formula, { caller: "test", effects: true, ...options }).encoding;
const one = (changes) => [{ ...rows[0], ...changes }];

describe("a range rounded outward", () => {
  it.each([
    [[0, 10, 987654.321], 0, 1e6],
    [[4.2, 9.8], 4, 10],
    [[12000, 250000], 10000, 260000],
    [[0, 0, 0, 0, 0, 1, 1, 1, 1, 1], 0, 1],
    [[-3.3, -0.02], -3.5, -0.01],
  ])("of %j", (values, min, max) => {
    expect(roundOutward(Float64Array.from(values))).toEqual({ min, max });
  });

  it("holds every value, and ends at none but 0", () => {
    const value = fc
      .double({ min: -1e12, max: 1e12, noNaN: true })
      .filter((x) => Math.abs(x) > 1e-9);
    const property = fc.property(fc.uniqueArray(value, { minLength: 1 }), (values) => {
      const { min, max } = roundOutward(Float64Array.from(values));
      return values.every((each) => min < each && each < max);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe("levels of under 5 rows", () => {
  it.each([
    ["y ~ x + school * sex", [], undefined],
    ["y ~ x + school", one({ school: "z" }), { names: ["school"], terms: ["school[z]"] }],
    ["y ~ x | school", one({ school: "z" }), { names: ["school"], terms: [] }],
    ["y ~ x + flag", one({ flag: 1 }), { names: ["flag"], terms: ["flag"] }],
    [
      "y ~ x + school",
      one({ school: "a" }),
      { names: ["school"], terms: ["(Intercept)", "school[b]", "school[c]", "school[d]"] },
    ],
    [
      "y ~ school * sex",
      [...Array(6).fill(one({ school: "z" })[0]), ...one({ school: "z", sex: "m" })],
      { names: ["school:sex"], terms: ["school[z]:sex[m]"] },
    ],
  ])("are found in %s", (formula, more, rare) => {
    expect(rareOf(more, formula).rare).toEqual(rare);
  });

  it("are counted in people where one has several rows", () => {
    const hers = Array(9).fill({ ...rows[0], school: "z", x: 77.7 });
    const person = Int32Array.from([...rows.keys(), ...hers.map(() => 60)]);
    expect(rareOf(hers, "y ~ x + school").rare).toBeUndefined();
    const { rare, support } = rareOf(hers, "y ~ x + school", { person });
    expect([rare.terms, support.x.max]).toEqual([["school[z]"], 80]);
    const pooled = rareOf(hers, "y ~ school", { person, pool: { school: { minimum: 5 } } });
    expect(pooled.variables[0].levels).toEqual(["(other)", "c", "d"]);
  });

  it("are named nowhere once pooled or only compared, and a pool of one takes in another level", () => {
    const pool = { school: { minimum: 5 } };
    const pooled = rareOf(one({ school: "z" }), "y ~ school", { pool });
    expect(pooled.variables[0].levels).toEqual(["(other)", "c", "d"]);
    expect(pooled.rare).toBeUndefined();
    for (const encoding of [pooled, rareOf(one({ school: "z" }), 'y ~ I(school == "b")')])
      expect(encoding.support.school.levels).toEqual(["b", "c", "d"]);
  });
});
