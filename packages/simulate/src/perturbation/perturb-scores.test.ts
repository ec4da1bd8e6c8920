import { readFileSync } from "node:fs";
import { createRandom } from "@adm/core";
import { mean, normalCdf, normalQuantile } from "@adm/core/numeric";
import { applyRules, createMarket, deferredAcceptance } from "@adm/matching";
import { describe, expect, it } from "vitest";
import {
  expectOnlyAdmErrors,
  expectShortenedRefused,
} from "../../../../scripts/testing/damage.fixture";
import { normalScores } from "./paper.fixture";
import { perturbScores } from "./perturb-scores";
import { loadPerturbation } from "./perturbation";

const students = normalScores();
const few = normalScores(500);
const score = "exam";

function expectPoints(shares, points, within) {
  expect(shares).toHaveLength(points.length);
  points.forEach((each, k) => expect(Math.abs(100 * shares[k] - each)).toBeLessThan(within));
}

describe("the paper's figures", () => {
  it("rank deviation by noise, overall and by parental education (Table 9)", async () => {
    const result = await perturbScores(students, {
      score,
      sigmas: [0.1, 0.5, 1, 2],
      groups: "parents",
    });
    expect(result.rowCount).toBe(10_654);
    expectPoints(result.table.column("rankDeviation"), [2.2, 10.2, 17.2, 24.1], 0.4);
    const shifts = (group) =>
      result.byGroup
        .toRows()
        .filter((row) => row.group === group)
        .map((row) => row.rankShift);
    expectPoints(shifts("low"), [0, 0.8, 2.5, 4], 0.6);
    expectPoints(shifts("high"), [-0.1, -0.9, -2.1, -3.8], 0.6);

    // The paper's quartiles reflect its skewed scores. For normal ones, a score x has the expected rank Φ(x / √(1 + 2σ²)).
    const expected = [0, 1, 2, 3].map((quartile) => {
      const ranks = Float64Array.from({ length: 500 }, (_, i) => (quartile + (i + 0.5) / 500) / 4);
      return 100 * mean(ranks.map((rank) => normalCdf(normalQuantile(rank) / 3) - rank));
    });
    expectPoints(result.byQuartile.column("rankShift").slice(-4), expected, 0.2);
  });

  it("rank shifts under a bias against low parental education (Figure 8)", async () => {
    const { byGroup } = await perturbScores(students, {
      score,
      sigmas: 0.01,
      groups: "parents",
      bias: { low: -1, average: -0.5 },
      biasScales: [0.4, 1],
    });
    const shifts = byGroup
      .toRows()
      .filter(({ group }) => group !== "average")
      .map((row) => row.rankShift);
    expectPoints(shifts, [4.5, -5.6, 10.4, -12.9], 0.6);
  });

  it("an exam with noise of about 0.95 matches a prediction 16.7 points off (Figure 7)", async () => {
    const { breakEven } = await perturbScores(students, {
      score,
      sigmas: [0.8, 0.9, 1, 1.1],
      replicates: 20,
      predicted: 0.167,
    });
    const [{ sigma, lower, upper }] = breakEven.toRows();
    expect(sigma).toBeCloseTo(0.95, 1);
    expect(lower < sigma && sigma < upper).toBe(true);
  });
});

it("finds the noise that a column of predictions has, and says when it is off the grid", async () => {
  const run = async (sigmas) =>
    (
      await perturbScores(students, { score, sigmas, replicates: 10, predicted: "guess" })
    ).breakEven.toRows()[0];
  expect((await run([0.7, 0.8, 0.9])).sigma).toBeCloseTo(0.8, 1.4);
  expect(await run([0.1, 0.2])).toMatchObject({
    sigma: null,
    note: expect.stringMatching(/^the exam does better/),
  });
  expect(await run([2, 3])).toMatchObject({
    sigma: null,
    note: expect.stringMatching(/^the prediction does better/),
  });
});

it("has bands that hold about 95% of single exams", async () => {
  const [{ lower, upper }] = (
    await perturbScores(few, { score, sigmas: 1, replicates: 500 })
  ).table.toRows();
  let inside = 0;
  for (let seed = 100; seed < 500; seed++) {
    const [deviation] = (
      await perturbScores(few, { score, sigmas: 1, replicates: 1, seed })
    ).table.column("rankDeviation");
    inside += (lower < deviation && deviation < upper) / 400;
  }
  expect(Math.abs(inside - 0.95)).toBeLessThan(0.03);
});

it("counts a known swap exactly, with ties at their average rank and blanks reported", async () => {
  const rows = [
    [1, "a"],
    [2, "b"],
    [2, "b"],
    [4, null],
    [null, "a"],
  ].map(([exam, g]) => ({ exam, g }));
  const result = await perturbScores(rows, {
    score,
    sigmas: 0,
    scale: "points",
    groups: "g",
    bias: { a: 1.5 },
    replicates: 2,
  });
  expect(result.byGroup.toRows().map(({ group, rankShift }) => [group, rankShift])).toEqual([
    ["a", 0.5],
    ["b", -0.25],
    ["(blank)", 0],
  ]);
  expect(String(result)).toMatch(/1 row left out/);
});

