import { expect, it } from "vitest";
import { marketFrom, placements } from "../market/markets.fixture";
import { boston } from "../mechanisms/boston";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "../rules/apply-rules";
import { blockingPairs } from "./blocking-pairs";
import { createMatching } from "./create-matching";

const seats = { closed: 0, law: 1, art: 1, math: 1, music: 5, dance: 1 };
const market = marketFrom(
  seats,
  {
    A: { closed: 9, law: 5, art: 5, math: null, music: 5, dance: 5 },
    B: { law: 7 },
    C: { art: 5 },
    D: { math: 1 },
  },
  { A: { ticket: 2 }, B: { ticket: 3 }, C: { ticket: 1 }, D: { ticket: 4 } },
);
const options = { lottery: { column: "ticket" } };

it("says why not for each choice above the one received", () => {
  const rows = deferredAcceptance(market, options).explain("A").toRows();
  expect(
    rows.map(({ rank, program, score, cutoff, reason }) => [rank, program, score, cutoff, reason]),
  ).toEqual([
    [1, "closed", 9, null, "no seats"],
    [2, "law", 5, 7, "score"],
    [3, "art", 5, 5, "lottery"],
    [4, "math", null, 1, "ineligible"],
    [5, "music", 5, null, "admitted"],
  ]);
  expect(rows[1].explanation).toBe("The score of 5 is below the cutoff of 7.");
  expect(() => deferredAcceptance(market).explain("Z")).toThrow(/no applicant "Z"/);
});

it("explains the list cap and a rejected tie", () => {
  const matching = deferredAcceptance(applyRules(market, { listCap: 3 }), { ties: "reject-all" });
  expect(matching.explain("A").column("reason")).toEqual([
    "no seats",
    "score",
    "tie",
    "list cap",
    "list cap",
    "list cap",
  ]);
  expect(matching.cutoffs().toRows()[2]).toMatchObject({ admitted: 0, refused: 2, status: "tie" });
});

it("gives each program's cutoff and status", () => {
  expect(deferredAcceptance(market, options).cutoffs().toRows().map(Object.values)).toEqual([
    ["closed", 0, 0, 1, null, 0, "no seats"],
    ["law", 1, 1, 1, 7, 0, "full"],
    ["art", 1, 1, 1, 5, 1, "full"],
    ["math", 1, 1, 0, 1, 0, "full"],
    ["music", 5, 1, 0, null, 0, "seats left"],
    ["dance", 1, 0, 0, null, 0, "seats left"],
  ]);
});

it("explains and cuts off by quota", () => {
  const plain = marketFrom(
    { law: 2 },
    { A: { law: 9 }, B: { law: 8 }, C: { law: 4 }, D: { law: 3 } },
    { A: { low: 0 }, B: { low: 0 }, C: { low: 1 }, D: { low: 1 } },
  );
  const reserved = applyRules(plain, { quotas: [{ name: "low", seats: 1, eligibility: "low" }] });
  const matching = deferredAcceptance(reserved);
  expect(placements(matching, "quota")).toEqual({ A: "open", B: null, C: "low", D: null });
  expect(matching.cutoffs().toRows()).toMatchObject([
    { quota: "low", cutoff: 4 },
    { quota: "open", cutoff: 9 },
  ]);
  expect(matching.explain("B").toRows()).toMatchObject([
    { quota: "low", reason: "ineligible" },
    { quota: "open", reason: "score" },
  ]);
  expect(blockingPairs(reserved, deferredAcceptance(plain)).toRows()).toMatchObject([
    { applicant: "C", quota: "low", reason: "empty seat" },
    { applicant: "D", quota: "low", reason: "empty seat" },
  ]);
  expect(blockingPairs(plain, matching).toRows()).toMatchObject([
    { applicant: "B", cutoff: 4, reason: "passed over" },
  ]);
});

it("says where a mechanism passed someone over", () => {
  const small = marketFrom(
    { law: 1, art: 1 },
    { A: { law: 9 }, B: { law: 8, art: 8 }, C: { art: 1 } },
  );
  expect(boston(small).explain("B").column("reason")).toEqual(["score", "passed over"]);
  expect(blockingPairs(small, boston(small)).toRows()).toEqual([
    { applicant: "B", program: "art", rank: 2, score: 8, cutoff: 1, reason: "passed over" },
  ]);
  expect(() => blockingPairs(market, boston(small))).toThrow(/auditAllocation/);
  expect(() => createMatching(small, [1, -1, -1])).toThrow(
    /choice 1 is not on the list of applicant "A"/,
  );
});

it("finds what breaks score-limit stability", () => {
  const tied = marketFrom({ law: 2 }, { A: { law: 5 }, B: { law: 5 }, C: { law: 5 } });
  const blocking = (choice, ties) =>
    blockingPairs(tied, createMatching(tied, choice, { ties })).column("applicant");
  expect(blocking([0, 1, -1], "lottery")).toEqual([]);
  expect(blocking([0, 1, -1], "admit-all")).toEqual(["C"]);
  expect(blocking([0, 1, -1], "reject-all")).toEqual(["C"]);
  expect(blocking([-1, -1, -1], "reject-all")).toEqual([]);
  expect(blocking([-1, -1, -1], "admit-all")).toEqual(["A", "B", "C"]);
});
