import { createRandom, parseCsv } from "@adm/core";
import { expect, it } from "vitest";
import { describeShared, readShared } from "../../../../../scripts/testing/needs.fixture";
import { admissionProbabilities, applyRules, createMarket } from "../../index";

/** A market from each applicant's list of `[program, score]`. */
function marketOf(seats, lists) {
  return createMarket({
    programs: Object.entries(seats).map(([program, count]) => ({ program, seats: count })),
    applications: lists.flatMap((list, a) =>
      list.map(([program, score], k) => ({ applicant: `A${a}`, program, rank: k + 1, score, a })),
    ),
  });
}

function expectWithinError({ choices }, exact) {
  choices.toRows().forEach(({ probability, standardError }, c) => {
    expect(Math.abs(probability - exact[c])).toBeLessThanOrEqual(3.5 * standardError + 1e-12);
    expect(standardError).toBeLessThan(0.02);
  });
}

it("gives the exact chances of a lottery", async () => {
  const market = marketOf({ x: 1, y: 1, z: 0 }, [
    [
      ["x", 1],
      ["y", 1],
    ],
    [
      ["x", 1],
      ["y", 1],
    ],
    [
      ["z", 9],
      ["x", 1],
    ],
  ]);
  const result = await admissionProbabilities(market, { resample: false, replicates: 3000 });
  // Of the six orders, A0 gets y after A1, and after A2 when ahead of A1.
  expectWithinError(result, [1 / 3, 1 / 2, 1 / 3, 1 / 2, 0, 1 / 3]);
  // A first choice admits exactly those who reach its cutoff.
  expect(result.choices.column("reachesCutoff")[0]).toBe(result.choices.column("probability")[0]);
  expect(result.choices.column("reachesCutoff")[4]).toBe(0);
  expect(result.applicants.column("probability")[0]).toBeCloseTo(5 / 6, 1);
});

it("gives the chance against rivals drawn from the cohort", async () => {
  const market = marketOf(
    { x: 1 },
    [1, 2, 3, 4].map((score) => [["x", score]]),
  );
  // The seat goes to score s when three draws from the other three scores are all lower.
  const exact = [1, 2, 3, 4].map((s) => ((s - 1) / 3) ** 3);
  const result = await admissionProbabilities(market, { replicates: 4000 });
  expectWithinError(result, exact);
  expect(result.choices.column("reachesCutoff")).toEqual(result.choices.column("probability"));
});

it("gives the best of 5,000 the one seat, and everyone a figure after the fewest runs", async () => {
  const lists = Array.from({ length: 5000 }, (_, a) => [["x", a]]);
  const { choices } = await admissionProbabilities(marketOf({ x: 1 }, lists), { replicates: 25 });
  expect(choices.toRows().at(-1)).toMatchObject({ probability: 1, reachesCutoff: 1 });
  expect(choices.column("probability")).not.toContain(NaN);
});

it("follows a supplied lottery at the cutoff", async () => {
  const market = marketOf({ x: 1 }, [[["x", 1]], [["x", 1]]]);
  const options = { lottery: { column: "a" }, resample: false, replicates: 25 };
  const chances = await admissionProbabilities(market, options);
  expect([...chances.choices.column("reachesCutoff")]).toEqual([1, 0]);
  const chanceWith = (lotteryNumber) =>
    chances.chancesOf({ score: 1, list: ["x"], lotteryNumber }).toRows()[0].probability;
  expect([chanceWith(-1), chanceWith(0.5)]).toEqual([1, 0]);
  expect(() => chanceWith()).toThrow(/lotteryNumber/);
});

/** A tied market, whose last applicant can be left out. */
function tiedCohort(withLast) {
  const random = createRandom(3, "tied cohort");
  const applications = Array.from({ length: 60 }, (_, a) => {
    const person = {
      applicant: `A${a}`,
      score: random.integer(3),
      rural: random.integer(2),
      age: random.integer(2),
    };
    const own = a === 59 ? { ...person, score: 1, rural: 1, age: 1 } : person;
    const list = a === 59 ? [0, 1, 2] : random.permutation(3);
    return Array.from(list, (p, k) => ({ ...own, program: "xyz"[p], rank: k + 1 }));
  });
  const programs = [8, 10, 12].map((seats, p) => ({ program: "xyz"[p], seats }));
  return createMarket({ programs, applications: applications.slice(0, withLast ? 60 : 59).flat() });
}

