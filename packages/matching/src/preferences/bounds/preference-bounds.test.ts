import { derive } from "@adm/core";
import { beforeAll, expect, it } from "vitest";
import { Moments } from "./moments";
import { FORMULA, strategicCohort, TRUTH } from "../models/planted.fixture";
import { preferenceBounds } from "./preference-bounds";

const quick = { replicates: 100 };
let lists;
beforeAll(async () => {
  lists = await strategicCohort({ size: 800, cap: 8, uncertainty: 1.5 });
});

function expectToContainTruth(bounds) {
  expect(bounds.status).toBe("bounded");
  expect(bounds.test(TRUTH).accepted).toBe(true);
  for (const [term, value] of Object.entries(TRUTH)) {
    expect(bounds.lower[term]).toBeLessThan(value);
    expect(bounds.upper[term]).toBeGreaterThan(value);
  }
}

it("contains the truth on strategic lists, and rules out the wrong signs", async () => {
  const bounds = await preferenceBounds(lists.strategic, FORMULA, quick);
  expectToContainTruth(bounds);
  expect(bounds.test({ distance: 1, quality: -1 }).accepted).toBe(false);
});

it("closes in on the truth when lists are whole", async () => {
  const bounds = await preferenceBounds(lists.truthful, FORMULA, quick);
  expectToContainTruth(bounds);
  expect(bounds.upper.quality - bounds.lower.quality).toBeLessThan(0.7);
});

it("contains two-dimensional tastes", async () => {
  const tastes = { major: "major", school: "school" };
  const { strategic } = await strategicCohort({ size: 800, cap: 8, uncertainty: 1.5, tastes });
  expectToContainTruth(await preferenceBounds(strategic, FORMULA, { ...quick, tastes }));
});

it("reports an empty set where the equalities do not hold", async () => {
  const { strategic } = await strategicCohort({ size: 2000, cap: 8, uncertainty: 0.4 });
  const bounds = await preferenceBounds(strategic, FORMULA, { ...quick, moments: "both" });
  expect(bounds.status).toBe("empty");
  expect(bounds.lower.quality).toBeNaN();
  expect(String(bounds)).toContain("The set is empty");
});

it("reports as unbounded the terms that the lists cannot tell apart", async () => {
  const programs = derive(lists.truthful.programs, { copy: (row) => row.quality });
  const bounds = await preferenceBounds(
    { ...lists.truthful, programs },
    `${FORMULA} + copy + gender`,
    quick,
  );
  expect(bounds.status).toBe("unbounded");
  expect([bounds.lower.copy, bounds.upper.quality, bounds.upper["gender[male]"]]).toEqual([
    -Infinity,
    Infinity,
    Infinity,
  ]);
  expect(bounds.upper.distance).toBeLessThan(0);
});

it("reads one table as it reads a cohort", async () => {
  const { applicants, programs, applications } = lists.strategic;
  const rankOf = new Map(
    applications.toRows().map((row) => [row.applicant + row.program, row.rank]),
  );
  const rows = applicants
    .toRows()
    .flatMap((a) =>
      programs.toRows().map((p) => ({ ...a, ...p, rank: rankOf.get(a.applicant + p.program) })),
    );
  const long = await preferenceBounds(rows, "rank ~ quality", {
    ...quick,
    person: "applicant",
    program: "program",
    examRank: "nationalRank",
  });
  const whole = await preferenceBounds(lists.strategic, "rank ~ quality", quick);
  expect(long.test({ quality: -1 }).objective / whole.test({ quality: -1 }).objective).toBeCloseTo(
    1,
    1,
  );
});

it("has the objective of Andrews and Shi, and its gradient", () => {
  const order = Int8Array.of(1, 1, 1, 1, 1, 1, 0, -1);
  const cell = { people: Int32Array.from(order.keys()), gaps: new Float64Array(8).fill(1), order };
  const moments = new Moments([cell], 1, "inequalities", {
    people: 8,
    replicates: 20,
    level: 0.95,
    seed: 1,
  });
  // Six of eight list the first above the second, against a chance of one half.
  expect(moments.objective(Float64Array.of(0))).toBeCloseTo((4 - 6) ** 2 / (2 + 0.25), 12);
  expect(moments.objective(Float64Array.of(1.5))).toBe(0);
  for (const beta of [-2, 0.3, 4]) {
    const gradient = new Float64Array(1);
    const at = (step) => moments.objective(Float64Array.of(beta + step));
    moments.objective(Float64Array.of(beta), gradient, new Float64Array(1));
    expect(gradient[0]).toBeCloseTo((at(1e-6) - at(-1e-6)) / 2e-6, 6);
  }
});
