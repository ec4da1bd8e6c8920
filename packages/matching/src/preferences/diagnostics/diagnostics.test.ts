import { expect, it } from "vitest";
import { admissionBeliefs } from "../beliefs/beliefs";
import { FORMULA, strategicCohort, TRUTH } from "../models/planted.fixture";
import { rankOrderedLogit } from "../models/rank-ordered-logit";
import { compareLists } from "./compare-lists";
import { describeLists } from "./describe-lists";
import { holdOutApplicants, validateChoices } from "./validate-choices";
import { valuePlacements } from "./value-placements";

const programs = ["Ax", "Ay", "Az", "Bx"].map((program, j) => ({
  program,
  seats: 2,
  major: program[0],
  school: program[1],
  campusX: 100 * j,
  campusY: 0,
}));
const applicants = Array.from({ length: 10 }, (_, i) => ({
  applicant: `i${i}`,
  nationalRank: i + 1,
  homeX: 0,
  homeY: 0,
  gender: i < 4 ? "f" : "m",
}));
const listing = (listOf) =>
  applicants.flatMap(({ applicant }, i) =>
    listOf(i).map((program, at) => ({ applicant, program, rank: at + 1, score: -i })),
  );
const cohort = {
  applicants,
  programs,
  applications: listing((i) => (i < 5 ? ["Ax", "Ay", "Az"] : ["Bx", "Ax"])),
};
const near = { formula: "u ~ distance", coefficients: { distance: -0.01 } };

it("describes lists that can be counted by hand", () => {
  const found = describeLists(cohort, { bands: 2, characteristics: ["gender"] });
  const means = Object.fromEntries(found.summary.toRows().map((row) => [row.variable, row.mean]));
  expect(means).toMatchObject({
    "gender[f]": 0.4,
    listings: 2.5,
    "majors listed": 1.5,
    "schools listed": 2,
    unplaced: 0.3,
    "choice received": 11 / 7,
  });
  expect([found.cap, found.capBinds]).toEqual([3, 0.5]);
  expect(found.lengths.toRows()).toEqual([
    { length: 2, applicants: 5, share: 0.5, unplaced: 0.6 },
    { length: 3, applicants: 5, share: 0.5, unplaced: 0 },
  ]);
  expect([...found.byRank.column("meanLength")]).toEqual([3, 2]);
  expect([...found.received.column("share")]).toEqual([4 / 7, 2 / 7, 1 / 7]);
  const everyone = found.profiles.toRows().filter(({ group }) => group === "everyone");
  expect(everyone.map(({ mean }) => Math.round(mean))).toEqual([150, 50, 200]);
  expect(found.nesting.shares.toRows()).toEqual([
    { n: 2, major: 0.5, school: 0.5 },
    { n: 3, major: 0.5, school: 0 },
  ]);
  expect(found.nesting).toMatchObject({
    sameMajor: 0.5,
    sameSchool: 0.5,
    schoolsPerMajor: { mean: 25 / 15, median: 1 },
  });
  expect(String(found)).toContain("The cap of 3 binds for 50%");
});

it("compares predicted lists with actual ones", () => {
  const beliefs = admissionBeliefs(
    programs.map(({ program }) => ({ program, last: program === "Ax" ? 5 : null })),
    { cutoff: "last", uncertainty: 0 },
  );
  const found = compareLists(
    cohort,
    listing(() => ["Ax"]),
    { beliefs },
  );
  expect(found.overlap).toBeCloseTo((1 / 3 + 1 / 2) / 2, 12);
  expect(found.sameFirst).toBe(0.5);
  expect(found.summary.toRows().slice(0, 3)).toEqual([
    { measure: "listings", actual: 2.5, predicted: 1 },
    { measure: "full lists", actual: 0.5, predicted: 0 },
    { measure: "chance", actual: 0.8, predicted: 0.5 },
  ]);
});

it("scores the order of pairs", () => {
  const found = validateChoices(cohort, near);
  const loss = (gap) => Math.log1p(Math.exp(-gap));
  expect([found.pairs, found.accuracy]).toEqual([20, 0.5]);
  expect(found.logLoss).toBeCloseTo(((2 * loss(1) + loss(2)) / 3 + loss(-3)) / 2, 12);
});

it("finds a fit nearly as good as the truth on held-out applicants", async () => {
  const { truthful } = await strategicCohort({ size: 500 });
  const { training, heldOut } = holdOutApplicants(truthful, { share: 0.3 });
  expect(training.applicants.rowCount + heldOut.applicants.rowCount).toBe(500);
  expect(Math.abs(heldOut.applicants.rowCount - 150)).toBeLessThan(35);
  const best = validateChoices(heldOut, { formula: FORMULA, coefficients: TRUTH });
  expect(validateChoices(heldOut, rankOrderedLogit(training, FORMULA)).logLoss).toBeCloseTo(
    best.logLoss,
    2,
  );
  expect(best.accuracy).toBeGreaterThan(0.7);
});

it("values two years' placements in kilometers", () => {
  const placements = applicants.map(({ applicant }, i) => ({
    applicant,
    program: i < 9 ? "Ay" : null,
  }));
  const [first, second] = valuePlacements(
    [
      { year: 2012, ...cohort },
      { year: 2013, ...cohort, placements },
    ],
    near,
  ).table.toRows();
  expect(first).toMatchObject({ year: "2012", placed: 7, unplaced: 3, change: 0 });
  expect(second.change).toBeCloseTo(1000 / 7 - 100, 5);
});
