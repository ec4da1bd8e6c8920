import { parseCsv } from "@adm/core";
import { describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { smallCohort } from "../study/cohort.fixture";
import { comparePolicies } from "../study/compare-policies";
import { leastSquares, peopleIn, provedSmall, read, trueCount } from "./reader.fixture";

const SECRETS = Number(process.env.ADM_DISCLOSURE_SECRETS ?? 2);

/** Publishes two studies of a cohort under a few secrets, and has the reader try each pair. */
async function attempt(label, cohort, options) {
  const errors = [];
  const proved = [];
  const truths = new Map();
  for (let round = 0; round < SECRETS; round++) {
    const secret = round === 0 ? undefined : `a secret for round ${round}`;
    const studies = [];
    for (const each of options) studies.push(await comparePolicies(cohort, { ...each, secret }));
    const summaries = studies.map(({ summary }) => summary);
    const people = peopleIn(cohort, studies);
    const knowledge = read(summaries);
    const truthOf = (name) => {
      if (!truths.has(name) || name.includes("(other)"))
        truths.set(name, trueCount(name, people, summaries));
      return truths.get(name);
    };
    const small = [...knowledge.names].filter(
      (name) => (knowledge.figures.get(name) ?? 0) < 20 && truthOf(name) >= 1 && truthOf(name) <= 4,
    );
    const guesses = leastSquares(knowledge);
    errors.push(...small.map((name) => guesses.get(name) - truthOf(name)));
    if (round < 2) proved.push(...(await provedSmall(knowledge, small, summaries[0].blur.margin)));
  }
  const error = Math.sqrt(errors.reduce((sum, each) => sum + each * each, 0) / errors.length);
  if (process.env.ADM_DISCLOSURE_SECRETS)
    console.log(`${label}: off by ${error.toFixed(2)} over ${errors.length} small counts`);
  expect(errors.length).toBeGreaterThan(30);
  expect(proved).toEqual([]);
  expect(error).toBeGreaterThanOrEqual(1.5);
}

const bonus = (points, when) => ({ bonuses: [{ points, when }] });

describe("a reader of two reports on one cohort", () => {
  const small = smallCohort({ size: 700, programs: 8, shares: [0.6, 0.4], decimals: 3 });
  const policies = {
    current: {},
    nudge: bonus(0.03, 'kind == "b"'),
    other: bonus(0.02, 'gender == "f"'),
  };

  it("learns no small count from crossed groups of two, where most figures are given twice over", () =>
    attempt("Crossed", small, [
      { policies, groups: ["gender", "kind"], replicates: 10 },
      {
        policies: { current: {}, nudge: policies.nudge, more: bonus(0.04, 'kind == "b"') },
        groups: [["gender", "kind"]],
        seed: 2,
      },
    ]));

  it("learns none from rare groups", () =>
    attempt(
      "Rare",
      smallCohort({
        size: 600,
        programs: 8,
        shares: [0.5, 0.3, 0.1, 0.09, 0.005, 0.005],
        decimals: 3,
      }),
      [
        { policies, groups: ["kind", "gender"] },
        { policies: { current: {}, short: { listCap: 6 } }, groups: ["kind", ["gender", "kind"]] },
      ],
    ));

  it("does recover the small counts of exact figures, so the test can fail", async () => {
    const study = await comparePolicies(small, { policies, groups: ["gender", "kind"] });
    const summaries = [{ ...study.internal, blur: { margin: 0, smallestGroup: 0 } }];
    const knowledge = read(summaries);
    const people = peopleIn(small, [study]);
    const hidden = JSON.stringify(["group", "winners", "nudge", "gender", "f"]);
    const truth = trueCount(hidden, people, summaries);
    expect(truth).toBeGreaterThanOrEqual(1);
    knowledge.figures.delete(hidden);
    expect(await provedSmall(knowledge, [hidden], 0)).toEqual([hidden]);
    expect(leastSquares(knowledge).get(hidden)).toBeCloseTo(truth, 1);
  });
});

describeShared("a reader of two reports on a real round", () => {
  const round = (folder) =>
    Object.fromEntries(
      ["applicants", "programs", "applications"].map((name) => [
        name,
        parseCsv(readShared(`data/${folder}/${name}.csv`)),
      ]),
    );

  it("learns no small count in Magallanes", () => {
    const reserve = (share) => ({
      quotas: [{ name: "low income", share, eligibility: "low_income == 1" }],
    });
    return attempt("Magallanes", round("markets/chile-magallanes-2023"), [
      {
        policies: { current: {}, reserve: reserve(0.15) },
        groups: ["grade", "low_income"],
        replicates: 10,
      },
      {
        policies: { current: {}, reserve: reserve(0.15), wider: reserve(0.2) },
        groups: ["female", "high_achiever", ["female", "low_income"]],
      },
    ]);
  });

  it("learns none at Worcester Polytechnic Institute", () => {
    const women = (points) => bonus(points, 'gender == "Female"');
    return attempt("Worcester", round("markets/wpi-2019"), [
      { policies: { current: {}, thirty: women(30) }, groups: ["gender", "major"] },
      {
        policies: { current: {}, two: women(2), five: women(5) },
        groups: ["gender", ["gender", "major"]],
      },
    ]);
  });

  it("learns none at Pulchowk, with its quotas of one seat", () => {
    const { official, noReserves, womenOnTop } = JSON.parse(
      readShared("data/rounds/nepal-pulchowk-2021/policies.json"),
    ).policies;
    return attempt("Pulchowk", round("rounds/nepal-pulchowk-2021"), [
      { policies: { official, noReserves }, groups: ["gender"] },
      {
        policies: { official, womenOnTop, short: { ...official, listCap: 5 } },
        groups: ["gender", "staff"],
      },
    ]);
  });
});
