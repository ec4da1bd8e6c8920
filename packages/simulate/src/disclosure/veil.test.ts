import { createRandom } from "@adm/core";
import { mean, standardDeviation } from "@adm/core/numeric";
import { describe, expect, it } from "vitest";
import { refusal, smallCohort } from "../study/cohort.fixture";
import { comparePolicies } from "../study/compare-policies";
import { cellWhere } from "./cells";
import { peopleIn } from "./reader.fixture";
import { hashIds } from "./secret";
import { cellKeyVeil } from "./veil";

const SECRET = "sixteen or more letters";
const ids = hashIds(Array.from({ length: 300 }, (_, a) => `A${a}`));

describe("a count's noise", () => {
  const veil = cellKeyVeil(SECRET, ids);

  it("is unbiased, has the stated spread, and passes the margin as rarely as stated", () => {
    const errors = Float64Array.from({ length: 300_000 }, (_, key) => {
      const people = 100 + (key % 5);
      return veil.count({ people, key }) - people;
    });
    expect(Math.abs(mean(errors))).toBeLessThan(0.02);
    expect(standardDeviation(errors)).toBeCloseTo(Math.sqrt(2.8 ** 2 / 3 + 1.5 ** 2 + 25 / 12), 1);
    expect(errors.filter((error) => Math.abs(error) <= 5).length / errors.length).toBeGreaterThan(
      0.96,
    );
    expect(errors.filter((error) => Math.abs(error) > 10).length).toBeLessThanOrEqual(6);
    expect(errors.some((error) => Math.abs(error) >= 10)).toBe(true);
  });

  it("of a set says nothing of that of the set with one more person", () => {
    const random = createRandom(1, "sets");
    const pairs = Array.from({ length: 4000 }, () => {
      const { key } = cellWhere(veil.keys, (a) => a > 0 && random.uniform() < 0.3);
      return veil.noise(key) * veil.noise((key + veil.keys[0]) | 0);
    });
    expect(Math.abs(mean(Float64Array.from(pairs)) / 4)).toBeLessThan(0.06);
  });

  it("leaves nobody as 0, and never shows that a few seats hold someone", () => {
    for (let key = 0; key < 500; key++) {
      expect(veil.count({ people: 0, key })).toBe(0);
      expect(veil.count({ people: 1 + (key % 4), key }, 4)).toBe(0);
    }
  });
});

