import { expect, it } from "vitest";
import { auditAllocation } from "../audit/audit-allocation";
import { createMarket } from "../market/create-market";
import {
  byTicket,
  cumulativeOffers,
  marketFrom,
  placements,
  seeds,
  shuffled,
  smallTables,
  ticketsOf,
} from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { allocate } from "../rounds/allocate";
import { blockingPairs } from "../results/blocking-pairs";
import { applyRules } from "./apply-rules";

/** Programs 0 to 2 rank by one score and share nested caps; the others rank in their own ways. */
function cappedCase(seed) {
  const tables = smallTables(seed, { applicants: 25, programs: 6, levels: 2 + (seed % 7) });
  const ids = tables.programs.slice(0, 3).map(({ program }) => program);
  for (const row of tables.applications)
    if (ids.includes(row.program)) row.score = tables.applicants[row.applicant.slice(1)].merit;
  const sharedCaps = [
    { name: "faculty", seats: seed % 7, programs: ids },
    { name: "department", seats: seed % 5, programs: ids.slice(0, 2) },
  ];
  const quotas = seed % 2 ? [{ name: "low", share: 0.4, eligibility: "low", hard: true }] : [];
  return { tables, rules: { sharedCaps, quotas } };
}

it("gives the stable matching in which each group takes the best that fit", () => {
  for (const seed of seeds(400)) {
    const { tables, rules } = cappedCase(seed);
    const market = applyRules(createMarket(tables), rules);
    const ticket = ticketsOf(tables);
    const quotas = market.quotas ?? [market];
    const expected = cumulativeOffers(market, (offers) => {
      const held = [];
      const line = offers.toSorted(
        (x, y) => market.score[y.c] - market.score[x.c] || ticket[x.a] - ticket[y.a] || x.c - y.c,
      );
      for (const { a, p, c } of line) {
        const full = market.sharedCaps.some(
          ({ seats, programs }) =>
            programs.includes(p) &&
            held.filter((each) => programs.includes(each.p)).length >= seats,
        );
        const k = quotas.findIndex(
          ({ seats, score }, k) =>
            !Number.isNaN(score[c]) &&
            held.filter((each) => each.p === p && each.k === k).length < seats[p],
        );
        if (!full && k >= 0) held.push({ a, p, c, k });
      }
      return held;
    });
    const matching = deferredAcceptance(market, byTicket);
    expect([...matching.choice], `seed ${seed}`).toEqual(expected.map((each) => each?.c ?? -1));
    expect(blockingPairs(market, matching).toRows()).toEqual([]);
  }
});

it.each(["deferred-acceptance", "serial-dictatorship", "boston", "efficiency-adjusted"])(
  "%s keeps to the caps in any row order",
  (mechanism) => {
    const lottery = mechanism === "serial-dictatorship" ? "single" : "per-program";
    for (const seed of seeds(80)) {
      const { tables, rules } = cappedCase(seed);
      const [matching, other] = [tables, shuffled(tables, seed)].map((data) =>
        allocate(applyRules(createMarket(data), rules), { mechanism, lottery }),
      );
      expect(auditAllocation(matching.market, matching.toTable()).overfilled.toRows()).toEqual([]);
      expect(placements(other)).toEqual(placements(matching));
    }
  },
);

it("keeps held seats and the caps over rounds", () => {
  for (const seed of seeds(150)) {
    const { tables, rules } = cappedCase(seed);
    const market = applyRules(createMarket(tables), rules);
    const matching = allocate(market, { rounds: [{ decline: 0.4, accept: 0.3 }, {}] });
    const first = allocate(market, { rounds: [{ decline: 0.4, accept: 0.3 }] });
    expect(
      first.choice.every((c, a) => c < 0 || (matching.choice[a] >= 0 && matching.choice[a] <= c)),
    ).toBe(true);
    expect(auditAllocation(market, matching.toTable()).overfilled.toRows()).toEqual([]);
    expect(blockingPairs(market, matching).toRows(), `seed ${seed}`).toEqual([]);
  }
});

const market = marketFrom(
  { x: 2, y: 2, z: 2 },
  { A: { x: 9 }, B: { y: 8, z: 7 }, C: { x: 7 }, D: { y: 8 } },
  { A: { low: 1 }, B: { low: 0 }, C: { low: 0 }, D: { low: 0 } },
);
const cap = (name, programs, seats = 2) => ({ name, programs, seats });

it("names the cap in explanations and cutoffs, and counts its lottery", () => {
  const matching = deferredAcceptance(
    applyRules(market, { sharedCaps: [cap("science", 'program != "z"')] }),
  );
  expect(matching.explain("C").toRows()).toMatchObject([
    { reason: "shared cap", cutoff: 8, explanation: expect.stringContaining('"science"') },
  ]);
  expect(matching.cutoffs().toRows().slice(0, 2)).toMatchObject([
    { status: "shared cap", cutoff: 8, byLottery: 0 },
    { status: "shared cap", cutoff: 8, byLottery: 1 },
  ]);
});

it.each([
  [
    { sharedCaps: [cap("one", ["x", "y"]), cap("two", ["x", "z"])] },
    /shared cap "one" of policy "p": it shares program "x" with "two", but neither/,
  ],
  [
    { sharedCaps: [cap("late", ["y", "z"])] },
    /"late" of policy "p" has no common ranking: applicant "B" has the score 8 at "y" but 7 at "z"/,
  ],
  [
    { sharedCaps: [cap("one", ["x"])], quotas: [{ name: "low", seats: 1, eligibility: "low" }] },
    /"one".* no common ranking: the reserve "low"/,
  ],
  [{ sharedCaps: [cap("one", ["w"])] }, /shared cap "one".*no program "w"/],
  [{ sharedCaps: [cap("one", "seats > 5")] }, /"one".*covers no program/],
  [{ sharedCaps: [cap("one", ["x"]), cap("one", ["y"])] }, /another cap has this name/],
])("refuses contradictory caps: %j", (rules, message) => {
  expect(() => applyRules(market, rules, { name: 'policy "p"' })).toThrow(message);
});

it("refuses the tie rules and mechanisms that a cap leaves undefined", () => {
  const capped = applyRules(market, { sharedCaps: [cap("science", ["x", "y"])] });
  expect(() => deferredAcceptance(capped, { ties: "admit-all" })).toThrow(
    /"science" needs a strict ranking/,
  );
  expect(() => allocate(capped, { mechanism: "top-trading-cycles" })).toThrow(
    /cannot follow the shared cap "science"/,
  );
});
