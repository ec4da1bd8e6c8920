import { createRandom } from "@adm/core";
import { allocate, applyRules, createMarket, createMatching, defineMechanism } from "@adm/matching";
import { expect, it } from "vitest";
import { comparePolicies } from "../study/compare-policies";
import { sweepPolicy } from "../sweeps/sweep-policy";

/** 240 pupils in two levels, who each list two of four schools. Scores are heavily tied. */
function schoolRound() {
  const random = createRandom(1, "school round");
  const applicants = Array.from({ length: 240 }, (_, a) => ({
    applicant: `A${a}`,
    level: a % 2,
    family: a < 120 ? `F${Math.floor(a / 3)}` : null,
    low: random.integer(2),
    math: random.integer(4),
    current: a % 7 === 0 ? `S${random.integer(4)}-${a % 2}` : null,
  }));
  const programs = [0, 1, 2, 3].flatMap((s) =>
    [0, 1].map((level) => ({
      program: `S${s}-${level}`,
      school: `S${s}`,
      seats: 8 + 12 * s,
      distance: s,
    })),
  );
  const applications = applicants.flatMap(({ applicant, level }) =>
    Array.from(random.permutation(4).subarray(0, 2), (s, i) => ({
      applicant,
      program: `S${s}-${level}`,
      rank: i + 1,
      score: random.integer(3),
    })),
  );
  return { applicants, programs, applications };
}

const cohort = schoolRound();
const low = { name: "low", share: 0.6, eligibility: "low" };
const RULES = {
  ranked: { tiers: ["low"], first: "lowest", tieBreaks: ["math"] },
  guaranteed: { guarantee: "current", listCap: 1, quotas: [{ ...low, rounding: "up" }] },
  families: {
    families: {
      family: "family",
      school: "school",
      stage: "level",
      together: "1",
      twins: "share-place",
    },
  },
  shares: { minimumShares: [low] },
  horizontal: { horizontal: [low] },
  ceiling: { ceilings: [{ ...low, share: 0.2 }] },
  closing: { minimumEnrollment: 25 },
};

it("runs each rule of real rounds in a study, its replicates and a sweep as allocate does", async () => {
  const policies = { plain: {}, ...RULES };
  const study = await comparePolicies(cohort, {
    policies,
    replicates: 10,
    outcomes: { distance: "distance" },
    seed: 5,
  });
  const sweep = await sweepPolicy(cohort, {
    grid: { i: [...Object.keys(RULES).keys()] },
    policy: ({ i }) => Object.values(RULES)[i],
    seed: 5,
  });
  for (const [i, [name, rules]] of Object.entries(RULES).entries()) {
    const expected = allocate(applyRules(createMarket(cohort), rules), { seed: 5 })
      .toTable()
      .column("program");
    expect(study.placements.column(name), name).toEqual(expected);
    expect(expected, name).not.toEqual(study.placements.column("plain"));
    expect(sweep.table.column("placed")[i], name).toBe(expected.filter(Boolean).length);
  }
  const distances = study.outcomes.toRows().filter(({ policy }) => policy === "guaranteed");
  expect(distances.map(({ predicted }) => predicted)).toEqual(
    distances.map(({ program }) => Number(program[1])),
  );
});

/** Each program takes the best of those who list it at `rank`. */
function oneRound(market, { rank = 1 }) {
  const free = market.seats.slice();
  const choice = market.applicantIds.map((_, a) => market.listStart[a] + rank - 1);
  const order = [...choice.keys()].sort(
    (a, b) => market.score[choice[b]] - market.score[choice[a]],
  );
  for (const a of order) if (free[market.program[choice[a]]]-- <= 0) choice[a] = -1;
  return choice;
}

it("gives a researcher's mechanism the study's lottery and its own options, and refuses it other rules", async () => {
  const plain = (market, options) => createMatching(market, oneRound(market, options), options);
  const declared = defineMechanism({ name: "one round", optionNames: ["rank"] }, oneRound);
  for (const mechanism of [plain, declared]) {
    const policies = {
      builtIn: { listCap: 1 },
      own: { mechanism },
      second: { mechanism, rank: 2 },
    };
    const study = await comparePolicies(cohort, { policies, replicates: 10, seed: "any" });
    expect(study.placements.column("own")).toEqual(study.placements.column("builtIn"));
    expect(study.totals.toRows()[2].firstChoice).toBe(0);
    const under = (policy) =>
      comparePolicies(cohort, { policies: { own: { mechanism, ...policy } } });
    await expect(under({ quotas: [low] })).rejects.toThrow(
      /policy "own".*cannot follow the quota "low"/,
    );
    await expect(under({ listcap: 1 })).rejects.toThrow(/Did you mean "listCap"/);
  }
});
