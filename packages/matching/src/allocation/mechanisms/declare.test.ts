import { expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import { lotteryNumbers } from "../market/lottery";
import { byTicket, marketFrom, placements, seeds, someQuotas } from "../market/markets.fixture";
import { blockingPairs } from "../results/blocking-pairs";
import { createMatching } from "../results/create-matching";
import { allocate } from "../rounds/allocate";
import { applyRules } from "../rules/apply-rules";
import { smallRound } from "../rules/rounds.fixture";
import { defineMechanism } from "./declare";
import { deferredAcceptance } from "./deferred-acceptance";
import { topTradingCycles } from "./top-trading-cycles";

/** Deferred acceptance as a researcher would write it, with no thought for ties. */
function propose({ listStart, program, score, seats }, order = (c, d) => score[d] - score[c]) {
  const choice = Array.from(listStart.subarray(0, -1));
  const held = Array.from(seats, () => []);
  for (const free = [...choice.keys()]; free.length > 0;) {
    const a = free.pop();
    while (choice[a] < listStart[a + 1] && Number.isNaN(score[choice[a]])) choice[a]++;
    if (choice[a] === listStart[a + 1]) choice[a] = -1;
    else {
      const p = program[choice[a]];
      held[p] = [...held[p], a].sort((x, y) => order(choice[x], choice[y]));
      for (const refused of held[p].splice(seats[p])) {
        choice[refused]++;
        free.push(refused);
      }
    }
  }
  return choice;
}

const plain = (market, options) => createMatching(market, propose(market), options);

it("gives a plain deferred acceptance the built-in's lottery", () => {
  for (const seed of seeds(90)) {
    const market = applyRules(
      createMarket(smallRound(seed, { applicants: 30 })),
      seed % 2 ? { tiers: ["woman"] } : {},
    );
    const options = { seed, ...[{}, { lottery: "per-program" }, byTicket][seed % 3] };
    const expected = deferredAcceptance(market, options);
    const matching = allocate(market, { ...options, mechanism: plain });
    expect(matching.choice, `seed ${seed}`).toEqual(expected.choice);
    expect(matching.cutoffs().toRows()).toEqual(expected.cutoffs().toRows());
    const numbers = lotteryNumbers(market, options);
    const order = (c, d) => market.score[d] - market.score[c] || numbers[c] - numbers[d];
    expect(propose(market, order)).toEqual([...expected.choice]);
  }
});

it("refuses each rule that a mechanism does not declare, and applies those around it that it does", () => {
  const market = createMarket(smallRound(3, { common: true }));
  const under = (rules, mechanism, options) =>
    allocate(applyRules(market, rules), { mechanism, ...options });
  expect(() => under({ sharedCaps: [{ name: "all", seats: 5, programs: "1" }] }, plain)).toThrow(
    /plain cannot follow the shared cap "all"/,
  );
  expect(() => under({ quotas: [{ name: "low", share: 0.5, hard: true }] }, plain)).toThrow(
    /quota "low"/,
  );
  expect(() => under({}, plain, { ties: "admit-all" })).toThrow(/not "admit-all"/);
  const rules = { guarantee: "current", minimumEnrollment: 2 };
  expect(() => under(rules, plain)).toThrow(/guaranteed places/);
  const mine = defineMechanism(
    { name: "mine", follows: ["guarantee", "minimumEnrollment"] },
    (stage) => propose(stage),
  );
  expect(under(rules, mine).choice).toEqual(under(rules).choice);
  expect(() => defineMechanism({ name: "mine", follows: ["quota"] }, propose)).toThrow(/follows/);
});

it("passes a mechanism's own options on, and still catches a misspelt one", () => {
  const market = marketFrom({ law: 1 }, { A: { law: 1 } });
  const place = (_, { admit }) => [admit ? 0 : -1];
  const named = defineMechanism({ name: "named", optionNames: ["admit"] }, place);
  for (const mechanism of [named, place]) {
    expect(placements(allocate(market, { mechanism, admit: true }))).toEqual({ A: "law" });
    expect(() => allocate(market, { mechanism, lotery: "single" })).toThrow(
      /Did you mean "lottery"/,
    );
  }
  expect(() => allocate(market, { mechanism: named, admits: true })).toThrow(
    /Did you mean "admit"/,
  );
  expect(() => allocate(market, { admit: true })).toThrow(/unknown option/);
});

it("leaves no reserved seat empty beside an unplaced applicant under top trading cycles", () => {
  const market = marketFrom(
    { p0: 3, p1: 2 },
    { a0: { p0: 0 }, a2: { p0: 0 }, a1: { p0: 0, p1: 0 }, a4: { p1: 0, p0: 0 } },
    { a0: { g: 0, h: 0 }, a2: { g: 0, h: 0 }, a1: { g: 1, h: 1 }, a4: { g: 1, h: 0 } },
  );
  const ruled = applyRules(market, {
    quotas: [
      { name: "g", seats: 1, eligibility: "g" },
      { name: "h", seats: { p1: 1 }, eligibility: "h" },
    ],
    precedence: ["open", "h", "g"],
  });
  for (const seed of seeds(60))
    for (const lottery of ["single", "per-program"])
      expect(topTradingCycles(ruled, { seed, lottery }).program).not.toContain(-1);
  for (const seed of seeds(300)) {
    const random = applyRules(createMarket(smallRound(seed)), someQuotas(seed));
    expect(
      blockingPairs(random, topTradingCycles(random)).column("reason"),
      `seed ${seed}`,
    ).not.toContain("empty seat");
  }
});
