import { derive, filter } from "@adm/core";
import { beforeAll, expect, it } from "vitest";
import { createMarket } from "../../allocation/market/create-market";
import { deferredAcceptance } from "../../allocation/mechanisms/deferred-acceptance";
import { FORMULA, strategicCohort, TRUTH } from "./planted.fixture";
import { rankOrderedLogit } from "./rank-ordered-logit";
import { stabilityLogit } from "./stability-logit";

let cohort;
beforeAll(async () => {
  cohort = (await strategicCohort({ size: 2000, cap: 4 })).strategic;
});

const errors = (fit) =>
  Object.keys(TRUTH).map(
    (term) => Math.abs(fit.coefficients[term] - TRUTH[term]) / fit.standardErrors[term],
  );

it("recovers planted tastes from strategic lists, where both readings of the lists fail", () => {
  expect(Math.max(...errors(stabilityLogit(cohort, FORMULA)))).toBeLessThan(2.6);
  for (const unlisted of ["worse", "ignored"])
    expect(Math.min(...errors(rankOrderedLogit(cohort, FORMULA, { unlisted })))).toBeGreaterThan(4);
});

it("is the logit on each applicant's feasible programs, with scores that differ by program", () => {
  const programs = cohort.programs.toRows();
  const long = cohort.applicants.toRows().flatMap((applicant) =>
    programs.map((program) => {
      const distance = Math.sqrt(
        (applicant.homeX - program.campusX) ** 2 + (applicant.homeY - program.campusY) ** 2,
      );
      return {
        ...applicant,
        ...program,
        distance,
        score: -applicant.nationalRank + 100.5 * (distance < 1),
      };
    }),
  );
  const scoreOf = new Map(long.map((row) => [row.applicant + row.program, row.score]));
  const applications = derive(cohort.applications, {
    score: (row) => scoreOf.get(row.applicant + row.program),
  });
  const matching = deferredAcceptance(createMarket({ ...cohort, applications }));
  const cutoffs = new Map(
    matching
      .cutoffs()
      .toRows()
      .map((row) => [row.program, row.cutoff ?? -Infinity]),
  );
  const placed = new Map(
    matching
      .toTable()
      .toRows()
      .map((row) => [row.applicant, row.program]),
  );
  const rows = long.map((row) => ({
    ...row,
    cutoff: cutoffs.get(row.program),
    rank: placed.get(row.applicant) === row.program ? 1 : null,
  }));
  const wanted = rankOrderedLogit(rows, FORMULA, {
    person: "applicant",
    available: "score >= cutoff",
  });
  const fit = stabilityLogit(cohort, FORMULA, { score: "100.5 * (distance < 1) - nationalRank" });
  expect(fit.people).toBe(wanted.people);
  expect(fit.logLikelihood).toBeCloseTo(wanted.logLikelihood, 7);
  expect(fit.standardErrors.quality).toBeCloseTo(wanted.standardErrors.quality, 8);
});

it("takes published cutoffs for a sample of the market", () => {
  const matching = deferredAcceptance(createMarket(cohort));
  const programs = derive(cohort.programs, {
    last: matching
      .cutoffs()
      .column("cutoff")
      .map((score) => -score),
  });
  const sampled = (table) => filter(table, (row) => Number(row.applicant.slice(1)) % 2 === 0);
  const sample = {
    programs,
    applicants: sampled(cohort.applicants),
    applications: sampled(cohort.applications),
  };
  const fit = stabilityLogit(sample, FORMULA, {
    cutoff: "last",
    placements: sampled(matching.toTable()),
  });
  const applicants = derive(cohort.applicants, { weight: (_, row) => 1 - (row % 2) });
  const wanted = stabilityLogit({ ...cohort, applicants }, FORMULA, { weights: "weight" });
  expect(fit.logLikelihood).toBeCloseTo(wanted.logLikelihood, 8);
  expect(() => stabilityLogit(sample, FORMULA, { cutoff: "last" })).toThrow(/needs "placements"/);
});

it("leaves out the places that a lottery decided, and stays right", async () => {
  const { truthful } = await strategicCohort({ size: 2000 });
  const fit = stabilityLogit(truthful, FORMULA, { score: "-floor(nationalRank / 250)" });
  expect(fit.peopleWithoutChoice).toBeGreaterThan(200);
  expect(Math.max(...errors(fit))).toBeLessThan(2.6);
});