describe("the public summary", () => {
  const cohort = smallCohort({ size: 900, shares: [0.5, 0.3, 0.1, 0.04, 0.04, 0.02], decimals: 4 });
  const bonus = (points) => ({ bonuses: [{ points, when: 'kind == "c"' }] });
  const options = { policies: { current: {}, bonus: bonus(0.2) }, groups: ["gender", "kind"] };
  const figuresOf = async (data, more) =>
    (await comparePolicies(data, { ...options, ...more })).summary.policies;

  it("gives the same people the same figure, whatever the seed, policies and groups", async () => {
    const studies = await Promise.all([
      comparePolicies(cohort, options),
      comparePolicies(cohort, {
        policies: { today: {}, tiny: bonus(0.01), again: bonus(0.2) },
        groups: ["kind", ["gender", "kind"]],
        seed: 9,
      }),
    ]);
    const people = peopleIn(cohort, studies);
    const figures = new Map();
    let repeats = 0;
    const note = (holds, figure) => {
      const set = people
        .filter(holds)
        .map(({ applicant }) => applicant)
        .join();
      repeats += Number(set !== "" && figures.has(set));
      expect(figures.get(set) ?? figure).toBe(figure);
      figures.set(set, figure);
    };
    for (const { summary } of studies) {
      const baseline = summary.policies[0].name;
      for (const { name, groups, programs } of summary.policies) {
        summary.groupings.forEach(({ columns, levels }, g) =>
          levels.forEach(({ level }, l) => {
            if (level === "(other)") return;
            const of = (holds) => (p) =>
              columns.map((column) => p[column]).join(" × ") === level &&
              holds(p.rank[name], p.rank[baseline]);
            const { placed, unplaced, ranks, change } = groups[g][l];
            note(
              of((rank) => rank < Infinity),
              placed,
            );
            note(
              of((rank) => rank === Infinity),
              unplaced,
            );
            note(
              of((rank) => rank === 1),
              ranks[0],
            );
            if (!change) return;
            note(
              of((rank, before) => rank < before),
              change.winners,
            );
            note(
              of((rank, before) => before === Infinity && rank < before),
              change.newlyPlaced,
            );
          }),
        );
        for (const { program, admitted } of programs)
          note((p) => p.program[name] === program, admitted);
      }
    }
    expect(repeats).toBeGreaterThan(40);
  });

  it("keeps its noise when a column is added, and changes it with the scores or the secret", async () => {
    const usual = await figuresOf(cohort);
    const applicants = cohort.applicants.map((row) => ({ ...row, band: Math.round(row.gpa) }));
    expect(await figuresOf({ ...cohort, applicants })).toEqual(usual);
    const last = cohort.applications.at(-1);
    const corrected = {
      ...cohort,
      applications: cohort.applications.with(-1, { ...last, score: last.score + 1e-9 }),
    };
    expect((await figuresOf(corrected))[0].groups).not.toEqual(usual[0].groups);
    expect((await figuresOf(cohort, { secret: SECRET }))[0].groups).not.toEqual(usual[0].groups);
    expect(await figuresOf(corrected, { secret: SECRET })).toEqual(
      await figuresOf(cohort, { secret: SECRET }),
    );
  });

  it("takes its secret from the other columns where the lists could be guessed", async () => {
    const applications = cohort.applicants.map(({ applicant }) => ({
      applicant,
      program: "P0",
      rank: 1,
    }));
    const published = async (shift) => {
      const applicants = cohort.applicants.map((row) => ({ ...row, exam: row.exam + shift }));
      return (
        await figuresOf(
          { ...cohort, applicants, applications },
          { policies: { a: { score: "gpa" } } },
        )
      )[0].groups;
    };
    expect(await published(0)).not.toEqual(await published(1));
  });

  it("holds the secret nowhere, and refuses a short one without repeating it", async () => {
    const study = await comparePolicies(cohort, { ...options, secret: SECRET, replicates: 10 });
    expect(JSON.stringify([study, study.internal]) + String(study)).not.toContain(SECRET);
    expect(await refusal(() => comparePolicies(cohort, { ...options, secret: "hunter2" }))).toMatch(
      /^(?!.*hunter2).*at least 16/,
    );
  });

  it("pools small groups by their published size, and names none of them", async () => {
    const study = await comparePolicies(cohort, options);
    const { levels } = study.summary.groupings[1];
    expect(levels.map(({ level }) => level)).toEqual(["a", "b", "c", "(other)"]);
    const pooled = cohort.applicants.filter(({ kind }) => kind > "c").length;
    expect(Math.abs(levels[3].applicants - pooled)).toBeLessThanOrEqual(10);
    expect(study.internal.groupings[1].levels.map(({ level }) => level)).toEqual([..."abcdef"]);
  });

  it("has intervals that hold the exact ones, and verdicts that follow from what is published", async () => {
    const tied = smallCohort({ size: 900, decimals: 0 });
    const study = await comparePolicies(tied, {
      ...options,
      policies: { current: {}, bonus: bonus(1) },
      replicates: 20,
    });
    const [published, exact] = [study.summary, study.internal].map(
      ({ policies }) => policies[1].effects,
    );
    expect(published).toHaveLength(exact.length);
    published.forEach(({ measure, estimate, lottery, cohort: wider, noise, verdict }, e) => {
      for (const [outer, inner] of [
        [lottery, exact[e].lottery],
        [wider, exact[e].cohort],
      ])
        expect([outer.lower <= inner.lower, outer.upper >= inner.upper]).toEqual([true, true]);
      const movers = measure === "winners" || measure === "losers";
      if (movers)
        expect(Math.min(lottery.lower, wider.lower, exact[e].cohort.lower)).toBeGreaterThanOrEqual(
          0,
        );
      const clears = ({ lower, upper }) => lower > (movers ? noise : 0) || upper < 0;
      if (verdict === "real") expect([clears(lottery), clears(wider)]).toEqual([true, true]);
      if (verdict === "this-cohort")
        expect([clears(lottery), clears(wider)]).toEqual([true, false]);
      if (measure !== "meanRank" && Math.abs(estimate) <= 10) expect(verdict).toBe("unclear");
    });
    expect(new Set(published.map(({ verdict }) => verdict))).toContain("real");
  });
});
