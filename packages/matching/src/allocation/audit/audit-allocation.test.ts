import { expect, it } from "vitest";
import { marketFrom } from "../market/markets.fixture";
import { applyRules } from "../rules/apply-rules";
import { auditAllocation } from "./audit-allocation";

const market = marketFrom(
  { law: 1, art: 2, math: 1 },
  { A: { law: 9 }, B: { law: 8, art: 8 }, C: { law: 7, art: null }, D: { art: 5 }, E: { math: 1 } },
  { A: { low: 0 }, B: { low: 0 }, C: { low: 1 }, D: { low: 0 }, E: { low: 0 } },
);
const official = (placed) =>
  Object.entries(placed).map(([Applicant, Program]) => ({ Applicant, Program }));

it("lists blocking pairs, over-filled programs, irregular placements and differences", () => {
  const audit = auditAllocation(market, official({ A: null, B: "law", C: "art", D: "law" }));
  expect(audit).toMatchObject({
    applicants: 5,
    absent: 1,
    placed: 3,
    firstChoice: 1,
    agreed: 0,
    offersReproduced: 0,
  });
  expect(
    audit.blockingPairs
      .toRows()
      .map(({ applicant, program, reason }) => `${applicant} ${program} ${reason}`),
  ).toEqual(["A law passed over", "C law passed over", "D art empty seat", "E math empty seat"]);
  expect(audit.overfilled.toRows()).toMatchObject([{ program: "law", seats: 1, admitted: 2 }]);
  expect(audit.irregular.toRows()).toEqual([
    { applicant: "C", program: "art", reason: "ineligible" },
    { applicant: "D", program: "law", reason: "not listed" },
  ]);
  expect(audit.differences.toRows()[1]).toMatchObject({
    cause: "over seats",
    applicant: "B",
    official: "law",
    officialRank: 1,
    ours: "art",
    ourRank: 2,
  });
  expect(String(audit)).toContain(
    "4 blocking pairs for 4 applicants, 1 over-filled limit and 2 placements",
  );
});

it("works out the quotas where the table does not give them", () => {
  const placed = official({ A: "law", B: "art", D: "art", E: "math" });
  expect(auditAllocation(market, placed)).toMatchObject({ agreement: 1, offersReproduced: 1 });
  const hard = applyRules(market, {
    quotas: [{ name: "low", seats: { law: 1 }, eligibility: "low", hard: true }],
  });
  const audit = auditAllocation(hard, placed);
  expect(audit.overfilled.toRows()).toEqual([
    { program: "law", limit: "quota", name: "open", seats: 0, admitted: 1 },
  ]);
  expect(audit.blockingPairs.toRows()).toMatchObject([
    { applicant: "C", quota: "low", reason: "empty seat" },
  ]);
});

it("names unknown and repeated rows", () => {
  const rows = [...official({ A: "lwa", Z: "law" }), ...official({ A: "law" })];
  expect(() => auditAllocation(market, rows)).toThrow(
    /3 faults.*row 3: "A" is in row 1 too.*row 2: "Z" is not in the applicants.*row 1: "lwa"/s,
  );
});

it("finds the loser of a supplied lottery in the winner's seat", () => {
  const tied = marketFrom(
    { law: 1 },
    { A: { law: 5 }, B: { law: 5 } },
    { A: { draw: 1 }, B: { draw: 2 } },
  );
  const loser = official({ A: null, B: "law" });
  const byDraw = { lottery: { column: "draw" } };
  expect(auditAllocation(tied, loser).blockingPairs.rowCount).toBe(0);
  expect(auditAllocation(tied, loser, byDraw).blockingPairs.toRows()).toMatchObject([
    { applicant: "A", program: "law", reason: "passed over" },
  ]);
  expect(auditAllocation(tied, official({ A: "law" }), byDraw).blockingPairs.rowCount).toBe(0);
});

it("does the same under a shared cap", () => {
  const two = marketFrom(
    { law: 1, art: 1 },
    { A: { law: 5 }, B: { art: 5 } },
    { A: { draw: 1 }, B: { draw: 2 } },
  );
  const capped = applyRules(two, { sharedCaps: [{ name: "all", seats: 1, programs: "1" }] });
  const pairs = (placed) =>
    auditAllocation(capped, official(placed), { lottery: { column: "draw" } }).blockingPairs;
  expect([pairs({ B: "art" }).rowCount, pairs({ A: "law" }).rowCount]).toEqual([1, 0]);
});

it("traces differences to a missing reserve, and tells them from their knock-on effects", () => {
  const lists = {
    A: { law: 9, art: 9 },
    B: { law: 2 },
    C: { art: 5, math: 5 },
    D: { math: null, art: 1 },
  };
  const low = { A: { low: 0 }, B: { low: 1 }, C: { low: 0 }, D: { low: 0 } };
  const plain = marketFrom({ law: 1, art: 1, math: 2 }, lists, low);
  const audit = auditAllocation(plain, official({ A: "art", B: "law", C: "math", D: "math" }), {
    groups: ["low"],
  });
  expect(audit.differences.toRows().map(({ cause, at }) => [cause, at])).toEqual([
    ["passed over", "law"],
    ["score", "law"],
    ["knock-on", "art"],
    ["ineligible", "math"],
  ]);
  expect(audit.causes.column("cause")).toEqual(["ineligible", "passed over", "score", "knock-on"]);
  expect(audit.causesByProgram.toRows()[1]).toEqual({
    program: "law",
    cause: "passed over",
    applicants: 1,
  });
  expect(audit.causesByGroup.toRows()).toContainEqual({
    grouping: "low",
    level: "1",
    cause: "score",
    applicants: 1,
    share: 1,
    cohortShare: 0.25,
  });
});