it("gives noise to the groups that have it, whatever the units, order or other settings", async () => {
  const options = {
    score,
    sigmas: 0.5,
    groups: "parents",
    noise: { low: 3, high: 0 },
    replicates: 5,
  };
  const plain = await perturbScores(few, options);
  const [average, high, low] = plain.byGroup.column("rankDeviation");
  expect(high < average && average < low).toBe(true);
  const other = await perturbScores(few.map((row) => ({ ...row, exam: 8 * row.exam })).reverse(), {
    ...options,
    sigmas: [0.5, 2],
  });
  expect(other.table.toRows()[0]).toEqual(plain.table.toRows()[0]);
});

describe("through the market", () => {
  const random = createRandom(1);
  const applicants = few.map((row, a) => ({
    ...row,
    applicant: `A${a}`,
    gpa: row.exam + random.normal(),
  }));
  const programs = [0, 1, 2, 3].map((p) => ({ program: `P${p}`, seats: 60 }));
  const applications = applicants.flatMap(({ applicant }) =>
    [...random.permutation(4)]
      .slice(0, 2)
      .map((p, k) => ({ applicant, program: `P${p}`, rank: k + 1 })),
  );
  const policy = { score: "gpa + exam" };
  const market = { programs, applications, policy };

  it("counts the seats, winners and losers that matching by hand gives", async () => {
    const match = (rows) =>
      deferredAcceptance(
        applyRules(
          createMarket({ applicants: rows, programs, applications }, { scores: "none" }),
          policy,
        ),
      );
    const [before, after] = [0, -1].map((bias) =>
      match(applicants.map((row) => ({ ...row, exam: row.exam + (row.parents === "low") * bias }))),
    );
    const count = (test) => applicants.filter((_, a) => test(a)).length;
    const { table, byGroup } = await perturbScores(applicants, {
      score,
      sigmas: 0,
      scale: "points",
      groups: "parents",
      bias: { low: -1 },
      replicates: 2,
      market,
    });
    const [row] = table.toRows();
    expect(row.seatsChanged).toBeGreaterThan(10);
    expect(row.seatsChanged).toBeCloseTo(
      count((a) => after.program[a] >= 0 && after.program[a] !== before.program[a]),
      9,
    );
    expect(500 * row.losers).toBeCloseTo(
      count((a) => (after.rank[a] || 9) > (before.rank[a] || 9)),
      9,
    );
    expect(byGroup.toRows().find(({ group }) => group === "low").winners).toBe(0);
  });

  it("moves no seat for a prediction that only shrinks the scores", async () => {
    const rows = applicants.map((row) => ({ ...row, guess: row.exam / 4 }));
    const { prediction } = await perturbScores(rows, {
      score,
      sigmas: 1,
      replicates: 1,
      predicted: "guess",
      market,
    });
    expect(prediction).toMatchObject({ rankDeviation: 0, seatsChanged: 0 });
  });

  it("refuses a policy that ignores the score", () =>
    expect(
      perturbScores(applicants, { score, market: { ...market, policy: { score: "gpa" } } }),
    ).rejects.toThrow(/no rule of the policy reads "exam"/));
});

it.each([
  [few, { sigmas: [-1] }, /"sigmas.0"/],
  [few, { bias: { low: -1 } }, /give that column as "groups"/],
  [few, { groups: "parents", bias: { Low: -1 } }, /Did you mean "low"/],
  [few, { predicted: 16.7 }, /"predicted"/],
  [few, { groups: "guess", biasScales: [1, 2, 3, 4] }, /limit of 500,000 rows/],
  [[{ exam: 5 }, { exam: 5 }], {}, /no ranking/],
  [[{ exam: 5 }, { exam: "absent" }], {}, /column "exam", row 2/],
])("refuses bad input %#", (rows, options, message) =>
  expect(perturbScores(rows, { score, ...options })).rejects.toThrow(message),
);

describe("saving", () => {
  const saved = () =>
    JSON.parse(readFileSync(new URL("fixtures/perturbation-1.json", import.meta.url), "utf8"));

  it("keeps the tables, without the groups that would give one person away", async () => {
    const rows = few.with(0, { ...few[0], parents: "rare" });
    const result = await perturbScores(rows, {
      score,
      sigmas: [0.5, 1],
      groups: "parents",
      replicates: 3,
      predicted: "guess",
    });
    const loaded = loadPerturbation(JSON.stringify(result));
    expect(String(loaded)).toBe(String(result));
    expectShortenedRefused(result.toJSON(), (each) => JSON.stringify(loadPerturbation(each)));
    expect(loaded.byQuartile.toRows()).toEqual(result.byQuartile.toRows());
    for (const { byGroup } of [loaded, loaded.prediction, result.shown])
      expect(new Set(byGroup.column("group"))).toEqual(new Set(["average", "high"]));
  });

  it("opens format 1, and gives only AdmErrors for a damaged file", () => {
    expect(loadPerturbation(saved()).table.column("rankDeviation")[1]).toBeCloseTo(0.166896, 9);
    expectOnlyAdmErrors(saved(), (damaged) => String(loadPerturbation(damaged)));
  });
});
