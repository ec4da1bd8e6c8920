import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { admissionBeliefs } from "../beliefs/beliefs";
import { optimalPortfolio } from "../portfolio/portfolio";
import { evenChances, FORMULA, smallCohort, TRUTH } from "../models/planted.fixture";
import { welfareUnit } from "../models/welfare-unit";
import { strategicLists } from "./strategic-lists";

const cohort = smallCohort({ size: 280 });
const ids = cohort.programs.map(({ program }) => program);
const beliefs = admissionBeliefs(
  cohort.programs.map(({ program, quality }) => ({ program, last: 150 * Math.exp(-quality) })),
  { cutoff: "last", first: "lowest", uncertainty: 0.7 },
);
const utilities = { formula: FORMULA, coefficients: TRUTH };
const listOf = (lists, cap, applicant) =>
  lists
    .at(cap)
    .applications.toRows()
    .filter((row) => row.applicant === applicant)
    .map((row) => row.program);

it.each(["independent", "common-score"])(
  "gives each applicant their optimal portfolio under %s admissions",
  async (admissions) => {
    const lists = await strategicLists(cohort, {
      caps: [2, 4],
      utilities,
      beliefs,
      admissions,
      cost: 0.01,
    });
    for (const { applicant, nationalRank } of cohort.applicants.filter((_, i) => i % 31 === 0)) {
      const prospects = {
        utilities: ids.map((program) => lists.utility(applicant, program)),
        probabilities: beliefs.chances({ ranks: nationalRank, programs: ids }).column("chance"),
      };
      for (const cap of lists.caps) {
        const { choices } = optimalPortfolio({ ...prospects, admissions, cost: 0.01, cap });
        expect(listOf(lists, cap, applicant)).toEqual(choices.map((j) => ids[j]));
      }
    }
  },
);

it("values programs by the formula as a function of the two rows does", async () => {
  const model = {
    formula: "u ~ distance + distance:gender + major:income",
    coefficients: {
      "(Intercept)": 5,
      distance: -1,
      "distance:gender[male]": 0.5,
      "major[M1]:income": 2,
    },
    tastes: "none",
    outside: true,
  };
  const plain = (a, p) =>
    5 +
    Math.hypot(a.homeX - p.campusX, a.homeY - p.campusY) * (a.gender === "male" ? -0.5 : -1) +
    (p.major === "M1" ? 2 * a.income : 0);
  const [one, other] = await Promise.all(
    [model, plain].map((utilities) => strategicLists(cohort, { caps: 1, utilities, beliefs })),
  );
  for (const { applicant } of cohort.applicants)
    for (const program of ids)
      expect(one.utility(applicant, program)).toBeCloseTo(other.utility(applicant, program), 12);
});

it("draws the same tastes whatever the caps and the order of rows", async () => {
  const shuffle = (rows) =>
    Array.from(createRandom(4).permutation(rows.length), (row) => rows[row]);
  const shuffled = {
    applicants: shuffle(cohort.applicants),
    programs: shuffle(cohort.programs),
    applications: [],
  };
  const one = await strategicLists(cohort, { caps: [3, 8], utilities, beliefs });
  const other = await strategicLists(shuffled, { caps: 3, utilities, beliefs });
  for (const applicant of ["A0", "A120", "A279"])
    expect(listOf(other, 3, applicant)).toEqual(listOf(one, 3, applicant));
});

it("lists only what is available, and what beats the outside option", async () => {
  const lists = await strategicLists(cohort, {
    caps: Infinity,
    utilities: (_, p) => p.quality,
    beliefs: evenChances(cohort),
    available: 'major != "M0" | gender == "male"',
  });
  const good = cohort.programs
    .filter(({ quality }) => quality > 0)
    .sort((a, b) => b.quality - a.quality);
  for (const { applicant, gender } of cohort.applicants.slice(0, 6))
    expect(listOf(lists, Infinity, applicant)).toEqual(
      good.filter(({ major }) => major !== "M0" || gender === "male").map(({ program }) => program),
    );
});

it("names a misspelt coefficient, a missing rank and a utility that is no number", async () => {
  const run = (change, data = cohort) =>
    strategicLists(data, { caps: 2, utilities, beliefs, ...change });
  await expect(
    run({ utilities: { formula: FORMULA, coefficients: { qualty: 1 } } }),
  ).rejects.toThrow(/Did you mean "quality"/);
  await expect(run({ utilities: (_, p) => p.missing })).rejects.toThrow(
    /utility of "P0" to "A0" is undefined/,
  );
  await expect(run({ beliefs: undefined })).rejects.toThrow(/give "beliefs"/);
  const applicants = cohort.applicants.with(2, { ...cohort.applicants[2], nationalRank: null });
  await expect(run({}, { ...cohort, applicants })).rejects.toThrow(/"nationalRank", row 3/);
  await expect(run({ signal: AbortSignal.abort() })).rejects.toMatchObject({ code: "cancelled" });
});

it("counts welfare in kilometers only where distance is disliked", () => {
  const model = (slope, square) => ({
    formula: "u ~ I(distance/100) + I(distance^2) + quality",
    coefficients: { "I(distance/100)": slope, "I(distance^2)": square, quality: -2 },
  });
  expect(welfareUnit(cohort, model(-0.0493, 0)).utility).toBeCloseTo(0.000493, 8);
  expect(welfareUnit(cohort, model(0.0124, 0), "quality").utility).toBeCloseTo(2, 7);
  expect(() => welfareUnit(cohort, model(0.0124, 0))).toThrow(/do not dislike it/);
  expect(() => welfareUnit(cohort, model(0.0124, -1))).toThrow(/do not dislike it/);
});
