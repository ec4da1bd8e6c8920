import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import { createMarket } from "../market/create-market";
import { seeds, smallTables, someQuotas } from "../market/markets.fixture";
import { resampleMarket } from "../market/resample";
import { allocate } from "../rounds/allocate";
import { applyRules } from "../rules/apply-rules";
import { rematcher } from "./rematcher";

const RULES = [
  () => ({}),
  someQuotas,
  () => ({ tiers: ["rural"], score: "merit", first: "lowest" }),
  () => ({ listCap: 2, seats: 40 }),
];
const LOTTERIES = ["single", "per-program", { column: "low" }];

function bare(matching, choice) {
  const open = matching
    .cutoffs()
    .toRows()
    .filter(({ quota = "open" }) => quota === "open");
  const admitted = matching.market.seats.map(
    (_, p) => matching.program.filter((q) => q === p).length,
  );
  const cutoffs = Float64Array.from(open, ({ cutoff }, p) =>
    matching.market.lotteryOnly?.[p] ? NaN : (cutoff ?? NaN),
  );
  return { choice, rank: matching.rank, admitted, cutoffs };
}

it("gives what allocate gives, under other lotteries and on resampled cohorts", () => {
  let moved = 0;
  for (const seed of seeds(400)) {
    const tables = smallTables(seed, { applicants: 40, levels: [2, 6, 1e9][seed % 3], seats: 8 });
    const unscored = seed % 7 === 0 && {
      applications: tables.applications.map((row) =>
        row.program === "P0" ? { ...row, score: null } : row,
      ),
    };
    const market = applyRules(createMarket({ ...tables, ...unscored }), RULES[seed % 4](seed));
    const lottery = LOTTERIES[(seed % 5) % 3];
    const again = rematcher(market, { lottery });
    for (const draw of [1, 2]) {
      const matching = allocate(market, { lottery, seed: draw });
      expect(again.redraw(draw)).toEqual(bare(matching, matching.choice));
    }
    moved += Number(again.redraw(1).choice.join() !== again.redraw(2).choice.join());

    const random = createRandom(seed, "copies");
    const counts = Int32Array.from(market.applicantIds, () => random.integer(4));
    const drawn = Int32Array.from([...counts].flatMap((count, a) => Array(count).fill(a)));
    const copied = allocate(resampleMarket(market, drawn), { lottery, seed });
    const choice = copied.choice.map((c, i) =>
      c < 0 ? c : c - copied.market.listStart[i] + market.listStart[drawn[i]],
    );
    expect(again.resample(seed, counts)).toEqual(bare(copied, choice));
  }
  expect(moved).toBeGreaterThan(60);
});

it("leaves other rounds to allocate", () => {
  const market = createMarket(smallTables(1));
  for (const allocation of [{ mechanism: "boston" }, { ties: "admit-all" }, { rounds: [{}] }])
    expect(rematcher(market, allocation)).toBeUndefined();
  expect(rematcher(applyRules(market, { minimumEnrollment: 1 }))).toBeUndefined();
});

it("matches anew where a lottery decides most places, and still gives the cutoffs in points", () => {
  let large = 0;
  for (const seed of seeds(24)) {
    const tables = smallTables(seed, { applicants: 2000, levels: 1 + (seed % 2), seats: 30 });
    const market = applyRules(createMarket(tables), RULES[seed % 3](seed));
    const lottery = LOTTERIES[seed % 4 < 2 ? 0 : 1];
    const matching = allocate(market, { lottery, seed });
    large += Number(market.program.length > 1024);
    expect(rematcher(market, { lottery }).redraw(seed)).toEqual(bare(matching, matching.choice));
  }
  expect(large).toBeGreaterThan(12);
});
