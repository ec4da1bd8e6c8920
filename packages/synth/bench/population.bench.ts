import { join, parseCsv, toCsv } from "@adm/core";
import {
  factorizationMachine,
  firstYearGrades,
  fitPopulation,
  generateCohort,
  rankingMachine,
} from "@adm/synth";
import { liveMemory, record, time } from "../../../scripts/bench/harness";
import { NORWAY_DOMAIN } from "./norway-domain";

const applicants = (size: number): string => `${size.toLocaleString("en-US")} applicants`;

for (const [preset, size] of [
  ["norway", 18_000],
  ["norway", 180_000],
  ["norway", 1_800_000],
  ["iran", 71_918],
  ["catalonia", 45_000],
] as const)
  await time(
    "generateCohort",
    `${preset}, ${applicants(size)}`,
    () => generateCohort({ preset, size }),
    2,
  );

const FORMULA = "grade ~ gpa + exam + gender + income + program";
for (const size of [5000, 50_000]) {
  const cohort = generateCohort({ size });
  const students = join(cohort.outcomes, cohort.applicants, { by: "applicant" });
  const [rows, text] = [students.toRows(), toCsv(students)];
  const input = `${students.rowCount.toLocaleString("en-US")} rows`;
  await time(
    "factorizationMachine",
    `${input}, columns`,
    () => factorizationMachine(students, FORMULA),
    2,
  );
  await time(
    "factorizationMachine",
    `${input}, rows`,
    () => factorizationMachine(rows, FORMULA),
    2,
  );
  await time(
    "factorizationMachine",
    `${input}, CSV`,
    () => factorizationMachine(parseCsv(text), FORMULA),
    2,
  );
  const sides = { persons: cohort.applicants, items: cohort.programs };
  await time("rankingMachine", `${applicants(size)}, columns`, () =>
    rankingMachine(cohort.applications, sides),
  );
  const exams = rows.flatMap(({ applicant, program }) =>
    [..."ABCDEFCB"].map((grade, course) => ({
      applicant,
      program,
      course,
      grade,
      credits: 7.5,
      year: 2020,
    })),
  );
  await time(
    "firstYearGrades",
    `${exams.length.toLocaleString("en-US")} exams, rows`,
    () => firstYearGrades(exams),
    2,
  );
}

for (const size of [18_000, 180_000]) {
  const cohort = generateCohort({ size });
  for (const privacy of ["none", { epsilon: 1, delta: 1e-6, domain: NORWAY_DOMAIN }] as const) {
    const input = `${applicants(size)}, ${privacy === "none" ? "no privacy" : "ε = 1"}`;
    const began = performance.now();
    const population = await fitPopulation(cohort, { privacy });
    record({ feature: "fitPopulation", input, value: (performance.now() - began) / 1000 });
    const before = liveMemory().arrayBuffers;
    await time("Population.sample", input, () => population.sample(size));
    // An applicants × programs matrix of single bytes would take 360 MB at the larger size, and of doubles 2,880.
    const value = (process.memoryUsage().arrayBuffers - before) / 1e6;
    if (size === 180_000)
      record({ feature: "Population.sample, arrays held on return", input, value, unit: "MB" });
  }
}
