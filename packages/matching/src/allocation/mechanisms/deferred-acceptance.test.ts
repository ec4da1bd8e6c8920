import { describe, expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import {
  byTicket,
  listsOf,
  marketFrom,
  noWorse,
  placements,
  seeds,
  shuffled,
  slowDeferredAcceptance,
  smallTables,
  someQuotas,
  ticketsOf,
} from "../market/markets.fixture";
import { applyRules } from "../rules/apply-rules";
import { blockingPairs } from "../results/blocking-pairs";
import { deferredAcceptance } from "./deferred-acceptance";

const TIES = ["lottery", "admit-all", "reject-all"];

/** Every allocation that some score limits give, if no limit is too high or too low (Biró and Kiselgof). */
function scoreLimitStable(market, ties, levels) {
  const lists = listsOf(market);
  const choose = (limits) =>
    lists.map((list) => list.find(({ p, c }) => market.score[c] >= limits[p])?.c ?? -1);
  const feasible = (limits, p) => {
    const scores = choose(limits)
      .filter((c) => market.program[c] === p)
      .map((c) => market.score[c]);
    if (ties === "reject-all" || scores.length === 0) return scores.length <= market.seats[p];
    return scores.filter((s) => s > Math.min(...scores)).length < market.seats[p];
  };
  const all = market.programIds.reduce(
    (partial) =>
      partial.flatMap((limits) => seeds(levels + 1).map((limit) => [...limits, limit + 1])),
    [[]],
  );
  return all
    .filter((limits) =>
      limits.every(
        (limit, p) =>
          feasible(limits, p) && (limit === 1 || !feasible(limits.with(p, limit - 1), p)),
      ),
    )
    .map(choose);
}

describe.each(TIES)("deferred acceptance with %s ties", (ties) => {
  it("follows its definition, with and without quotas, and has no blocking pair", () => {
    for (const seed of seeds(600)) {
      const tables = smallTables(seed, { applicants: 16, levels: 2 + (seed % 5), seats: 5 });
      const market = applyRules(createMarket(tables), seed % 3 ? someQuotas(seed) : {});
      const matching = deferredAcceptance(market, { ties, ...byTicket });
      const expected = slowDeferredAcceptance(market, ties, ticketsOf(tables));
      expect([...matching.choice], `seed ${seed}`).toEqual(expected.map((pick) => pick?.c ?? -1));
      if (market.quotas) expect([...matching.quota]).toEqual(expected.map((pick) => pick?.k ?? -1));
      expect(blockingPairs(market, matching).toRows(), `seed ${seed}`).toEqual([]);
    }
  });

  it.each(["single", "per-program"])(
    "is unchanged by shuffled rows under a %s lottery",
    (lottery) => {
      for (const seed of seeds(60)) {
        const tables = smallTables(seed, { applicants: 60, levels: 3, seats: 8 });
        const run = (data) =>
          placements(
            deferredAcceptance(applyRules(createMarket(data), seed % 2 ? someQuotas(seed) : {}), {
              ties,
              lottery,
            }),
          );
        expect(run(shuffled(tables, seed))).toEqual(run(tables));
      }
    },
  );

  it("uses the lottery at a program with no scores", () => {
    const market = marketFrom(
      { art: 2, law: 1 },
      { A: { art: null }, B: { art: null }, C: { art: null }, D: { law: 1 } },
    );
    const matching = deferredAcceptance(market, { ties });
    expect(placements(matching)).toEqual(placements(deferredAcceptance(market)));
    expect(matching.cutoffs().toRows()[0]).toMatchObject({ admitted: 2, byLottery: 2 });
    expect(blockingPairs(market, matching).rowCount).toBe(0);
  });

  it("matches 20,000 applicants who all tie", () => {
    const applicant = Int32Array.from(seeds(20_000));
    const ones = applicant.map(() => 1);
    const market = createMarket({
      programs: [{ program: 1, seats: 5000 }],
      applications: { applicant, program: ones, rank: ones, score: ones },
    });
    const { admitted } = deferredAcceptance(market, { ties }).cutoffs().toRows()[0];
    expect(admitted).toBe({ lottery: 5000, "admit-all": 20_000, "reject-all": 0 }[ties]);
  });
});

it.each(["admit-all", "reject-all"])("%s gives the best of all stable score limits", (ties) => {
  for (const seed of seeds(150)) {
    const market = createMarket(smallTables(seed, { programs: 3, levels: 3, seats: 3 }));
    const choice = [...deferredAcceptance(market, { ties }).choice];
    const stable = scoreLimitStable(market, ties, 3);
    expect(stable).toContainEqual(choice);
    expect(stable.every((other) => choice.every((c, a) => noWorse(c, other[a])))).toBe(true);
  }
});

it("with quotas rewards no swap or cut in a list", () => {
  for (const seed of seeds(60)) {
    const tables = smallTables(seed, { levels: 3, seats: 3 });
    const run = (applications) =>
      placements(
        deferredAcceptance(applyRules(createMarket({ ...tables, applications }), someQuotas(seed))),
      );
    const honest = run(tables.applications);
    for (const target of tables.applications) {
      const got = tables.applications.find(
        (row) => row.applicant === target.applicant && row.program === honest[row.applicant],
      );
      if (got && got.rank <= target.rank) continue;
      const alone = tables.applications.filter(
        (row) => row.applicant !== target.applicant || row === target,
      );
      expect(run(alone)[target.applicant]).toBeNull();
    }
  }
});

describe("the lottery", () => {
  const ids = ["A", "B", "C", "D"];
  const tied = (programs) =>
    marketFrom(
      { x: 1, y: 1 },
      Object.fromEntries(ids.map((id) => [id, Object.fromEntries(programs.map((p) => [p, 5]))])),
    );
  const winner = (market, options) => ids[deferredAcceptance(market, options).rank.indexOf(1)];

  it("is fair, and the same at every program unless asked", () => {
    const [x, y] = [tied(["x"]), tied(["y"])];
    const draws = seeds(2000);
    const wins = ids.map((id) => draws.filter((seed) => winner(x, { seed }) === id).length);
    for (const count of wins) expect(Math.abs(count - 500)).toBeLessThan(70);
    expect(draws.slice(0, 50).every((seed) => winner(x, { seed }) === winner(y, { seed }))).toBe(
      true,
    );
    const lottery = "per-program";
    const same = draws.filter(
      (seed) => winner(x, { seed, lottery }) === winner(y, { seed, lottery }),
    );
    expect(Math.abs(same.length - 500)).toBeLessThan(70);
  });

  it("takes supplied numbers from the applications, lowest first", () => {
    const applications = ids.map((applicant, i) => ({
      applicant,
      program: "x",
      rank: 1,
      score: 1,
      draw: [7, 3, 9, 4][i],
    }));
    const programs = [{ program: "x", seats: 1 }];
    expect(winner(createMarket({ programs, applications }), { lottery: { column: "draw" } })).toBe(
      "B",
    );
    applications[2].draw = null;
    const market = createMarket({ programs, applications });
    expect(() => winner(market, { lottery: { column: "draw" } })).toThrow(/column "draw", row 3/);
    expect(() => winner(market, { lottery: { column: "drew" } })).toThrow(/Did you mean "draw"/);
  });
});

it("refuses unknown options and tables in place of a market", () => {
  const tables = smallTables(1);
  expect(() => deferredAcceptance(createMarket(tables), { tie: "lottery" })).toThrow(
    /Did you mean "ties"/,
  );
  expect(() => deferredAcceptance(tables)).toThrow(/createMarket/);
});

it("needs no memory for seats that nobody asks for", () => {
  const market = marketFrom({ x: 2e9, y: 2e9 }, { A: { x: 1 } });
  expect(placements(deferredAcceptance(market))).toEqual({ A: "x" });
});
