import { filter, summarize } from "@adm/core";
import {
  auditGroups,
  describeGroups,
  evaluate,
  linkRecords,
  ols,
  standardize,
} from "@adm/regression";
import { beforeAll, expect, it } from "vitest";
import { generateExamCohort } from "./generate-exam-cohort";

let cohort, students, training, test;

beforeAll(() => {
  cohort = generateExamCohort();
  const grades = ["exam", "gpa", "catalan", "spanish", "history", "language", "trackSubjects"];
  students = standardize(cohort.students, grades, { within: "year" });
  training = filter(students, (row) => row.year !== 2012);
  test = filter(students, (row) => row.year === 2012);
});

const near = (actual, expected, tolerance) =>
  expect(Math.abs(actual - expected)).toBeLessThan(tolerance);

it("has the paper's students and schools", () => {
  expect([training.rowCount, test.rowCount, cohort.schools.rowCount]).toEqual([
    20_425,
    10_654,
    3 * 442,
  ]);
  const least = summarize(cohort.schools, {
    by: "school",
    columns: { least: ["min", "candidates"] },
  });
  expect(filter(least, (row) => row.least >= 6).rowCount).toBe(369);
  const all = generateExamCohort({ incomplete: true }).students;
  expect(all.rowCount).toBe(32_154);
  expect(all.column("exam").slice(0, 31_079)).toEqual(cohort.students.column("exam"));
});

it("has the shares and the gaps of the paper's Table 1", () => {
  const rows = describeGroups(students, ["gpa", "exam"], {
    groups: ["track", "gender", "parentEducation"],
  }).toRows();
  const of = (group, column) => rows.find((row) => row.group === group && row.column === column);
  for (const [group, share] of [
    ["sciences", 0.503],
    ["arts", 0.039],
    ["female", 0.593],
    ["low", 0.249],
    ["high", 0.348],
  ])
    near(of(group, "gpa").share, share, 0.012);
  for (const [a, b, gpa, exam] of [
    ["female", "male", 0.215, -0.012],
    ["high", "low", 0.318, 0.503],
    ["sciences", "humanities", 0.289, 0.185],
  ]) {
    near(of(a, "gpa").mean - of(b, "gpa").mean, gpa, 0.03);
    near(of(a, "exam").mean - of(b, "exam").mean, exam, 0.07);
  }
});

it("gives the paper's out-of-sample fit and gender gap", async () => {
  const full = "gpa + track + catalan + spanish + history + language + trackSubjects | school";
  for (const [terms, r2, rankDeviation, gap] of [
    ["gpa", 0.424, 0.19, 0.156],
    [full, 0.51, 0.167, 0.159],
  ]) {
    const fit = ols(training, `exam ~ ${terms}`);
    near(evaluate(fit, test).r2, r2, 0.03);
    near(evaluate(fit, test).rankDeviation, rankDeviation, 0.005);
    const { gaps } = await auditGroups(fit, test, {
      groups: "gender",
      baseline: { gender: "male" },
      replicates: 0,
    });
    near(gaps.column("estimate")[0], gap, 0.03);
  }
});

it("has the paper's wider errors for low parental education, and for men on the total", async () => {
  const { students } = generateExamCohort({ scale: 2 });
  const scores = standardize(students, ["exam", "examTotal", "gpa"], { within: "year" });
  for (const [score, variable, baseline, published] of [
    ["exam", "parentEducation", "low", { average: [-0.0389, 0.0118], high: [-0.0471, 0.0154] }],
    ["examTotal", "gender", "male", { female: [-0.0442, 0.0088] }],
  ]) {
    const options = { groups: variable, baseline: { [variable]: baseline }, replicates: 0 };
    const { gaps } = await auditGroups(ols(scores, `${score} ~ gpa`), scores, options);
    const rows = gaps.toRows().filter(({ measure }) => measure === "absoluteError");
    expect(rows.map(({ group }) => group)).toEqual(Object.keys(published));
    for (const { group, estimate, upper } of rows) {
      expect(upper).toBeLessThan(0);
      const [gap, standardError] = published[group];
      near(estimate, gap, 1.96 * standardError);
    }
  }
});

it("links to its register with no wrong link", () => {
  const keys = ["school", "year", "birthDate", "gender"];
  const { table, links } = linkRecords(cohort.students, cohort.register, {
    keys,
    loose: ["postalCode", "nationality"],
  });
  expect(links.rowCount / table.rowCount).toBeGreaterThan(0.98);
  expect(
    filter(table, (row) => row.registered !== null && row.registered !== row.student).rowCount,
  ).toBe(0);
});
