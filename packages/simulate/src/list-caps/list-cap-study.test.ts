import { readFileSync } from "node:fs";
import { admissionBeliefs } from "@adm/matching";
import { generateCohort } from "@adm/synth";
import { describe, expect, it } from "vitest";
import {
  expectOnlyAdmErrors,
  expectShortenedRefused,
} from "../../../../scripts/testing/damage.fixture";
import { comparePolicies } from "../study/compare-policies";
import { loadListCapStudy } from "./list-cap-result";
import { listCapStudy } from "./list-cap-study";
import { listStrategy } from "./list-strategy";

// Ten applicants want "near", which has five seats, and think that they have an even chance there.
const cohort = {
  applicants: Array.from({ length: 10 }, (_, i) => ({
    applicant: `i${i}`,
    nationalRank: i + 1,
    homeX: 0,
    homeY: 0,
    half: i < 5 ? "top" : "bottom",
    odd: +(i === 0),
  })),
  programs: [
    { program: "near", seats: 5, campusX: 100, campusY: 0 },
    { program: "far", seats: 10, campusX: 400, campusY: 0 },
  ],
  applications: [],
};
const utilities = {
  formula: "u ~ distance",
  coefficients: { "(Intercept)": 5, distance: -0.01 },
  tastes: "none",
  outside: true,
};
const beliefs = admissionBeliefs(
  { program: ["near", "near", "far"], rank: [1e-9, null, null] },
  { admitted: "rank" },
);

describe("a market that can be solved by hand", () => {
  const run = (options) =>
    listCapStudy(cohort, { caps: [2, 1], baseline: 2, utilities, beliefs, ...options });

  it("loses the safe choice under a cap of one", async () => {
    const study = await run({ bands: 2, groups: ["half", "odd"] });
    const [one, two] = study.welfare.toRows();
    expect(two).toMatchObject({ cap: 2, welfare: 2.5, change: 0, unplaced: 0, meanLength: 2 });
    expect(one).toMatchObject({
      cap: 1,
      welfare: 2,
      winners: 0,
      losers: 0.5,
      unplaced: 0.5,
      fullLists: 1,
    });
    expect(one.change).toBeCloseTo(-50, 5);
    expect([...study.byRank.column("change")].map(Math.round)).toEqual([0, -100, 0, 0]);
    expect(
      study.byGroup
        .toRows()
        .filter(({ cap }) => cap === 1)
        .map(({ group, losers }) => [group, losers]),
    ).toEqual([
      ["bottom", 1],
      ["top", 0],
      // The one who is odd would be everyone less the other nine.
      ["(other)", 0.5],
    ]);
    expect(String(study)).toContain("pooled in (other)");
    expect(one.upper - one.change).toBeCloseTo(
      (2.262157 * Math.sqrt(25_000 / 9)) / Math.sqrt(10),
      3,
    );
    expect(study.placements.toRows()[9]).toEqual({ applicant: "i9", cap1: null, cap2: "far" });
  });

  it("costs nothing once beliefs settle on well-known cutoffs", async () => {
    const study = await run({ equilibrium: { uncertainty: 0.05 } });
    expect(study.settled).toBe(true);
    expect(study.welfare.toRows()[0]).toMatchObject({ change: 0, unplaced: 0, settled: 1 });
    await expect(run({ equilibrium: { uncertainty: 0 } })).rejects.toThrow(/a cap costs nothing/);
  });

  it("refuses kilometers where distance is liked, and takes another unit", async () => {
    const liking = { ...utilities, coefficients: { distance: 0.0124 } };
    await expect(run({ utilities: liking })).rejects.toThrow(/do not dislike it/);
    expect((await run({ utilities: liking, unit: "utility" })).unit).toEqual({
      name: "utility",
      utility: 1,
    });
    await expect(run({ baseline: 3 })).rejects.toThrow(/not among the caps/);
  });

  it("gives comparePolicies the same placements, and is named in the study", async () => {
    const lists = listStrategy({ utilities, beliefs });
    const applications = cohort.applicants.map(({ applicant }) => ({
      applicant,
      program: "far",
      rank: 1,
      score: 1,
    }));
    const policies = { cap2: { listCap: 2, lists }, cap1: { listCap: 1, lists } };
    const study = await comparePolicies({ ...cohort, applications }, { policies });
    expect(study.placements.toRows()).toEqual((await run()).placements.toRows());
    expect(JSON.stringify(study)).toContain("highest expected utility");
  });

  it("saves its aggregates and opens them again", async () => {
    const study = await run({ caps: [1, 2, Infinity], groups: ["half"] });
    const text = JSON.stringify(study);
    expect(text).not.toContain("i9");
    expect(String(loadListCapStudy(text))).toBe(String(study));
    expectOnlyAdmErrors(study.toJSON(), (saved) => String(loadListCapStudy(saved)));
    const tablesOf = (saved) => JSON.stringify(loadListCapStudy(saved));
    for (const each of [study, await run({ equilibrium: true })])
      expectShortenedRefused(each.toJSON(), tablesOf, ["assumptions"]);
    const stored = loadListCapStudy(
      readFileSync(new URL("fixtures/list-cap-study-1.json", import.meta.url), "utf8"),
    );
    expect([...stored.welfare.column("change")].map(Math.round)).toEqual([-50, 0]);
  });
});

describe("the generated Iran cohort", () => {
  const iran = generateCohort({ preset: "iran", size: 1500 });

  it("shows the paper's pattern under the paper's tastes", async () => {
    const coefficients = {
      "I(distance/100)": -0.0493,
      selectivity: 5.039,
      twoYear: -1.088,
      capital: 0.829,
    };
    const paper = {
      formula: "u ~ I(distance/100) + selectivity + twoYear + capital",
      coefficients,
      tastes: { major: "major", school: "school" },
    };
    const study = await listCapStudy(iran, {
      caps: [3, 10, 100, 150],
      utilities: paper,
      outside: 6,
      bands: 5,
    });
    const [three, ten, hundred, more] = study.welfare.column("change");
    expect(study.baseline).toBe(100);
    expect(three).toBeLessThan(ten);
    expect(ten).toBeLessThan(hundred);
    expect(Math.abs(more)).toBeLessThan(-ten / 5);
    const bands = [...study.byRank.column("change")].slice(0, 5);
    expect(Math.min(...bands.slice(1, 4))).toBeLessThan(Math.min(bands[0], bands[4]));
  });

  it("averages over draws, with intervals that hold the long-run change", async () => {
    const small = generateCohort({ preset: "iran", size: 150, programs: 30 });
    const model = { formula: "u ~ selectivity", coefficients: { selectivity: 5 } };
    const at = async (options) =>
      (
        await listCapStudy(small, { caps: [2, 30], utilities: model, ...options })
      ).welfare.toRows()[0];
    const { change } = await at({ replicates: 60, seed: "long run" });
    for (const replicates of [1, 3]) {
      let held = 0;
      for (let seed = 0; seed < 30; seed++) {
        const { lower, upper } = await at({ seed, replicates });
        held += lower < change && change < upper;
      }
      expect(held).toBeGreaterThanOrEqual(26);
    }
  });

  it("fits its own model by default, and says when cutoffs do not settle", async () => {
    const study = await listCapStudy(iran, {
      caps: [5],
      equilibrium: { maxIterations: 2, tolerance: 0 },
    });
    expect(study.unit.name).toBe("km");
    expect(study.settled).toBe(false);
    expect(String(study)).toMatch(/distance \+ selectivity[^]*did not settle in 2 rounds/);
  });
});
