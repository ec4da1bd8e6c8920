import { readFileSync } from "node:fs";
import { createRandom } from "@adm/core";
import { learnerChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import { expectOnlyAdmErrors } from "../../../../scripts/testing/damage.fixture";
import {
  factorizationLearner,
  factorizationMachine,
  loadFactorizationMachine,
} from "./factorization-machine";
import { firstYearGrades } from "./first-year-grades";

function students(count, seed) {
  const random = createRandom(seed);
  return Array.from({ length: count }, () => {
    const [p, t, z] = [random.integer(20), random.integer(10), random.normal()];
    const truth = 0.5 + 0.05 * z + 0.12 * Math.sin(p) * (Math.cos(t) + 0.5 * z);
    return {
      program: `P${p}`,
      track: `T${t}`,
      income: 50_000 + 9000 * z,
      w: 1e12,
      student: `S${random.integer(300)}`,
      truth,
      grade: Math.min(Math.max(truth + 0.03 * random.normal(), 0), 1),
    };
  });
}
const FORMULA = "grade ~ program + track + income";
const error = (model, rows) =>
  Math.sqrt(
    model.predict(rows).reduce((sum, value, i) => sum + (value - rows[i].truth) ** 2, 0) /
      rows.length,
  );

describe("factorizationMachine", () => {
  it("predicts pairs that it never saw, from raw incomes and huge weights", async () => {
    const unseen = (row) => (row.program.slice(1) - row.track.slice(1)) % 4 === 0;
    const [training, test] = [
      students(4000, 1).filter((row) => !unseen(row)),
      students(2000, 2).filter(unseen),
    ];
    const model = await factorizationMachine(training, FORMULA, { weights: "w" });
    expect(error(model, test)).toBeLessThan(0.012);
    expect(
      error(await factorizationMachine(training, FORMULA, { factors: 0 }), test),
    ).toBeGreaterThan(0.06);
    expect(
      [
        ...model.predict([
          { ...test[0], income: 1e9 },
          { ...test[0], income: -1e9 },
        ]),
      ].sort(),
    ).toEqual([0, 1]);
  });

  it("saves person vectors only when asked by name", async () => {
    const rows = students(900, 1).map((row) => ({ ...row, grade: row.grade + row.student.length }));
    const model = await factorizationMachine(rows, FORMULA, { person: "student" });
    expect(model.rmse).toBeLessThan(0.1);
    expect(JSON.stringify(model)).not.toMatch(/"S\d/);
    expect(
      loadFactorizationMachine(JSON.stringify(model)).predict(rows).every(Number.isFinite),
    ).toBe(true);
    expect(loadFactorizationMachine(model.save({ personVectors: true })).predict(rows)).toEqual(
      model.predict(rows),
    );
    await expect(factorizationMachine(rows, "grade ~ student + program")).rejects.toThrow(
      /pass it as "person"/,
    );
  });

  const checks = learnerChecks(factorizationLearner({ formula: FORMULA }), {
    data: students(200, 3),
    load: loadFactorizationMachine,
    exactWeights: false,
  });
  for (const { name, run } of checks) it(name, run);

  it("opens format 1, and gives only AdmErrors when damaged", () => {
    const saved = JSON.parse(
      readFileSync(new URL("fixtures/machine-1.json", import.meta.url), "utf8"),
    );
    const rows = [{ gpa: 4, gender: "female", income: "low" }];
    expect(loadFactorizationMachine(saved).predict(rows)[0]).toBeCloseTo(0.4843502072, 9);
    expectOnlyAdmErrors(saved, (copy) => [
      String(loadFactorizationMachine(copy)),
      loadFactorizationMachine(copy).predict(rows),
    ]);
  });
});

describe("firstYearGrades", () => {
  const exams = [
    ["007", "law", "c1", "F", 10, 2017, "autumn"],
    ["007", "law", "c1", " c", 10, 2018, "Spring"],
    ["007", "law", "c2", "A", 20, 2018, "spring"],
    ["007", "law", "c3", "Pass", 5, 2018, "spring"],
    ["007", "law", "c4", "F", 10, 2018, "spring"],
    ["007", "law", "c4", "A", 10, 2018, "autumn"],
    ["007", "art", "c5", "B", 10, 2019, "autumn"],
    ["7", "law", "c1", null, 10, 2018, "autumn"],
    ["7", "law", "c3", "fail", 5, 2018, "autumn"],
  ].map(([Applicant, program, course, grade, credits, year, semester]) => ({
    Applicant,
    program,
    course,
    grade,
    credits,
    year,
    semester,
  }));

  it("weights the best attempts of the first year by their credits", () => {
    expect(firstYearGrades(exams).toRows()).toEqual([
      { applicant: "007", program: "art", grade: 0.8, credits: 10, courses: 1 },
      { applicant: "007", program: "law", grade: (10 * 0.6 + 20) / 40, credits: 35, courses: 4 },
      { applicant: "7", program: "law", grade: null, credits: 0, courses: 2 },
    ]);
  });

  it("names a faulty cell", () => {
    expect(() => firstYearGrades(exams.with(2, { ...exams[2], grade: "G" }))).toThrow(
      /column "grade", row 3: "G"/,
    );
    expect(() => firstYearGrades(exams.with(1, { ...exams[1], semester: "winter" }))).toThrow(
      /column "semester", row 2/,
    );
  });
});
