import { describe, expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import {
  allChoices,
  byTicket,
  listsOf,
  marketFrom,
  noWorse,
  pick,
  placements,
  seeds,
  shuffled,
  slowDeferredAcceptance,
  smallTables,
  someQuotas,
  ticketsOf,
} from "../market/markets.fixture";
import { auditAllocation } from "../audit/audit-allocation";
import { createMatching } from "../results/create-matching";
import { allocate } from "../rounds/allocate";
import { applyRules } from "../rules/apply-rules";
import { blockingPairs } from "../results/blocking-pairs";
import { boston } from "./boston";
import { deferredAcceptance } from "./deferred-acceptance";
import { efficiencyAdjusted } from "./efficiency-adjusted";
import { maximizeOutcomes } from "./maximize-outcomes";
import { programProposing } from "./program-proposing";
import { serialDictatorship } from "./serial-dictatorship";
import { topTradingCycles } from "./top-trading-cycles";

const NAMES = [
  "deferred-acceptance",
  "program-proposing",
  "serial-dictatorship",
  "boston",
  "top-trading-cycles",
  "efficiency-adjusted",
  "maximize-outcomes",
];

it.each(NAMES)("%s keeps to quotas and eligibility, in any row order", (mechanism) => {
  for (const seed of seeds(80)) {
    const tables = smallTables(seed, { applicants: 30, levels: 4, seats: 7 });
    const [market, other] = [tables, shuffled(tables, seed)].map((data) =>
      applyRules(createMarket(data), someQuotas(seed)),
    );
    const matching = allocate(market, { mechanism });
    const audit = auditAllocation(market, matching.toTable());
    expect([...audit.overfilled.toRows(), ...audit.irregular.toRows()], `seed ${seed}`).toEqual([]);
    expect(placements(allocate(other, { mechanism }))).toEqual(placements(matching));
  }
});

describe("program-proposing deferred acceptance", () => {
  it("is the worst stable matching for applicants, and all place the same people and fill the same seats", () => {
    let several = 0;
    for (const seed of seeds(500)) {
      const market = createMarket(smallTables(seed, { applicants: 5, seats: 1 + (seed % 2) }));
      const worst = programProposing(market);
      const stable = allChoices(market)
        .map((choice) => createMatching(market, choice))
        .filter((each) => blockingPairs(market, each).rowCount === 0);
      expect(stable.map(({ choice }) => choice)).toContainEqual(worst.choice);
      for (const { choice, program } of stable) {
        expect(
          choice.every((c, a) => noWorse(c, worst.choice[a]) && c < 0 === worst.choice[a] < 0),
        ).toBe(true);
        expect(program.toSorted()).toEqual(worst.program.toSorted());
      }
      if (stable.length > 1) several++;
    }
    expect(several).toBeGreaterThan(10);
  });

  it("equals offers made by the programs, under quotas that pass seats on", () => {
    for (const seed of [...seeds(60), 145, 327, 495, 1183, 1219, 1277, 1339]) {
      const tables = smallTables(seed, { applicants: 25, programs: 6, levels: seed % 3 ? 1e9 : 3 });
      const market = applyRules(createMarket(tables), someQuotas(seed));
      let open = listsOf(market).flat();
      let offers = [];
      for (let before = Infinity; open.length < before;) {
        before = open.length;
        offers = market.programIds.flatMap((_, p) =>
          pick(
            market,
            p,
            open.filter((each) => each.p === p),
            "lottery",
            ticketsOf(tables),
          ),
        );
        open = open.filter(({ a, c }) => !offers.some((offer) => offer.a === a && offer.c < c));
      }
      expect([...programProposing(market, byTicket).choice], `seed ${seed}`).toEqual(
        market.applicantIds.map((_, a) => offers.find((offer) => offer.a === a)?.c ?? -1),
      );
    }
  });

  it("is stable under quotas, and places the same people as the applicants' side", () => {
    for (const seed of seeds(300)) {
      const market = applyRules(
        createMarket(smallTables(seed, { applicants: 16, levels: 4 })),
        someQuotas(seed),
      );
      const [worst, best] = [programProposing(market), deferredAcceptance(market)];
      expect(blockingPairs(market, worst).rowCount).toBe(0);
      expect(
        best.choice.every((c, a) => noWorse(c, worst.choice[a]) && c < 0 === worst.choice[a] < 0),
      ).toBe(true);
    }
  });
});

describe("serial dictatorship", () => {
  it("lets applicants pick in the order of a column", () => {
    for (const seed of seeds(100)) {
      const tables = smallTables(seed);
      const market = createMarket(tables);
      const free = [...market.seats];
      const expected = [];
      for (const list of listsOf(market).sort(
        (x, y) => tables.applicants[y[0].a].other - tables.applicants[x[0].a].other,
      ))
        expected[list[0].a] = list.find(({ p }) => free[p]-- > 0)?.c ?? -1;
      expect([...serialDictatorship(market, { order: { column: "other" } }).choice]).toEqual(
        expected,
      );
    }
  });

  it("goes by a common score where there is one, and says so", () => {
    const common = createMarket(smallTables(3, { applicants: 40, common: true }));
    expect(serialDictatorship(common)).toMatchObject({
      mechanism: "serial dictatorship by score",
      choice: deferredAcceptance(common).choice,
    });
    const mixed = createMarket(smallTables(3, { applicants: 40 }));
    expect(serialDictatorship(mixed).mechanism).toBe("serial dictatorship by lottery");
    expect(() => serialDictatorship(mixed, { order: "score" })).toThrow(
      /score of applicant "A\d+" differs/,
    );
    expect(() => serialDictatorship(mixed, { lottery: "per-program" })).toThrow(/one order/);
  });
});

it.each(["lottery", "admit-all", "reject-all"])(
  "Boston with %s ties admits for good, step by step",
  (ties) => {
    for (const seed of seeds(150)) {
      const tables = smallTables(seed, { applicants: 14, levels: 4 });
      const market = createMarket(tables);
      const expected = market.applicantIds.map(() => -1);
      const seats = [...market.seats];
      for (const step of seeds(4)) {
        const asking = listsOf(market).flatMap((list, a) =>
          expected[a] < 0 ? list.slice(step, step + 1) : [],
        );
        for (const p of seats.keys()) {
          const picked = pick(
            { ...market, seats },
            p,
            asking.filter((each) => each.p === p),
            ties,
            ticketsOf(tables),
          );
          for (const { a, c } of picked) expected[a] = c;
          seats[p] = Math.max(0, seats[p] - picked.length);
        }
      }
      expect([...boston(market, { ties, ...byTicket }).choice]).toEqual(expected);
    }
  },
);

it("top trading cycles clears the cycles of its definition", () => {
  for (const seed of seeds(200)) {
    const market = createMarket(smallTables(seed, { applicants: 14, programs: 6, seats: 2 }));
    const free = [...market.seats];
    const expected = market.applicantIds.map(() => -1);
    for (let lists = listsOf(market); ;) {
      lists = lists.map((list) => list.filter(({ a, p }) => free[p] > 0 && expected[a] < 0));
      const path = [lists.findIndex((list) => list.length > 0)];
      if (path[0] < 0) break;
      const next = (a) =>
        lists
          .flat()
          .filter(({ p }) => p === lists[a][0].p)
          .sort((x, y) => market.score[y.c] - market.score[x.c])[0].a;
      while (!path.includes(next(path.at(-1)))) path.push(next(path.at(-1)));
      for (const a of path.slice(path.indexOf(next(path.at(-1))))) {
        expected[a] = lists[a][0].c;
        free[lists[a][0].p]--;
      }
    }
    expect([...topTradingCycles(market).choice]).toEqual(expected);
  }
});

/** Kesten's own algorithm: rerun without the last consenting interrupter's choice, until none is left. */
function slowEfficiencyAdjusted(market, consents) {
  const score = market.score.slice();
  for (;;) {
    const lists = listsOf(market).map((list) => list.filter(({ c }) => !Number.isNaN(score[c])));
    let [held, interrupters] = [[], []];
    const displacedSomeone = new Set();
    for (;;) {
      const asking = lists.flatMap((list, a) =>
        held.some((each) => each.a === a) ? [] : list.splice(0, 1),
      );
      if (asking.length === 0) break;
      const all = [...held, ...asking];
      held = market.programIds.flatMap((_, p) =>
        pick(
          market,
          p,
          all.filter((each) => each.p === p),
          "lottery",
          [],
        ),
      );
      const refused = all.filter(({ c }) => !held.some((each) => each.c === c));
      const found = refused.filter(({ a, c }) => displacedSomeone.has(c) && consents[a]);
      if (found.length > 0) interrupters = found;
      for (const { p, c } of held)
        if (refused.some((each) => each.p === p)) displacedSomeone.add(c);
    }
    if (interrupters.length === 0)
      return lists.map((_, a) => held.find((each) => each.a === a)?.c ?? -1);
    for (const { c } of interrupters) score[c] = NaN;
  }
}

it("efficiency-adjusted deferred acceptance agrees with Kesten's algorithm, with full and partial consent", () => {
  let improved = 0;
  for (const seed of seeds(400)) {
    const tables = smallTables(seed, { applicants: 16, programs: 7, seats: 2 });
    const market = createMarket(tables);
    const { choice } = efficiencyAdjusted(market, seed % 2 ? { consent: { column: "low" } } : {});
    expect([...choice], `seed ${seed}`).toEqual(
      slowEfficiencyAdjusted(
        market,
        tables.applicants.map(({ low }) => low || seed % 2 === 0),
      ),
    );
    const stable = deferredAcceptance(market).choice;
    expect(choice.every((c, a) => noWorse(c, stable[a]))).toBe(true);
    if (choice.some((c, a) => c !== stable[a])) improved++;
  }
  expect(improved).toBeGreaterThan(30);
});

describe("maximizing outcomes", () => {
  it("reaches the best total of any allocation", () => {
    for (const seed of seeds(300)) {
      const tables = smallTables(seed, { applicants: 6, seats: 2 });
      const market = createMarket(tables);
      const unplaced = [0, -5, 1][seed % 3];
      const total = (choice) =>
        choice.reduce((sum, c) => sum + (tables.applications[c]?.gain ?? unplaced), 0);
      const matching = maximizeOutcomes(market, { outcome: "gain", unplaced });
      expect(matching.total, `seed ${seed}`).toBeCloseTo(
        Math.max(...allChoices(market).map(total)),
        9,
      );
      expect(matching.total).toBeCloseTo(total([...matching.choice]), 12);
      expect(matching.stableTotal).toBeCloseTo(
        total(slowDeferredAcceptance(market, "lottery", []).map((each) => each?.c ?? -1)),
        12,
      );
    }
  });

  it.each(["gain", "low", "merit"])(
    "leaves no chain of moves that raises the total %s of a larger market",
    (outcome) => {
      for (const seed of seeds(12)) {
        const tables = smallTables(seed, { applicants: 600, programs: 25, seats: 30, levels: 50 });
        tables.applications = tables.applications.filter(({ rank }) => rank <= 3);
        const market = createMarket(tables);
        const { choice, program } = maximizeOutcomes(market, { outcome });
        const out = market.seats.length;
        const gain = seeds(out + 1).map(() => seeds(out + 1).map(() => -Infinity));
        const link = (from, to, value) => (gain[from][to] = Math.max(gain[from][to], value));
        listsOf(market).forEach((list, a) => {
          const value = (c) =>
            c < 0 ? 0 : (tables.applications[c][outcome] ?? tables.applicants[a][outcome]);
          for (const { p, c } of [...list, { p: out, c: -1 }])
            link(program[a] < 0 ? out : program[a], p, value(c) - value(choice[a]));
        });
        market.seats.forEach((seats, p) => {
          link(out, p, program.includes(p) ? 0 : -Infinity);
          if (program.filter((q) => q === p).length < seats) link(p, out, 0);
        });
        // Floyd and Warshall's longest paths, less a margin for rounding.
        for (const row of gain) row.forEach((value, j) => (row[j] = value - 1e-9));
        for (const k of gain.keys())
          for (const i of gain.keys())
            for (const j of gain.keys()) link(i, j, gain[i][k] + gain[k][j]);
        expect(Math.max(...gain.map((row, i) => row[i]))).toBeLessThanOrEqual(0);
      }
    },
  );

  it("takes a model, and states its price in justified envy", () => {
    const market = marketFrom(
      { law: 1 },
      { Ana: { law: 9 }, Bo: { law: 8 }, Cy: { law: 1 } },
      { Ana: { grit: 1 }, Bo: { grit: 2 }, Cy: { grit: 5 } },
    );
    const outcome = { inputs: ["grit"], predict: (data) => Float64Array.from(data.column("grit")) };
    const matching = maximizeOutcomes(market, { outcome });
    expect(matching).toMatchObject({
      total: 5,
      stableTotal: 1,
      justifiedEnvy: { pairs: 2, applicants: 2 },
    });
    expect(String(matching)).toContain("justified envy for 2 applicants");
    expect(() => maximizeOutcomes(market, { outcome: Float64Array.of(1, NaN, 2) })).toThrow(
      /applicant "Bo" at program "law" is NaN/,
    );
  });
});

it("names a misspelt mechanism, and refuses ties where a strict order is needed", () => {
  const market = createMarket(smallTables(1));
  expect(() => allocate(market, { mechanism: "bostn" })).toThrow(/Did you mean "boston"/);
  expect(() => allocate(market, { mechanism: "top-trading-cycles", ties: "admit-all" })).toThrow(
    /strict order/,
  );
  expect(() => allocate(market, { mechanism: () => null })).toThrow(/expected a choice for each/);
});

it('gives the three matchings of the example in Haeringer and Klijn, "Constrained School Choice"', () => {
  const market = marketFrom(
    { s1: 1, s2: 2, s3: 1 },
    {
      i1: { s2: 2, s1: 4, s3: 3 },
      i2: { s1: 3, s2: 1, s3: 2 },
      i3: { s1: 2, s2: 4, s3: 1 },
      i4: { s2: 3, s3: 4, s1: 1 },
    },
  );
  expect(
    [boston, deferredAcceptance, topTradingCycles].map((mechanism) =>
      mechanism(market).toTable().column("program"),
    ),
  ).toEqual([
    ["s2", "s1", "s3", "s2"],
    ["s1", "s3", "s2", "s2"],
    ["s2", "s3", "s1", "s2"],
  ]);
});
