import { countMiddle, createRandom, parseCsv } from "@adm/core";
import { comparePolicies } from "@adm/simulate";
import { beforeAll, describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { generateCohort } from "../cohort/generate-cohort";
import { fitSynthesizer } from "../synthesizer/fit-synthesizer";
import { pupils } from "../synthesizer/pupils.fixture";
import { assessSynthetic } from "./assess-synthetic";

const all = pupils(2400);
const [real, holdout, fresh] = [0, 800, 1600].map((from) => all.slice(from, from + 800));

describe("assessSynthetic", () => {
  it("gives the scores worked out by hand for a small table", async () => {
    const x = [0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5];
    const found = await assessSynthetic(
      { x, y: x, kind: [..."aaaaabbbbb"] },
      { x: x.map((value) => value + 3), y: x.toReversed(), kind: [..."aaaaaaabbc"] },
    );
    expect(Array.from(found.columns.column("score"), (score) => score.toFixed(6))).toEqual([
      "0.700000",
      "1.000000",
      "0.700000",
    ]);
    const [numbers, mixed] = found.pairs.toRows();
    expect(
      [numbers.score, numbers.real, numbers.generated, mixed.real].map(
        (value) => Math.round(value * 1e9) / 1e9 + 0,
      ),
    ).toEqual([0, 1, -1, 1]);
    expect(found.closeness).toEqual({ copies: 0 });
  });

  it("finds fresh rows from the same source as good as real, and no copies", async () => {
    const found = await assessSynthetic(real, fresh, { holdout, target: "exam" });
    expect(found.ids).toEqual(["applicant"]);
    expect(found.columnShapes).toBeGreaterThan(0.94);
    expect(Math.abs(found.detection - 0.5)).toBeLessThan(0.05);
    expect(Math.abs(found.closeness.nearerTraining - 0.5)).toBeLessThan(0.06);
    // The exam is 12 × gpa, whose deviation is about 0.74, plus noise of deviation 6.
    for (const r2 of [found.transfer.real, found.transfer.generated])
      expect(Math.abs(r2 - 0.68)).toBeLessThan(0.09);
  });

  it("exposes a copy", async () => {
    const { closeness } = await assessSynthetic(real, real, { holdout });
    expect(closeness).toMatchObject({ copies: 1, holdoutCopies: 0, nearerTraining: 1 });
  });

  it("exposes shuffled columns, whose shapes are perfect", async () => {
    const shuffled = Object.fromEntries(
      Object.keys(real[0]).map((name) => [
        name,
        Array.from(createRandom(name).permutation(800), (row) => real[row][name]),
      ]),
    );
    const found = await assessSynthetic(real, shuffled, { holdout, target: "region" });
    expect(found.columnShapes).toBeCloseTo(1, 12);
    expect(found.detection).toBeGreaterThan(0.9);
    expect(found.transfer.real).toBe(1);
    expect(found.transfer.generated).toBeLessThan(0.65);
  });

  it("labels no group with a rare value", async () => {
    const rows = [...real, { ...real[0], gender: "unique", exam: 4321 }];
    expect(JSON.stringify((await assessSynthetic(rows, fresh)).distributions)).not.toMatch(
      /unique|4321/,
    );
  });

  it("sets a policy study on two cohorts side by side", async () => {
    const [first, second] = [1, 2].map((seed) =>
      generateCohort({ preset: "norway", size: 2000, seed }),
    );
    const study = (cohort) =>
      comparePolicies(cohort, {
        policies: { current: {}, one: { listCap: 1 } },
        groups: ["gender"],
      });
    const same = (await assessSynthetic(first, first, { study })).policies;
    expect(same.largestGap).toBe(0);
    expect(same.clearEffects).toBeGreaterThan(0);
    expect(same.sameSign).toBe(same.clearEffects);

    const { table } = (await assessSynthetic(first, second, { study })).policies;
    const row = table
      .toRows()
      .find(
        ({ policy, group, measure }) =>
          policy === "one" && group === "everyone" && measure === "firstChoice",
      );
    const firstChoices = async (cohort) =>
      countMiddle((await study(cohort)).summary.policies[1].everyone.ranks[0]) / 2000;
    expect([row.real, row.generated]).toEqual([
      await firstChoices(first),
      await firstChoices(second),
    ]);
  });

  it.each([
    [() => assessSynthetic(real, fresh, { target: "gpa" }), /needs a "holdout"/],
    [() => assessSynthetic(real, fresh, { holdout, target: "gap" }), /Did you mean "gpa"/],
    [() => assessSynthetic(real, fresh, { study: () => ({}) }), /two cohorts/],
    [
      () =>
        assessSynthetic(
          real,
          fresh.map(({ gpa }) => ({ gpa })),
        ),
      /generated data, column "gender"/,
    ],
    [() => assessSynthetic(real, fresh.slice(0, 3)), /has 3 rows/],
    [() => assessSynthetic(real, fresh, { signal: AbortSignal.abort() }), /cancelled/],
  ])("refuses with the cause (%#)", (call, message) => expect(call()).rejects.toThrow(message));
});

describeShared("synthesizers on Adult", () => {
  let train, options;
  beforeAll(() => {
    train = parseCsv(readShared("data/adult-train.csv"));
    options = { holdout: parseCsv(readShared("data/adult-test.csv")), target: "income" };
  });

  it("by default are faithful, copy nothing, and drop the country that one person has", async () => {
    const synthesizer = await fitSynthesizer(train, { privacy: "none" });
    expect(JSON.stringify(synthesizer)).not.toMatch(/Holand/);
    const found = await assessSynthetic(train, synthesizer.sample(10_000), options);
    expect(found.columnShapes).toBeGreaterThan(0.985);
    expect(found.transfer.generated).toBeGreaterThan(0.905);
    expect(found.detection).toBeLessThan(0.58);
    expect(found.closeness.nearerTraining).toBeLessThanOrEqual(0.52);
  });

  it("at ε = 1 train a model with an AUC of at least 0.85", async () => {
    const { adultDomain } = await import("../../bench/adult");
    const synthesizer = await fitSynthesizer(train, {
      privacy: { epsilon: 1, delta: 1e-6, domain: adultDomain(train) },
    });
    expect(
      (await assessSynthetic(train, synthesizer.sample(10_000), options)).transfer.generated,
    ).toBeGreaterThan(0.85);
  });
});
