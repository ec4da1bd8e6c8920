import { describe, expect, it } from "vitest";
import { generateCohort } from "./generate-cohort";

const PRESETS = ["norway", "iran", "catalonia"];
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const rowsOf = (cohort) =>
  Object.fromEntries(Object.entries(cohort).map(([name, table]) => [name, table.toRows()]));
const byId = (rows, id) => new Map(rows.map((row) => [row[id], row]));

describe.each(PRESETS)("the %s preset", (preset) => {
  it.each([1, 2, 30, 700])("is a valid market at size %i", (size) => {
    const { applicants, programs, applications, outcomes } = rowsOf(
      generateCohort({ preset, size }),
    );
    expect(byId(applicants, "applicant").size).toBe(size);
    const offered = byId(programs, "program");
    expect(offered.size).toBe(programs.length);
    const lists = new Map(applicants.map(({ applicant }) => [applicant, []]));
    const faulty = applications.filter(
      (row) =>
        lists.get(row.applicant).push(row.program) !== row.rank ||
        !offered.has(row.program) ||
        !(row.score > 0),
    );
    expect(faulty).toEqual([]);
    expect(
      [...lists.values()].every((list) => list.length > 0 && new Set(list).size === list.length),
    ).toBe(true);
    for (const { applicant, program } of outcomes) {
      expect(lists.get(applicant)).toContain(program);
      expect(--offered.get(program).seats).toBeGreaterThanOrEqual(0);
    }
  });

  it("depends on the seed alone", () => {
    const draw = (seed) => rowsOf(generateCohort({ preset, size: 50, seed }));
    expect(draw(3)).toEqual(draw(3));
    expect(draw(3).applications).not.toEqual(draw(4).applications);
  });

  it("has group gaps, home tastes and outcomes that follow grades", () => {
    const { applicants, programs, applications, outcomes } = rowsOf(
      generateCohort({ preset, size: 3000, listCap: 3 }),
    );
    const of = (column, keep) => mean(applicants.filter(keep).map((row) => row[column]));
    expect(of("gpa", (row) => row.gender === "female")).toBeGreaterThan(
      of("gpa", (row) => row.gender === "male"),
    );
    expect(of("exam", (row) => row.income === "high")).toBeGreaterThan(
      of("exam", (row) => row.income === "low"),
    );
    const [person, program] = [byId(applicants, "applicant"), byId(programs, "program")];
    const atHome = (who) =>
      mean(
        applications.map(
          (row, k) => +(person.get(who(k)).region === program.get(row.program).campusRegion),
        ),
      );
    expect(atHome((k) => applications[k].applicant)).toBeGreaterThan(
      atHome((k) => applications.at(-1 - k).applicant) + 0.1,
    );
    const middle = of("gpa", () => true);
    const grade = (above) =>
      mean(
        outcomes
          .filter((row) => person.get(row.applicant).gpa > middle === above)
          .map((row) => row.grade),
      );
    expect(grade(true)).toBeGreaterThan(grade(false) + 0.05);
  });
});

it("gives Iran the study's list lengths, and one program to a major and school", () => {
  const { applications, programs, applicants } = generateCohort({ preset: "iran", size: 4000 });
  expect(applications.rowCount / 4000).toBeCloseTo(63.66, -0.6);
  expect(applications.column("rank").filter((rank) => rank === 100).length / 4000).toBeCloseTo(
    0.25,
    1,
  );
  expect(new Set(programs.toRows().map((row) => row.major + row.school)).size).toBe(
    programs.rowCount,
  );
  expect(new Set(applicants.column("nationalRank")).size).toBe(4000);
});

it("takes the numbers of institutions and of seats", () => {
  const options = { preset: "iran", size: 300, programs: 100 };
  const { programs } = generateCohort({ ...options, institutions: 6, seatsPerApplicant: 1.5 });
  expect(new Set(programs.column("school")).size).toBe(6);
  expect(programs.column("seats").reduce((a, b) => a + b)).toBe(450);
  expect(() => generateCohort({ ...options, institutions: 2 })).toThrow(/at least 4 institutions/);
});

it("refuses a size past its limit", () => {
  expect(() => generateCohort({ size: 1e9 })).toThrow(/"size"/);
});
