import { readFileSync } from "node:fs";
import { createRandom, derive, filter, parseCsv } from "@adm/core";
import { modelChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { loadModel } from "../load-model";
import { expectClose, rowsOf } from "../reference.fixture";
import { discontinuity } from "./discontinuity";

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8");
const data = parseCsv(fixture("generated.csv"));

function expectAnswer(rows, { outcome, options: { score, ...options }, expected }) {
  const fit = discontinuity(rows, `${outcome} ~ ${score}`, options);
  const names = Object.keys(expected);
  expectClose(
    names.flatMap((name) => fit[name]),
    names.flatMap((name) => expected[name]),
    1e-6,
  );
}

/** Scores from `draw`, with an outcome that is noise. */
function scored(seed, count, draw) {
  const random = createRandom(seed, "scores");
  const x = Float64Array.from({ length: count }, () => draw(random.normal() + 0.4, random));
  return { x, y: x.map(() => random.normal()) };
}

describe("against rdrobust", () => {
  it.each(JSON.parse(fixture("answers.json")))("on generated rows: $options", (each) =>
    expectAnswer(data, each),
  );

  describeShared("with real data", () => {
    it("on Colombia's scholarship", () => {
      const cases = JSON.parse(readShared("reference/effects.json")).discontinuity;
      expect(cases).toHaveLength(7);
      for (const each of cases) expectAnswer(rowsOf(each.data), each);
    });
  });
});

it("covers a planted jump in a curved outcome", () => {
  let covered = 0;
  for (let seed = 0; seed < 300; seed++) {
    const { x, y } = scored(seed, 600, (score) => score);
    const curved = x.map((score, i) => (score >= 0 ? 1 - score ** 2 : score ** 2) + 0.5 * y[i]);
    const [low, high] = discontinuity({ x, curved }, "curved ~ x").interval;
    covered += Number(low < 1 && 1 < high);
  }
  expect(covered / 300).toBeGreaterThan(0.9);
  expect(covered / 300).toBeLessThan(0.98);
});

it("follows a change of units, and ignores the order of the rows", () => {
  const fit = discontinuity(data, "y ~ x");
  const rows = data.toRows().map(({ x, y }) => ({ x: 1e4 * x + 1e6, y: 1e-6 * y }));
  const moved = discontinuity(rows.reverse(), "y ~ x", { cutoff: 1e6 });
  expectClose([moved.bandwidth / 1e4, moved.estimate * 1e6], [fit.bandwidth, fit.estimate], 1e-3);
});

describe("the test for bunching", () => {
  const rejected = (draw) =>
    Array.from({ length: 60 }, (_, seed) =>
      discontinuity(scored(seed, 3000, draw), "y ~ x"),
    ).filter(({ bunching, notes }) => bunching.pValue < 0.05 && /bunch/.test(notes.join())).length /
    60;

  it.each([
    ["smooth scores", (x) => x],
    ["whole points", (x) => Math.round(15 * x)],
    ["tenths", (x) => Math.round(10 * x) / 10],
  ])("passes %s", (_, draw) => expect(rejected(draw)).toBeLessThan(0.1));

  it("catches scores that were pushed across", () => {
    expect(
      rejected((x, random) => (x < 0 && x > -0.2 && random.uniform() < 0.4 ? -x : x)),
    ).toBeGreaterThan(0.9);
    const bumped = (points, random) => (points === -1 && random.uniform() < 0.6 ? 0 : points);
    expect(rejected((x, random) => bumped(Math.round(15 * x), random))).toBeGreaterThan(0.9);
  });

  it("says so where the scores take too few values", () => {
    const rows = scored(1, 500, (x) => Math.max(-4, Math.min(3, Math.floor(2 * x))));
    expect(String(discontinuity(rows, "y ~ x", { bandwidth: 5 }))).toContain("too few values");
  });
});

it("gives the means of bins of at least 10, and lines that part by the estimate", () => {
  const fit = discontinuity(data, "y ~ points", { cutoff: 50 });
  for (const { from, to, n, outcome } of fit.bins.toRows()) {
    const rows = filter(data, ({ points }) => points > from && points < to).toRows();
    expect(rows.length).toBe(n);
    expect(n).toBeGreaterThanOrEqual(10);
    expect(rows.reduce((total, { y }) => total + y, 0) / n).toBeCloseTo(outcome, 10);
  }
  const [below, above, far] = fit.predict({ points: [50 - 1e-9, 50, 500] });
  expect(above - below).toBeCloseTo(fit.estimate, 8);
  expect(far).toBeNaN();
});

it("counts the rows and covariates that it leaves out, and flags a weak first stage", () => {
  const rows = derive(data, {
    twice: ({ age }) => 2 * age,
    y: ({ y }, row) => (row < 3 ? null : y),
  });
  const fit = discontinuity(rows, "y ~ x", {
    covariates: ["age", "twice", "x"],
    treatment: "female",
  });
  expect(fit.collinear).toEqual(["twice"]);
  expect(String(fit)).toMatch(/3 missing y[^]*barely changes female/);
});

it.each([
  ["y ~ x + age", {}, /"covariates"/],
  ["y ~ factor(points)", {}, /must be a number/],
  ["y ~ x", { cutoff: 50 }, /no "x" is at or above the cutoff, 50/],
  ["y ~ points", { cutoff: 50, bandwidth: 1.5 }, /too few distinct scores/],
  ["I(0 * y) ~ x", {}, /does not vary/],
  ["y ~ x", { treatment: "takn" }, /"taken"/],
  ["y ~ x", { treatment: "one" }, /does not change at the cutoff/],
  ["y ~ x", { cluster: "one" }, /one cluster/],
  ["y ~ x", { biasBandwidth: 1 }, /or neither/],
])("refuses %s with %j", (formula, options, message) => {
  expect(() => discontinuity(derive(data, { one: () => 1 }), formula, options)).toThrow(message);
});

describe("as a model", () => {
  const fit = () => discontinuity(data, "y ~ x", { treatment: "taken", covariates: "age" });
  const near = filter(data, ({ x }) => Math.abs(x) < 0.1);
  for (const { name, run } of modelChecks(fit, { data: near, load: loadModel })) it(name, run);

  it("opens format 1", () => {
    const loaded = loadModel(fixture("discontinuity-1.json"));
    expect(String(loaded)).toBe(String(fit()));
    expect(loaded.bins.rowCount).toBe(fit().bins.rowCount);
  });

  it("keeps the farthest score out of a bandwidth that stops at it", () => {
    const random = createRandom(90, "a");
    const x = Float64Array.from(
      { length: 60 },
      (_, i) => (i % 2 ? -1 : 1) * (0.3 + 0.7 * random.uniform()),
    );
    x[0] = 1.0123;
    const wide = discontinuity({ x, y: x.map(() => random.normal()) }, "y ~ x", {
      kernel: "uniform",
    });
    expect(wide.biasBandwidth).toBe(1.0123);
    expect(JSON.stringify(wide) + String(wide)).not.toContain("1.012");
  });
});
