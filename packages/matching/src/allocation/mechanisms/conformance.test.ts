import { mechanismChecks } from "@adm/core/testing";
import { describe, expect, it } from "vitest";
import { createMatching } from "../results/create-matching";
import { boston } from "./boston";
import { deferredAcceptance } from "./deferred-acceptance";
import { efficiencyAdjusted } from "./efficiency-adjusted";
import { maximizeOutcomes } from "./maximize-outcomes";
import { programProposing } from "./program-proposing";
import { serialDictatorship } from "./serial-dictatorship";
import { topTradingCycles } from "./top-trading-cycles";

describe.each([
  ["deferredAcceptance", deferredAcceptance, ["stable", "applicant-optimal", "strategy-proof"]],
  [
    "a lottery at each program",
    deferredAcceptance,
    ["stable", "strategy-proof"],
    { lottery: "per-program" },
  ],
  ["programProposing", programProposing, ["stable"]],
  ["serialDictatorship", serialDictatorship, ["efficient", "strategy-proof"], { order: "lottery" }],
  ["boston", boston, ["efficient"]],
  ["topTradingCycles", topTradingCycles, ["efficient", "strategy-proof"]],
  ["efficiencyAdjusted", efficiencyAdjusted, ["efficient"]],
  ["maximizeOutcomes", maximizeOutcomes, []],
])("%s", (_, mechanism, traits, options) => {
  for (const { name, run } of mechanismChecks(mechanism, { traits, options })) it(name, run);
});

async function failures(mechanism, traits) {
  const failed = [];
  for (const { name, run } of mechanismChecks(mechanism, { traits })) {
    await run().catch((error) => {
      expect(error.code).toBe("nonconforming");
      failed.push(name);
    });
  }
  return failed;
}

describe("the kit", () => {
  it.each([
    ["boston", boston, "stable"],
    ["boston", boston, "strategy-proof"],
    ["programProposing", programProposing, "applicant-optimal"],
    ["topTradingCycles", topTradingCycles, "stable"],
    ["deferredAcceptance", deferredAcceptance, "efficient"],
  ])("refutes that %s is $2", async (_, mechanism, trait) => {
    expect(await failures(mechanism, [trait])).toHaveLength(1);
  });

  /** The market in which only the choices that `keep` picks can admit. */
  const only = (market, keep, seats = market.seats) => {
    const score = market.score.slice();
    market.applicantIds.forEach((_, a) => {
      for (let c = market.listStart[a]; c < market.listStart[a + 1]; c++)
        if (!keep(a, c - market.listStart[a])) score[c] = NaN;
    });
    return { ...market, score, seats };
  };

  it("refutes that a mechanism is stable if it ignores choices after the fifth", async () => {
    const five = (market) =>
      createMatching(market, deferredAcceptance(only(market, (_, at) => at < 5)).choice);
    expect(await failures(five, ["stable"])).toEqual(["is stable"]);
  });

  it("refutes that a mechanism is stable if its offers are final after every four choices", async () => {
    const parallel = (market) => {
      const [choice, seats] = [market.applicantIds.map(() => -1), market.seats.slice()];
      for (let band = 0; band < 6; band++) {
        const stage = only(
          market,
          (a, at) => choice[a] < 0 && Math.floor(at / 4) === band,
          seats.slice(),
        );
        deferredAcceptance(stage).choice.forEach((c, a) => {
          if (c >= 0) [choice[a], seats[market.program[c]]] = [c, seats[market.program[c]] - 1];
        });
      }
      return createMatching(market, choice);
    };
    expect(await failures(parallel, ["stable"])).toContain("is stable");
    expect(await failures(parallel, ["strategy-proof"])).toHaveLength(1);
  });

  it.each(["quotas", "sharedCaps", "admit-all", "reject-all"])(
    "fails a mechanism that declares %s and ignores them",
    async (rule) => {
      const plain = (market) =>
        deferredAcceptance({ ...market, quotas: undefined, sharedCaps: undefined });
      expect(await failures(Object.assign(plain, { follows: [rule] }), ["stable"])).toContain(
        "is stable",
      );
    },
  );

  it("fails a mechanism that ignores seats", async () => {
    const generous = (market) => {
      const { choice } = deferredAcceptance({
        ...market,
        seats: market.seats.map((seats) => seats + 1),
      });
      return createMatching(market, choice);
    };
    expect(await failures(generous)).toContain(
      "admits only listed, eligible applicants, within the seats",
    );
  });

  it("fails a mechanism that serves rows in their order", async () => {
    const firstCome = (market) => {
      const score = market.score.map((s, c) => (Number.isNaN(s) ? s : -c));
      return createMatching(market, deferredAcceptance({ ...market, score }).choice);
    };
    expect(await failures(firstCome)).toEqual([
      "gives the same result in any order of applicants and programs",
    ]);
  });

  it("fails a mechanism that writes to the market", async () => {
    const careless = (market) => {
      market.score.forEach((s, c) => (market.score[c] = 2 * s));
      return deferredAcceptance(market);
    };
    expect(await failures(careless)).toEqual(["leaves the market unchanged"]);
  });
});
