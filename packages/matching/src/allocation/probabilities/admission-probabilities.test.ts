import { expect, it } from "vitest";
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
  expect(result.choices.column("reachesCutoff")[0]).toBeCloseTo(1 / 3, 9);
  expect(result.choices.column("reachesCutoff")[4]).toBe(0);
  expect(result.applicants.column("probability")[0]).toBeCloseTo(5 / 6, 1);
});

it("gives the chance against rivals drawn from the cohort", async () => {
  const market = marketOf(
    { x: 1 },
    [1, 2, 3, 4].map((score) => [["x", score]]),
  );
  // The seat goes to score s when it is the best of four draws.
  const exact = [1, 2, 3, 4].map((s) => (s / 4) ** 4 - ((s - 1) / 4) ** 4);
  const result = await admissionProbabilities(market, { replicates: 4000 });
  expectWithinError(result, exact);
  // Score 3 is above the cutoff, or is the cutoff and shares the seat among its 1 to 4 copies.
  const reaches = 1 / 16 + 4 / 32 + 6 / 64 / 2 + 4 / 128 / 3 + 1 / 256 / 4;
  expect(Math.abs(result.choices.column("reachesCutoff")[2] - reaches)).toBeLessThan(0.02);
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
