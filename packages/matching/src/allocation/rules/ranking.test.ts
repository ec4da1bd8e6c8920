import { describe, expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import { marketFrom, placements, seeds } from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "./apply-rules";
import {
  choicesOf,
  expectHeld,
  expectSound,
  run,
  slowMatch,
  smallRound,
  sortedBy,
  variant,
} from "./rounds.fixture";

it("ranks by tier, score, tie-breaks and lottery, in general and in a quota", () => {
  for (const seed of seeds(120)) {
    const tables = smallRound(seed);
    const { rules, listCap, chooser } = variant(seed);
    const sign = seed % 3 ? 1 : -1;
    const general = (row) => [
      row.near === row.program ? 2 : row.woman,
      sign * row.score,
      row.other,
      -row.born,
    ];
    const inQuota = (row) => [row.rural, sign * row.score, row.other, -row.born];
    const matching = run(tables, {
      ...rules,
      quotas: rules.quotas?.map((quota) => ({ ...quota, tiers: ["rural"] })),
      tiers: ["near == program", "woman"],
      first: sign > 0 ? "highest" : "lowest",
      tieBreaks: ["other", { score: "born", first: "lowest" }],
    });
    const pick = (rows, seats, quota) =>
      sortedBy(rows, quota === "low" ? inQuota : general).slice(0, seats);
    expectHeld(
      matching,
      slowMatch(tables.programs, choicesOf(tables, listCap), chooser(pick)),
      seed,
    );
    expectSound(matching, seed);
  }
});

it("keeps apart criteria that one number could not hold", () => {
  const columns = (last) => ({ a: 1e15 + 0.125, b: 1e-9, c: 1e12, d: last });
  const far = { a: 0, b: 1e9, c: 0, d: 1e11 };
  const market = marketFrom(
    { law: 1 },
    { A: { law: 1 }, B: { law: 1 }, C: { law: 1 } },
    { A: columns(0.1), B: columns(0.2), C: far },
  );
  const ruled = applyRules(market, { score: "a", tieBreaks: ["b", "c", "d"] });
  for (const seed of seeds(10))
    expect(placements(deferredAcceptance(ruled, { seed })).B).toBe("law");
});

const school = marketFrom(
  { oak: 2 },
  { A: { oak: 1 }, B: { oak: 49 / 3 }, C: { oak: 49 / 3 }, D: { oak: 20 }, E: { oak: 8 } },
  {
    A: { sibling: 1, math: 1 },
    B: { sibling: 1, math: 7 },
    C: { sibling: 1, math: 6 },
    D: { sibling: 0, math: 9 },
    E: { sibling: 1, math: 1 },
  },
);

it("explains and gives cutoffs in the office's terms", () => {
  const tiers = [{ name: "sibling at the school", when: "sibling" }];
  const matching = deferredAcceptance(applyRules(school, { seats: 1, tiers, tieBreaks: ["math"] }));
  expect(["B", "C", "D", "E"].map((id) => matching.explain(id).column("explanation")[0])).toEqual([
    'Admitted in the tier "sibling at the school" with a score of 16.333.',
    "Tied with the last admitted on a score of 16.333, but lower in math, where the highest goes first.",
    'The last seat went to the tier "sibling at the school", and the applicant is in none of the tiers.',
    "The score of 8 is below the cutoff of 16.333.",
  ]);
  expect(matching.reasons().column("reason")).toEqual([
    "score",
    "admitted",
    "tie-break",
    "tier",
    "score",
  ]);
  expect(matching.cutoffs().toRows()).toMatchObject([
    {
      tier: "sibling at the school",
      cutoff: 49 / 3,
      byLottery: 0,
      terms:
        'in the tier "sibling at the school", a score of 16.333 or higher, then the highest math',
    },
  ]);
  expect(matching.toTable().column("score")[1]).toBe(49 / 3);
});

it("gives ranks as they are written where the lowest goes first", () => {
  const matching = deferredAcceptance(applyRules(school, { first: "lowest" }));
  expect(matching.cutoffs().column("cutoff")[0]).toBe(8);
  expect(matching.explain("D").column("explanation")).toEqual([
    "The score of 20 is above the cutoff of 8, and the lowest goes first.",
  ]);
});

it("refuses a direction that can be read in two ways", () => {
  const quotas = [{ name: "own", seats: 1, score: "math" }];
  expect(() => applyRules(school, { first: "lowest", quotas })).toThrow(/quota "own".*Add first/);
  expect(() => applyRules(school, { first: "lowest", bonuses: [{ points: 1 }] })).toThrow(
    /would do harm/,
  );
});

it("reads a list cap and a first choice by the same ranks", () => {
  const market = createMarket({
    programs: [{ program: "law", seats: 2 }],
    applications: [
      { applicant: "A", program: "law", rank: 3, score: 1 },
      { applicant: "B", program: "law", rank: 1, score: 1 },
    ],
  });
  const capped = (listCap) => deferredAcceptance(applyRules(market, { listCap }));
  expect([...capped(1).rank]).toEqual([0, 1]);
  expect(capped(1).explain("A").column("reason")).toEqual(["list cap"]);
  expect([...capped(3).rank]).toEqual([3, 1]);
});

it("prints a market, which stays plain data", () => {
  const ruled = applyRules(school, { tiers: ["sibling"], listCap: 2 });
  expect(String(ruled)).toBe(
    "Market of 5 applicants, with 5 choices among 1 program and 2 seats.\nRules: tiers, listCap 2.",
  );
  expect(structuredClone(ruled).score).toEqual(ruled.score);
});

describe("a test beside arithmetic", () => {
  const market = createMarket({
    programs: [{ program: "law", seats: 1 }],
    applications: [{ applicant: "a", program: "law", rank: 1, score: 7, age: 20 }],
  });

  it.each([
    { score: "score + 2 * age > 21" },
    { score: "age == 20 * 2 + score" },
    { score: "score + age == 20", bonuses: [{ points: 1 }] },
    { bonuses: [{ points: "2 * age > 21", when: "age > 0" }] },
  ])("is refused as a whole score: %j", (rules) => {
    expect(() => applyRules(market, rules)).toThrow("gpa + (age > 21)");
  });

  it("is taken as a condition, or in parentheses", () => {
    const when = "score + age > 21";
    const rules = { score: `(${when})`, eligibility: when, bonuses: [{ points: 2, when }] };
    expect([...applyRules(market, rules).score]).toEqual([3]);
  });
});
