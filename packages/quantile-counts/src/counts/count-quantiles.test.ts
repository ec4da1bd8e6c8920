import { createRandom, parseCsv } from "@adm/core";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { countQuantiles } from "../index";
import { students } from "../students.fixture";

const data = students().filter(({ credits }) => credits > 0);
const column = (table, name) => [...table.column(name)];

describe("the noise-free fit", () => {
  it("is each group's interpolated quantile when the terms are groups", async () => {
    const counts = { a: [0, 0, 1, 1, 1, 2, 5], b: [3, 3, 4, 4, 4, 4, 9, 9] };
    const rows = Object.entries(counts).flatMap(([group, ys]) => ys.map((y) => ({ group, y })));
    const fit = await countQuantiles(rows, "y ~ group", { tau: 0.4 });
    const found = fit.quantiles([{ group: "a" }, { group: "b" }]);
    expect(column(found, "quantile")).toEqual([1, 4]);
    const [a, b] = column(found, "jitteredQuantile");
    expect(a).toBeCloseTo(1 + (0.4 * 7 - 2) / 3, 8);
    expect(b).toBeCloseTo(4 + (0.4 * 8 - 2) / 4, 8);
  });

  it("solves its equation for few rows or many, small counts or huge", async () => {
    const cases = fc.record({
      seed: fc.nat(),
      size: fc.constantFrom(5, 12, 40, 300),
      mean: fc.constantFrom(0.5, 3, 40, 1e4, 1e6),
      tau: fc.constantFrom([0.01], [0.1, 0.3, 0.5], [0.75, 0.99]),
    });
    const property = fc.asyncProperty(cases, async ({ seed, size, mean, tau }) => {
      const random = createRandom(seed);
      const rows = Array.from({ length: size }, (_, i) => {
        const [a, b, c] = [random.normal(), i % 2, random.exponential()];
        return {
          a,
          b,
          c,
          y: Math.floor(mean * Math.exp(0.5 * a) * random.exponential()) + (i < 4),
          w: 1 + random.integer(3),
        };
      });
      const fit = await countQuantiles(rows, "y ~ a + b + c", { tau, weights: "w" });
      for (const level of tau) {
        const beta = fit.at(level).estimates;
        const sums = [0, 0, 0, 0];
        for (const { a, b, c, y, w } of rows) {
          const q = level + Math.exp(beta[0] + beta[1] * a + beta[2] * b + beta[3] * c);
          [1, a, b, c].forEach(
            (x, j) => (sums[j] += w * x * (Math.min(1, Math.max(0, q - y)) - level)),
          );
        }
        expect(Math.max(...sums.map(Math.abs))).toBeLessThan(1e-5);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  }, 60_000);

  it("is close to the average of many jitters, and so are its errors", async () => {
    const many = students(3000).filter(({ credits }) => credits > 0);
    const [limit, average] = await Promise.all(
      [undefined, 200].map(async (jitters) =>
        (await countQuantiles(many, "credits ~ math + late", { unit: 3, jitters })).at(0.5),
      ),
    );
    for (const term of limit.terms) {
      expect(Math.abs(limit.coefficients[term] - average.coefficients[term])).toBeLessThan(
        0.1 * limit.standardErrors[term],
      );
      expect(limit.standardErrors[term] / average.standardErrors[term]).toBeCloseTo(1, 0.5);
    }
  });
});

it.each([undefined, 100])(
  "clusters are not fooled by copies of a row (jitters: %s)",
  async (jitters) => {
    const rows = students(1500).map((row, id) => ({ ...row, id }));
    const error = async (given, cluster) =>
      (await countQuantiles(given, "credits ~ math", { tau: 0.7, unit: 3, jitters, cluster })).at(
        0.7,
      ).standardErrors.math;
    expect((await error([...rows, ...rows, ...rows], "id")) / (await error(rows))).toBeCloseTo(
      1,
      0.7,
    );
  },
);

it("jitters follow the seed, report progress and can be cancelled", async () => {
  const run = async (options) =>
    (await countQuantiles(data, "credits ~ math", { unit: 3, jitters: 5, ...options })).at(0.5)
      .coefficients;
  expect(await run({ seed: 2 })).toEqual(await run({ seed: 2 }));
  expect(await run({ seed: 2 })).not.toEqual(await run({ seed: 3 }));
  const controller = new AbortController();
  const onProgress = ({ stage, done }) => stage === "jitter" && done === 2 && controller.abort();
  await expect(run({ signal: controller.signal, onProgress })).rejects.toMatchObject({
    code: "cancelled",
  });
});

describe("partial effects", () => {
  it("are derivatives and discrete changes of the quantile in credits, through squares and interactions", async () => {
    const level = (
      await countQuantiles(data, "credits ~ math * late + I(math^2) + track", { unit: 3 })
    ).at(0.5);
    const b = level.coefficients;
    const base = 3 * Math.exp(b["(Intercept)"] + 2 * b.math + 4 * b["I(math^2)"]);
    const effects = level.partialEffects({ at: { math: 2 } });
    expect(effects.column("term")).toEqual(["math", "late", "track[science]", "track[technical]"]);
    const expected = [
      b.math + 4 * b["I(math^2)"],
      ...[b.late + 2 * b["math:late"], b["track[science]"], b["track[technical]"]].map(Math.expm1),
    ];
    column(effects, "estimate").forEach((effect, k) =>
      expect(effect).toBeCloseTo(base * expected[k], 6),
    );
  });

  it("refuse a misspelt input or level", async () => {
    const fit = await countQuantiles(data, "credits ~ math + track", { unit: 3 });
    expect(() => fit.partialEffects({ at: { maths: 1 } })).toThrow(/Did you mean "math"/);
    expect(() => fit.profiles({ at: { track: "sceince" } })).toThrow(/Did you mean "science"/);
    expect(fit.profiles({ vary: "track" }).column("value")).toEqual([
      "arts",
      "science",
      "technical",
    ]);
  });
});

describe("bad input", () => {
  const fitText = (cells, options) =>
    countQuantiles(
      parseCsv(`y,x\n${cells.map((y, x) => `${y},${x}`).join("\n")}`),
      "y ~ x",
      options,
    );

  it.each([
    [[3, -3, 6], {}, /column "y", row 3: -3 is negative/],
    [[3, 6, 2.5], {}, /column "y", row 4: 2.5 is not a whole number/],
    [[3, 7, 6], { unit: 3 }, /row 3: 7 is not a multiple of the unit, 3/],
    [[3, 70, 6], { maximum: 60 }, /row 3: 70 is above the maximum, 60/],
    [[0, 0, 0], {}, /"y" is 0 in every row/],
    [[1, 2, 3], { tau: 1 }, /strictly between 0 and 1/],
    [[1, 2, 3], { method: "noise-free", jitters: 5 }, /takes no "jitters"/],
    [[1, 2, 3], { jitters: 2, noise: new Float64Array(5) }, /5 draws, for 2 jitters of 3 rows/],
  ])("%j with %j", (cells, options, message) =>
    expect(fitText(cells, options)).rejects.toThrow(message),
  );

  it("takes a unit that binary fractions cannot hold", async () => {
    expect((await fitText([0.3, 0.7, 1.1, 0.6], { unit: 0.1 })).rowCount).toBe(4);
  });

  it.each(["arts", "science"])("names a group with only zeros: %s", async (empty) => {
    const rows = data.map((row) => (row.track === empty ? { ...row, credits: 0 } : row));
    await expect(countQuantiles(rows, "credits ~ math + track")).rejects.toMatchObject({
      code: "separation",
      message: expect.stringMatching(/track\[/),
    });
  });

  it("says so when the quantile is zero for everybody", async () => {
    const fit = await countQuantiles(students(), "credits ~ late", { tau: [0.05, 0.5], unit: 3 });
    expect(fit.notes).toEqual([
      expect.stringMatching(/^tau = 0.05\. The fitted quantile is 0 for everybody/),
    ]);
  });

  it("says why four rows have no errors", async () => {
    const fit = await fitText([1, 4, 2, 6]);
    expect(fit.partialEffects().column("note")).toEqual([
      expect.stringMatching(/4 rows are too few/),
    ]);
  });
});
