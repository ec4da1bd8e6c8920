import { readFileSync } from "node:fs";
import { createRandom } from "@adm/core";
import { modelChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../scripts/testing/damage.fixture";
import { deferredAcceptance, inferRules, loadInferredRules } from "../index";
import { planted } from "./planted.fixture";

const FORMULA = "offered ~ gpa + age + military";
const QUALIFIED = { qualified: "qualified" };
const national = ({ gpa, age, military }) => 10 * gpa + age + 2 * military;
const row = (table, match) =>
  table.toRows().find((each) => Object.entries(match).every(([key, value]) => each[key] === value));

describe("inferRules", () => {
  it.each([1, 2, 3])(
    "bounds each program's planted weights and reproduces its offers (seed %i)",
    async (seed) => {
      const records = planted(
        ({ gpa, age, military }, { p }) => gpa + 0.05 * p * age + (p % 3) * 0.4 * military,
        { seed },
      );
      const rules = await inferRules(records, FORMULA, QUALIFIED);
      expect(rules.reproduced).toBe(1);
      for (let p = 0; p < 7; p++) {
        for (const [term, weight] of [
          ["age", 0.05 * p],
          ["military", (p % 3) * 0.4],
        ]) {
          const { estimate, lower, upper } = row(rules.schemes, { program: `P${p}`, term });
          expect(lower).toBeLessThanOrEqual(Math.min(weight, estimate));
          expect(upper).toBeGreaterThanOrEqual(Math.max(weight, estimate));
          expect(upper - lower).toBeLessThan(0.6);
        }
      }
    },
  );

  it("gives the bounds that all pairs give", async () => {
    const records = planted(({ gpa, age }) => gpa + 0.1 * age, { size: 300, seats: 15 });
    const { lower, upper } = row(
      (await inferRules(records, "offered ~ gpa + age", QUALIFIED)).schemes,
      { program: "P0", term: "age" },
    );
    const got = new Map(
      records.applications
        .filter(({ offered }) => offered)
        .map(({ applicant, rank }) => [applicant, rank]),
    );
    const rivals = records.applications.filter(
      (each) =>
        each.program === "P0" && each.qualified && each.rank <= (got.get(each.applicant) ?? 9),
    );
    const [ins, outs] = [1, 0].map((flag) =>
      rivals
        .filter(({ offered }) => offered === flag)
        .map((each) => records.applicants[+each.applicant.slice(1)]),
    );
    const pairs = ins.flatMap((a) =>
      outs.map((b) => ({ years: a.age - b.age, limit: (b.gpa - a.gpa) / (a.age - b.age) })),
    );
    expect(lower).toBeCloseTo(
      Math.max(...pairs.filter(({ years }) => years > 0).map(({ limit }) => limit)),
      3,
    );
    expect(upper).toBeCloseTo(
      Math.min(...pairs.filter(({ years }) => years < 0).map(({ limit }) => limit)),
      3,
    );
  });

  it("recovers a polynomial for each quota, which places another cohort as the real rule does", async () => {
    const points = ({ gpa, age, quota }) => gpa + (quota === "young" ? 0 : 0.03 * (age - 19) ** 2);
    const options = { quotas: ["young", "ordinary"], size: 3000 };
    const rules = await inferRules(planted(points, options), "offered ~ gpa + I((age - 19)^2)", {
      ...QUALIFIED,
      quota: "quota",
      by: [],
    });
    expect(rules.common.column("estimate")[1]).toBeCloseTo(0.03, 3);
    expect(rules.common.column("estimate")[3]).toBeCloseTo(0, 3);
    const next = planted(points, { ...options, size: 2500, seed: 2 });
    const placed = deferredAcceptance(rules.market(next)).choice.filter((c) => c >= 0);
    expect(
      placed.filter((c) => next.applications[c].offered).length / placed.length,
    ).toBeGreaterThan(0.98);
  });

  it("counts capacity from acceptances, and says where it is only a lower bound", async () => {
    const records = planted(national);
    const applications = records.applications.map((each, c) => ({
      ...each,
      took: each.offered && c % 5 > 0 ? 1 : null,
    }));
    const rules = await inferRules({ ...records, applications }, FORMULA, {
      ...QUALIFIED,
      accepted: "took",
    });
    const seats = applications.filter((each) => each.program === "P1" && each.took).length;
    expect(row(rules.capacities, { program: "P1" })).toMatchObject({ seats, offers: 60, exact: 1 });
    expect(row(rules.capacities, { program: "P7" })).toMatchObject({ refused: 0, exact: 0 });
    expect(row(rules.schemes, { program: "P7", term: "age" })).toMatchObject({
      lower: -Infinity,
      upper: Infinity,
    });
    expect(String(rules)).toMatch(/only a lower bound in 1 program/);
  });

  it("leaves a term unbounded that is the same within a program, or repeats another", async () => {
    const rules = await inferRules(
      planted(national),
      "offered ~ gpa + age + military + p + I(2 * age)",
      { ...QUALIFIED, by: "field" },
    );
    for (const term of ["p", "age"])
      expect(row(rules.schemes, { field: "odd", term })).toMatchObject({
        lower: -Infinity,
        upper: Infinity,
      });
    expect(row(rules.schemes, { field: "odd", term: "military" }).estimate).toBeCloseTo(0.2, 1);
    expect(rules.reproduced).toBe(1);
  });

  it("turns a first term of which less is better", async () => {
    const rules = await inferRules(
      planted(({ gpa, age }) => 0.1 * age - gpa),
      "offered ~ gpa + age",
      QUALIFIED,
    );
    expect([...rules.common.column("estimate")]).toEqual([-1, expect.closeTo(0.1, 2)]);
  });

  it("withstands faulty records and counts them", async () => {
    const records = planted(national, { size: 3000, seats: 150 });
    const random = createRandom(1);
    const applicants = records.applicants.map((each) =>
      random.uniform() < 0.02 ? { ...each, gpa: 4 + random.normal() } : each,
    );
    const rules = await inferRules({ ...records, applicants }, FORMULA, { ...QUALIFIED, by: [] });
    expect([...rules.common.column("estimate")]).toEqual([
      1,
      expect.closeTo(0.1, 2),
      expect.closeTo(0.2, 1),
    ]);
    expect(row(rules.schemes, { term: "age" }).lower).toBeNull();
    expect(String(rules)).toMatch(/fail to explain \d+ records/);
  });

  it("names the cause of bad records", async () => {
    const records = planted(national, { size: 200, seats: 10 });
    const first = records.applications.findIndex(({ offered }) => offered);
    const changed = (change) => ({
      ...records,
      applications: records.applications.with(first, { ...records.applications[first], ...change }),
    });
    await expect(inferRules(changed({ offered: 2 }), FORMULA)).rejects.toThrow(
      `column "offered", row ${first + 1}: expected 0 or 1`,
    );
    await expect(inferRules(changed({ qualified: 0 }), FORMULA, QUALIFIED)).rejects.toThrow(
      /has an offer, but is not qualified/,
    );
    const applicants = records.applicants.with(3, { ...records.applicants[3], age: null });
    await expect(inferRules({ ...records, applicants }, FORMULA)).rejects.toThrow(
      /applicant "A3".*column "age" has no value/,
    );
    await expect(inferRules(records, "offered ~ gap")).rejects.toThrow(/"gpa"/);
    await expect(inferRules(records, "offered ~ p + gpa")).rejects.toMatchObject({
      code: "not-identified",
    });
    await expect(
      inferRules(planted(national, { size: 20 }), FORMULA, QUALIFIED),
    ).rejects.toMatchObject({ code: "not-identified" });
    await expect(
      inferRules(records, FORMULA, { signal: AbortSignal.abort() }),
    ).rejects.toMatchObject({ code: "cancelled" });
  });
});

describe("saved rules", () => {
  const saved = JSON.parse(
    readFileSync(new URL("fixtures/inferred-rules-1.json", import.meta.url), "utf8"),
  );
  const records = planted(national, { size: 40 });
  const data = records.applicants.map((each, i) => ({ ...each, program: `P${i % 9}` }));

  it("open in format 1", () => {
    expect(
      loadInferredRules(saved).predict([{ program: "P0", gpa: 4, age: 20, military: 1 }])[0],
    ).toBeCloseTo(6.1973603798, 9);
  });
  for (const { name, run } of modelChecks(loadInferredRules(saved), {
    data,
    load: loadInferredRules,
  }))
    it(name, run);
  it("give only AdmErrors when damaged", () => {
    expectOnlyAdmErrors(saved, (copy) => [
      String(loadInferredRules(copy)),
      loadInferredRules(copy).market(records),
    ]);
  });
});
