import { describe, expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import { marketFrom, placements } from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "./apply-rules";

const market = marketFrom(
  { law: 10, art: 5, closed: 0 },
  { A: { law: 0.1, art: 2, closed: 3 }, B: { art: 0.3, law: null } },
  { A: { gpa: 7, exam: 8, low: 1, extra: null }, B: { gpa: 8, exam: 6.5, low: 0, extra: 1 } },
);
const scores = (rules) => [...applyRules(market, rules).score];

describe("rankings", () => {
  it("tie where decimal arithmetic ties, bonuses included", () => {
    expect(new Set(scores({ score: "0.6 * gpa + 0.4 * exam" }))).toEqual(new Set([7.4]));
    expect(scores({ bonuses: [{ points: 0.2, when: "low" }] })).toEqual([0.3, 2.2, 3.2, 0.3, NaN]);
    expect(
      scores({
        score: "gpa",
        bonuses: [{ points: "seats / 10", when: "rank == 1" }, { points: -1 }],
      }),
    ).toEqual([7, 6, 6, 7.5, 7]);
  });

  it("close ineligible choices and those past the cap, and need no inputs there", () => {
    expect(scores({ score: "extra", eligibility: "not low" })).toEqual([NaN, NaN, NaN, 1, 1]);
    expect(scores({ score: "score + 1", listCap: 1 })).toEqual([1.1, NaN, NaN, 1.3, NaN]);
  });

  it("name the rule and the applicant of a blank input", () => {
    const run = () =>
      applyRules(
        market,
        { score: "gpa", bonuses: [{ name: "sport", points: "extra" }] },
        { name: 'policy "p"' },
      );
    expect(run).toThrow(
      /applicants, column "extra", row 1: blank for applicant "A".*bonus "sport" of policy "p"/,
    );
  });

  it("share the prepared lists", () => {
    expect(applyRules(market, { score: "gpa" }).program).toBe(market.program);
  });
});

it("sets seats by number, rule or program", () => {
  const seats = (rule) => [...applyRules(market, { seats: rule }).seats];
  expect([seats(2), seats("round(1.1 * seats)"), seats({ art: 7 })]).toEqual([
    [2, 2, 2],
    [11, 6, 0],
    [10, 7, 0],
  ]);
});

it("splits seats between quotas, never rounding past the total", () => {
  const split = (rules) =>
    applyRules(market, rules).quotas.map(({ name, seats }) => `${name} ${seats}`);
  expect(
    split({
      quotas: [
        { name: "a", share: 0.5 },
        { name: "b", share: 0.5 },
      ],
    }),
  ).toEqual(["a 5,3,0", "b 5,2,0", "open 0,0,0"]);
  expect(
    split({
      seats: "2 * seats",
      quotas: [{ name: "a", seats: "seats / 5", programs: ["law", "closed"] }],
    }),
  ).toEqual(["a 4,0,0", "open 16,10,0"]);
});

it("scores a market that came without scores", () => {
  const bare = createMarket(
    {
      programs: [{ program: "law", seats: 1 }],
      applications: ["A", "B"].map((applicant) => ({ applicant, program: "law", rank: 1 })),
    },
    { scores: "none" },
  );
  expect(
    placements(deferredAcceptance(applyRules(bare, { score: "5" }), { ties: "admit-all" })),
  ).toEqual({ A: "law", B: "law" });
});

const quota = (more) => ({ quotas: [{ name: "q", seats: 1, ...more }] });

it.each([
  [
    quota({ seats: 6 }),
    /quota "q" of policy "p": program "art" has 5 seats, but its quotas need 6/,
  ],
  [
    {
      quotas: [
        { name: "a", share: 0.6 },
        { name: "b", share: 0.6 },
      ],
    },
    /quota "a" and quota "b".*need 12/,
  ],
  [quota({ eligibility: "lwo" }), /eligibility of quota "q" of policy "p".*no column "lwo"/],
  [quota({ score: "gpa +" }), /the score of quota "q"/],
  [quota({ share: 0.1 }), /quota "q".*either seats or share/],
  [quota({ seats: undefined, share: "seats" }), /quota "q".*share of 10/],
  [quota({ seats: { lwa: 1 } }), /seats of quota "q".*Did you mean "law"/],
  [quota({ hard: true, passTo: "open" }), /hard quota passes no seats/],
  [quota({ passTo: "q" }), /only to a quota that is filled later/],
  [quota({ passTo: "opn" }), /Did you mean "open"/],
  [quota({ name: "open" }), /takes no seats/],
  [
    {
      quotas: [
        { name: "q", seats: 1 },
        { name: "q", seats: 1 },
      ],
    },
    /another quota has this name/,
  ],
  [{ ...quota({}), precedence: ["open"] }, /precedence.*leaves out the quota "q"/],
  [{ ...quota({}), precedence: ["q", "z"] }, /precedence.*no quota "z"/],
  [{ bonuses: [{ points: 1, when: "poor" }] }, /bonus 1 of policy "p".*no column "poor"/],
  [{ seats: "seats * 1.1" }, /the seats of policy "p": program "art" gets 5.5 seats/],
  [{ seats: -1 }, /gets -1 seats/],
  [{ listcap: 3 }, /Did you mean "listCap"/],
])("refuses %j", (rules, message) => {
  expect(() => applyRules(market, rules, { name: 'policy "p"' })).toThrow(message);
});

it("refuses to layer rules over quotas", () => {
  expect(() => applyRules(applyRules(market, quota({})), { score: "gpa" })).toThrow(
    /all the rules at once/,
  );
});