it.each([
  ["one lottery", {}, {}, {}],
  ["a lottery at each program", {}, { lottery: "per-program" }, {}],
  ["lowest first", { first: "lowest" }, {}, {}],
  [
    "a reserve",
    { quotas: [{ name: "r", share: 0.4, eligibility: "rural" }] },
    {},
    { quotas: { r: true } },
  ],
  [
    "tiers and a tie-break",
    { tiers: ["rural"], tieBreaks: ["age"] },
    {},
    { tiers: ["rural"], tieBreaks: { age: 1 } },
  ],
  ["a shared cap", { sharedCaps: [{ name: "both", seats: 15, programs: ["x", "y"] }] }, {}, {}],
])(
  "gives a newcomer the chances that they would have in the cohort, under %s",
  async (_, rules, allocation, credentials) => {
    const run = (withLast) =>
      admissionProbabilities(applyRules(tiedCohort(withLast), rules), {
        ...allocation,
        resample: false,
        replicates: 1000,
      });
    const inside = (await run(true)).choices.toRows().slice(-3);
    const outside = (await run(false))
      .chancesOf({ score: 1, list: ["x", "y", "z"], ...credentials })
      .toRows();
    outside.forEach(({ probability, standardError }, at) => {
      const margin = 3.5 * Math.hypot(standardError, inside[at].standardError) + 1e-12;
      expect(Math.abs(probability - inside[at].probability)).toBeLessThanOrEqual(margin);
    });
  },
);

it("tells a newcomer what is wrong or missing", async () => {
  const chances = await admissionProbabilities(tiedCohort(), { replicates: 25 });
  expect(() => chances.chancesOf({ score: 1, list: ["w"] })).toThrow(/no program "w"/);
  expect(() => chances.chancesOf({ score: 1, list: ["x", "x"] })).toThrow(/twice/);
  expect(() => chances.chancesOf({ list: ["x"] })).toThrow(/give the "score" at the program "x"/);
  expect(() => chances.chancesOf({ score: 1, list: ["x"], quotas: { r: true } })).toThrow(
    /no quota "r"/,
  );
  expect(
    chances.chancesOf({ score: 0, list: [{ program: "x", score: 9 }] }).toRows()[0].probability,
  ).toBe(1);
  const boston = await admissionProbabilities(tiedCohort(), {
    replicates: 25,
    mechanism: "boston",
  });
  expect(() => boston.chancesOf({ score: 1, list: ["x"] })).toThrow(/Add the person/);
});

describeShared("in Chile's round", () => {
  const read = (name) => parseCsv(readShared(`data/${name}.csv`));
  const chile = (name) => read(`markets/chile-magallanes-2023/${name}`);

  it("whoever tops their first choice is sure to get it", async () => {
    const market = createMarket({
      programs: chile("programs"),
      applications: chile("applications"),
    });
    const top = market.seats.map(() => 0);
    market.program.forEach((p, c) => (top[p] = Math.max(top[p], market.score[c])));
    const rows = (await admissionProbabilities(market, { replicates: 25 })).choices.toRows();
    const tops = rows.filter(
      ({ rank }, c) =>
        rank === 1 &&
        market.seats[market.program[c]] > 0 &&
        market.score[c] === top[market.program[c]],
    );
    expect(tops.map(({ probability }) => probability)).toEqual(Array(139).fill(1));
  });

  it("with families and guarantees, a place is never likelier than reaching its cutoff", async () => {
    const applicants = read("rounds/chile-magallanes-families/families");
    const market = applyRules(
      createMarket({
        applicants,
        programs: chile("programs"),
        applications: chile("applications"),
      }),
      {
        guarantee: "current",
        families: { family: "family", school: "school", stage: "level", together: "together == 1" },
      },
    );
    const chances = await admissionProbabilities(market, { replicates: 25 });
    expect(
      chances.choices.toRows().filter((row) => !(row.probability <= row.reachesCutoff)),
    ).toEqual([]);
    const overall = chances.applicants.column("probability");
    expect(overall.filter((chance, a) => market.guarantee[a] >= 0 && chance < 1)).toHaveLength(0);
  });
});

it("follows quotas and the mechanism, and rates choices that are never needed", async () => {
  const market = marketOf({ x: 2, y: 1 }, [
    [
      ["x", 9],
      ["y", 9],
    ],
    [
      ["x", 8],
      ["y", 8],
    ],
    [["x", 1]],
    [["y", 1]],
  ]);
  const reserved = applyRules(market, {
    quotas: [{ name: "reserve", seats: 1, programs: ["x"], eligibility: "a == 2" }],
  });
  const chances = async (options) =>
    (await admissionProbabilities(reserved, { resample: false, replicates: 25, ...options }))
      .choices;
  expect([...(await chances()).column("probability")]).toEqual([1, 0, 0, 1, 1, 0]);
  expect([...(await chances()).column("reachesCutoff")]).toEqual([1, 1, 0, 1, 1, 0]);
  expect([...(await chances({ mechanism: "boston" })).column("probability")]).toEqual([
    1, 0, 0, 0, 1, 1,
  ]);
});

it("repeats under a seed, and can be cancelled", async () => {
  const market = marketOf({ x: 1 }, [[["x", 1]], [["x", 1]]]);
  const run = async (seed) => (await admissionProbabilities(market, { seed })).choices.toRows();
  expect(await run(1)).toEqual(await run(1));
  expect(await run(1)).not.toEqual(await run(2));
  await expect(
    admissionProbabilities(market, { signal: AbortSignal.abort() }),
  ).rejects.toMatchObject({ code: "cancelled" });
});
