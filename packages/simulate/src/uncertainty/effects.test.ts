import { mean, standardDeviation } from "@adm/core/numeric";
import { describe, expect, it } from "vitest";
import { shuffled, smallCohort } from "../study/cohort.fixture";
import { comparePolicies } from "../study/compare-policies";
import { drawCohort, unitsOf } from "./resampling";

const bonus = { bonuses: [{ points: 0.5, when: 'kind == "c"' }] };
const find = (study, policy, measure, level = null) =>
  study.effects
    .toRows()
    .find((row) => row.policy === policy && row.measure === measure && row.level === level);

describe("intervals", () => {
  it("cover the effect in the population about as often as they say", async () => {
    const policies = { current: {}, bonus };
    const share = async (seed, replicates) => {
      const study = await comparePolicies(
        smallCohort({ seed, size: 300, programs: 4, shares: [0.4, 0.3, 0.3] }),
        { policies, groups: ["kind"], replicates },
      );
      const [before, after] = study.groups.toRows().filter(({ level }) => level === "c");
      const { lower, upper } = find(study, "bonus", "placed", "c") ?? {};
      return {
        effect: after.placedShare - before.placedShare,
        lower: lower / after.applicants,
        upper: upper / after.applicants,
      };
    };
    const draws = [];
    for (let seed = 0; seed < 300; seed++) draws.push(await share(seed, seed < 60 ? 20 : 0));
    const truth = mean(Float64Array.from(draws, ({ effect }) => effect));
    const intervals = draws.slice(0, 60);
    expect(
      intervals.filter(({ lower, upper }) => lower <= truth && truth <= upper).length,
    ).toBeGreaterThanOrEqual(53);
    const halfWidth = mean(Float64Array.from(intervals, ({ lower, upper }) => (upper - lower) / 2));
    const spread = standardDeviation(Float64Array.from(draws, ({ effect }) => effect));
    expect(halfWidth / spread).toBeGreaterThan(1.7);
    expect(halfWidth / spread).toBeLessThan(2.8);
  });

  it("match the hypergeometric spread where a lottery decides everything", async () => {
    // 100 seats for 400, of whom 200 are women: a bonus gives them all, against 50 ± 4.34 by lottery.
    const applicants = Array.from({ length: 400 }, (_, a) => ({
      applicant: `A${a}`,
      woman: a % 2,
    }));
    const applications = applicants.map(({ applicant }) => ({
      applicant,
      program: "P",
      rank: 1,
      score: 0,
    }));
    const cohort = { applicants, applications, programs: [{ program: "P", seats: 100 }] };
    const study = await comparePolicies(cohort, {
      policies: { current: {}, women: { score: "woman" } },
      groups: ["woman"],
      replicates: 400,
    });
    const { lotteryLower, lotteryUpper, verdict } = find(study, "women", "placed", "1");
    expect(Math.abs((lotteryLower + lotteryUpper) / 2 - 50)).toBeLessThan(0.7);
    expect(Math.abs((lotteryUpper - lotteryLower) / 2 / 1.966 - 4.335)).toBeLessThan(0.45);
    expect(verdict).toBe("real");
    // Another lottery alone changes 75 of the 100 seats.
    expect(find(study, "women", "winners").noise).toBeGreaterThan(75);
    expect(find(study, "women", "winners").verdict).toBe("noise");
  });

  it("tell a real effect from another lottery, and use the same draws for each policy", async () => {
    const cohort = smallCohort({ size: 800, decimals: 0 });
    const policies = {
      current: {},
      same: { score: "exam" },
      redrawn: { lottery: "per-program" },
      bonus,
    };
    const study = await comparePolicies(cohort, { policies, groups: ["kind"], replicates: 40 });
    const same = study.effects
      .toRows()
      .filter(({ policy, estimate }) => policy === "same" && estimate !== null);
    expect(new Set(same.map(({ verdict }) => verdict))).toEqual(new Set(["none"]));
    expect(find(study, "redrawn", "winners").estimate).toBeGreaterThan(30);
    expect(find(study, "redrawn", "winners").verdict).toBe("noise");
    expect(find(study, "redrawn", "placed", "c").verdict).toBe("noise");
    expect(find(study, "bonus", "placed", "c").verdict).toBe("real");
    expect(find(study, "bonus", "placedGap").estimate).toBeLessThan(0);
    const published = study.summary.policies[3].effects.find(
      ({ measure, group }) => measure === "placed" && group?.level === "c",
    );
    expect(published.cohort.upper).toBeGreaterThanOrEqual(
      find(study, "bonus", "placed", "c").upper,
    );
  });

  it("let nobody tie with a copy of themselves", async () => {
    const policies = { current: {}, all: { ties: "admit-all" }, none: { ties: "reject-all" } };
    const study = await comparePolicies(smallCohort({ decimals: 9 }), { policies, replicates: 10 });
    const rows = study.effects
      .toRows()
      .filter(({ measure }) => measure === "placed" || measure === "admitted");
    expect(rows.map(({ lower, upper }) => [lower, upper])).toEqual(rows.map(() => [0, 0]));
  });

  it("draw families whole", () => {
    const family = Int32Array.of(0, -1, 0, 1, 1, 1, -1);
    const units = unitsOf(Int32Array.of(6, 2, 5, 0, 1, 3, 4), { family });
    const sizes = new Set();
    for (let replicate = 0; replicate < 20; replicate++) {
      const { counts, drawn } = drawCohort(units, 1, replicate);
      expect([counts[2], counts[4], counts[5]]).toEqual([counts[0], counts[3], counts[3]]);
      expect(counts[0] + counts[1] + counts[3] + counts[6]).toBe(4);
      expect([...drawn]).toEqual([...counts].flatMap((count, a) => Array(count).fill(a)));
      sizes.add(drawn.length);
    }
    expect(sizes.size).toBeGreaterThan(2);
  });

  it("do not depend on the order of the rows", async () => {
    const cohort = smallCohort();
    const mixed = {
      ...cohort,
      applicants: shuffled(cohort.applicants, 1),
      applications: shuffled(cohort.applications, 2),
    };
    const options = { policies: { current: {}, bonus }, groups: ["kind"], replicates: 10 };
    expect((await comparePolicies(mixed, options)).effects.toRows()).toEqual(
      (await comparePolicies(cohort, options)).effects.toRows(),
    );
  });
});
