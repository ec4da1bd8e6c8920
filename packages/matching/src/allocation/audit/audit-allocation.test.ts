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
  expect(audit.differences.toRows()[1]).toEqual({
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
