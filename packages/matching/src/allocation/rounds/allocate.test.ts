import { expect, it } from "vitest";
import { auditAllocation } from "../audit/audit-allocation";
import { createMarket } from "../market/create-market";
import {
  marketFrom,
  noWorse,
  placements,
  seeds,
  shuffled,
  smallTables,
  someQuotas,
} from "../market/markets.fixture";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { applyRules } from "../rules/apply-rules";
import { blockingPairs } from "../results/blocking-pairs";
import { allocate } from "./allocate";

const lists = {
  A: { law: 9, art: 9 },
  B: { law: 8, art: 8 },
  C: { law: 7, art: 7 },
  D: { art: 6 },
};
const withAnswers = (answers) =>
  marketFrom(
    { law: 1, art: 1 },
    lists,
    Object.fromEntries(Object.entries(answers).map(([id, june]) => [id, { june }])),
  );
const twoRounds = { rounds: [{ responses: "june" }, {}] };

it("moves those who wait into freed seats, and leaves those who accepted", () => {
  expect(placements(allocate(withAnswers({ A: "decline", B: "wait" }), twoRounds))).toEqual({
    A: null,
    B: "law",
    C: "art",
    D: null,
  });
  const matching = allocate(withAnswers({ A: "Decline", B: "ACCEPT" }), twoRounds);
  expect(placements(matching)).toEqual({ A: null, B: "art", C: "law", D: null });
  expect(matching.explain("B").column("reason")).toEqual(["withdrawn", "admitted"]);
  expect(blockingPairs(matching.market, matching).rowCount).toBe(0);
  expect(matching.rounds.toRows()).toEqual([
    { round: 1, newOffers: 2, accepted: 1, declined: 1, waiting: 0, placed: 1 },
    { round: 2, newOffers: 1, accepted: 0, declined: 0, waiting: 1, placed: 2 },
  ]);
  expect(matching.offers.toRows().map(Object.values)).toEqual([
    [1, "A", "law", "decline"],
    [1, "B", "art", "accept"],
    [2, "C", "law", "wait"],
  ]);
});

it("lets an applicant decline an offer and stay in line for higher ones", () => {
  const matching = allocate(withAnswers({ A: "decline", B: "decline-and-wait" }), twoRounds);
  expect(placements(matching)).toEqual({ A: null, B: "law", C: "art", D: null });
});

it("ignores a recorded answer from someone who has no offer", () => {
  const matching = allocate(withAnswers({ A: "decline", C: "decline", D: "decline" }), twoRounds);
  expect(placements(matching)).toEqual({ A: null, B: "law", C: "art", D: null });
  expect(matching.explain("D").column("reason")).toEqual(["score"]);
});

it("equals one match without those who decline, when the rest wait", () => {
  for (const seed of seeds(300)) {
    const tables = smallTables(seed, { applicants: 25, levels: 4 });
    const rules = seed % 2 ? someQuotas(seed) : {};
    const offered = deferredAcceptance(applyRules(createMarket(tables), rules)).program;
    for (const [a, row] of tables.applicants.entries())
      row.june = offered[a] >= 0 && row.ticket < 0.4 ? "decline" : "wait";
    const applications = tables.applications.filter(
      (row) => tables.applicants[row.applicant.slice(1)].june === "wait",
    );
    if (applications.length === 0) continue;
    const expected = deferredAcceptance(
      applyRules(createMarket({ ...tables, applications }), rules),
    );
    expect(
      placements(allocate(applyRules(createMarket(tables), rules), twoRounds)),
      `seed ${seed}`,
    ).toEqual(placements(expected));
  }
});

it.each([
  ["deferred-acceptance", "lottery"],
  ["deferred-acceptance", "admit-all"],
  ["deferred-acceptance", "reject-all"],
  ["boston", "lottery"],
  ["top-trading-cycles", "lottery"],
])("takes no held seat away after %s with %s ties", (mechanism, ties) => {
  for (const seed of seeds(100)) {
    const tables = smallTables(seed, { applicants: 30, levels: 5, seats: 6 });
    const ruled = (data) => applyRules(createMarket(data), seed % 2 ? someQuotas(seed) : {});
    const first = { overbooking: seed % 3 ? 0.5 : 0, decline: 0.2, accept: 0.3 };
    const [before, after] = [[first], [first, {}]].map((rounds) =>
      allocate(ruled(tables), { mechanism, ties, rounds }),
    );
    expect(after.choice.every((c, a) => noWorse(c, before.choice[a]))).toBe(true);
    expect(
      placements(allocate(ruled(shuffled(tables, seed)), { mechanism, ties, rounds: [first, {}] })),
    ).toEqual(placements(after));
    if (ties === "admit-all") continue;
    // A program that is over its seats has admitted nobody new.
    for (const { program } of auditAllocation(after.market, after.toTable())
      .overfilled.toRows()
      .filter(({ limit }) => limit === "program"))
      expect(
        after.offers.toRows().filter((row) => row.round === 2 && row.program === program),
        `seed ${seed}`,
      ).toEqual([]);
  }
});

it("overbooks by a share or by a column, and refills only below the seats", () => {
  const applications = seeds(30).map((a) => ({
    applicant: a,
    program: "law",
    rank: 1,
    score: -a,
    june: a < 3 ? "decline" : "accept",
  }));
  const market = createMarket({
    programs: [{ program: "law", seats: 10, extra: 0.5 }],
    applications,
  });
  const run = (overbooking) =>
    allocate(market, { rounds: [{ overbooking, responses: "june" }, {}] }).rounds.toRows();
  expect(run(0.2)).toMatchObject([
    { newOffers: 12, placed: 9 },
    { newOffers: 1, placed: 10 },
  ]);
  expect(run("extra")).toMatchObject([
    { newOffers: 15, placed: 12 },
    { newOffers: 0, placed: 12 },
  ]);
});

it("draws responses with a model's probabilities, once for each offer", () => {
  const applications = seeds(4000).map((a) => ({
    applicant: a,
    program: "law",
    rank: 1,
    score: 1,
    far: a % 2,
  }));
  const market = createMarket({ programs: [{ program: "law", seats: 4000 }], applications });
  const decline = {
    inputs: ["far"],
    predict: (data) => Float64Array.from(data.column("far"), (far) => (far ? 0.5 : 0.1)),
  };
  const { choice, rounds } = allocate(market, { rounds: [{ decline }, { decline }] });
  const declined = (far) => choice.filter((c, a) => c < 0 && a % 2 === far).length / 2000;
  expect(Math.abs(declined(0) - 0.1)).toBeLessThan(0.025);
  expect(Math.abs(declined(1) - 0.5)).toBeLessThan(0.04);
  expect(rounds.toRows()[1].declined).toBe(0);
});

it("names a bad response, probability or column", () => {
  expect(() => allocate(withAnswers({ A: "wait", B: "acept" }), twoRounds)).toThrow(
    /applicants, column "june", row 2: "acept" is no response. Did you mean "accept"/,
  );
  const market = withAnswers({ A: "wait" });
  expect(() => allocate(market, { rounds: [{ decline: 1.5 }] })).toThrow(
    /"rounds.0.decline": expected a probability/,
  );
  expect(() => allocate(market, { rounds: [{ decline: "score" }] })).toThrow(
    /has 9 for applicant "A".*no probability/,
  );
  expect(() => allocate(market, { rounds: [{}, { responses: "july" }] })).toThrow(
    /responses in round 2: .*"july"/,
  );
  expect(() => allocate(market, { rounds: [{ overbooking: "extra" }] })).toThrow(/column "extra"/);
});
