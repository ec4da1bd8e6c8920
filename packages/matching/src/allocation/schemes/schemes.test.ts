import { expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import { marketFrom, placements } from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "../rules/apply-rules";
import { cataloniaRules } from "./catalonia";
import { iranRules } from "./iran";
import { norwayRules } from "./norway";

function oneProgram(program, applicants) {
  const applications = applicants.map(({ applicant }) => ({
    applicant,
    program: program.program,
    rank: 1,
  }));
  return createMarket({ programs: [program], applicants, applications }, { scores: "none" });
}

it("follows Norway's quotas and points", () => {
  const usual = {
    gender: "female",
    age: 19,
    firstDiploma: 1,
    military: 0,
    sciencePoints: 0,
    qualified: 1,
    sami: 0,
  };
  const market = oneProgram({ program: "nursing", seats: 4, genderPointsFor: "male" }, [
    { ...usual, applicant: "young", gpa: 4.1, age: 21, military: 1, sciencePoints: 1.5 },
    { ...usual, applicant: "man", gpa: 4, gender: "male" },
    { ...usual, applicant: "older", gpa: 3.5, age: 30, military: 1 },
    { ...usual, applicant: "late", gpa: 4.4, firstDiploma: 0 },
    { ...usual, applicant: "unqualified", gpa: 6, qualified: 0 },
    { ...usual, applicant: "north", gpa: 2, sami: 1 },
  ]);
  const specialQuotas = [{ name: "sami", seats: 1, eligibility: "sami" }];
  const rows = deferredAcceptance(applyRules(market, norwayRules({ specialQuotas })))
    .toTable()
    .toRows();
  expect(rows.map(({ quota, score }) => [quota, score])).toEqual([
    ["firstTime", 42.5],
    ["firstTime", 42],
    ["open", 45],
    [null, null],
    [null, null],
    ["sami", 20],
  ]);
});

it("puts the older of two Norwegian applicants first, and counts each kind of extra point once", () => {
  const usual = {
    gender: "female",
    gpa: 4,
    age: 19,
    firstDiploma: 0,
    military: 0,
    folk: 0,
    studied: 0,
    sciencePoints: 0,
    language: 0,
    qualified: 1,
  };
  const market = oneProgram({ program: "law", seats: 1, genderPointsFor: "male" }, [
    { ...usual, applicant: "young", gpa: 5.2, firstDiploma: 1 },
    { ...usual, applicant: "old", gpa: 4.2, age: 23, military: 1, folk: 1, firstDiploma: 1 },
    { ...usual, applicant: "student", studied: 1, sciencePoints: 3.5, language: 1 },
  ]);
  const options = { folkHighSchool: "folk", earlierStudy: "studied", languagePoints: "language" };
  const ordinary = applyRules(market, norwayRules({ ...options, firstTimeShare: 0 }));
  expect([...ordinary.priority.score]).toEqual([52, 52, 46]);
  for (const seed of [1, 2, 3, 4, 5, 6])
    expect(placements(deferredAcceptance(ordinary, { seed })).old).toBe("law");
  const firstTime = (firstTimeAge) =>
    applyRules(market, norwayRules({ ...options, firstTimeAge })).quotas[0].priority.score[1];
  expect([firstTime(21), firstTime(23)]).toEqual([NaN, 42]);
});

it("needs a weighted mark of 5 in Catalonia, and not only the exam's 4", () => {
  const market = oneProgram({ program: "law", seats: 9 }, [
    { applicant: "short", gpa: 5, exam: 4 },
    { applicant: "just", gpa: 5.6, exam: 4.1 },
  ]);
  expect([...applyRules(market, cataloniaRules()).score]).toEqual([NaN, 5]);
});

it("counts the two Catalan field exams that are worth most at the program", () => {
  const market = oneProgram(
    { program: "physics", seats: 9, mathWeight: 0.2, artWeight: 0.1, biologyWeight: 0.2 },
    [
      { applicant: "three", gpa: 7, exam: 8, math: 6, art: 10, biology: 5.5 },
      { applicant: "failedField", gpa: 7, exam: 8, math: 4.9, art: 10 },
      { applicant: "none", gpa: 8, exam: 4 },
      { applicant: "failed", gpa: 10, exam: 3.99, math: 10 },
    ],
  );
  const fieldExams = ["math", "art", "biology"].map((exam) => ({ exam, weight: `${exam}Weight` }));
  expect([...applyRules(market, cataloniaRules({ fieldExams })).score]).toEqual([
    9.7,
    8.4,
    6.4,
    NaN,
  ]);
  expect([...applyRules(market, cataloniaRules()).score]).toEqual([7.4, 7.4, 6.4, NaN]);
});

it("ranks by Iran's national exam, within the cap", () => {
  const market = marketFrom(
    { law: 1, art: 1 },
    { A: { law: 9, art: 9 }, B: { law: 1 } },
    { A: { nationalRank: 2 }, B: { nationalRank: 1 } },
  );
  expect(placements(deferredAcceptance(applyRules(market, iranRules())))).toEqual({
    A: "art",
    B: "law",
  });
  expect(placements(deferredAcceptance(applyRules(market, iranRules({ listCap: 1 }))))).toEqual({
    A: null,
    B: "law",
  });
});
