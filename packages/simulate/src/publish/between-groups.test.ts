import { describe, expect, it } from "vitest";
import { peopleOf, refusal, smallCohort } from "../study/cohort.fixture";
import { comparePolicies } from "../study/compare-policies";

const base = smallCohort({ size: 1500, programs: 8 });
const cohort = {
  ...base,
  programs: base.programs.map((row, p) => ({
    ...row,
    field: p < 3 ? "arts" : "science",
    kind: p % 2,
  })),
};
const policies = {
  current: {},
  bonus: { bonuses: [{ points: 1, when: 'applicant.kind == "c"' }] },
};
const study = await comparePolicies(cohort, {
  policies,
  groups: ["gender", "kind", "field", "program.kind", ["gender", "field"]],
});
const people = peopleOf(cohort, study);
const count = (holds) => people.filter(holds).length;
const programs = cohort.programs.map(({ program }) => program);

describe("segregation", () => {
  it("is Duncan's index for two groups, and within its margin in public", () => {
    study.internal.policies.forEach(({ segregation }, k) => {
      const share = (gender, program) =>
        count((p) => p.gender === gender && p.programs[k] === program) /
        count((p) => p.gender === gender && p.programs[k]);
      const duncan = programs.reduce(
        (sum, program) => sum + Math.abs(share("f", program) - share("m", program)) / 2,
        0,
      );
      expect(segregation[0].value).toBeCloseTo(duncan, 12);
      const { value, margin } = study.summary.policies[k].segregation[0];
      expect(Math.abs(value - duncan)).toBeLessThanOrEqual(margin);
      expect(study.segregation.toRows()[5 * k]).toEqual({
        policy: study.internal.policies[k].name,
        grouping: "gender",
        index: segregation[0].value,
      });
    });
  });

  it("is 1 where no two of three groups meet", async () => {
    const applicants = [..."aabbbcccc"].map((kind, a) => ({ applicant: `A${a}`, kind }));
    const applications = applicants.map(({ applicant, kind }) => ({
      applicant,
      program: kind,
      rank: 1,
      score: 1,
    }));
    const apart = await comparePolicies(
      { applicants, applications, programs: [..."abc"].map((program) => ({ program, seats: 9 })) },
      { policies: { current: {} }, groups: ["kind"] },
    );
    expect(apart.segregation.toRows()[0].index).toBeCloseTo(1, 12);
  });
});

it("divides the seats of those who do worse among the groups that enter", () => {
  const exact = study.internal.policies[1].displacements[1];
  const isWorse = ({ ranks }) => ranks[0] > 0 && (ranks[1] === 0 || ranks[1] > ranks[0]);
  for (const { displaced, by, people: found } of exact) {
    const expected = programs.reduce((sum, program) => {
      const losing = people.filter((p) => p.programs[0] === program && isWorse(p));
      const entering = people.filter((p) => p.programs[1] === program && p.programs[0] !== program);
      const pairs =
        losing.filter((p) => p.kind === displaced).length *
        entering.filter((p) => p.kind === by).length;
      return sum + (pairs && pairs / Math.max(losing.length, entering.length));
    }, 0);
    expect(found).toBeCloseTo(expected, 6);
  }
  expect(exact.reduce((sum, each) => sum + each.people, 0)).toBeCloseTo(count(isWorse), 6);
  expect(exact[0]).toMatchObject({ displaced: "a", by: "c" });
  expect(study.displacements.toRows()).toContainEqual({
    policy: "bonus",
    grouping: "kind",
    ...exact[0],
  });
  const published = study.summary.policies[1].displacements[1];
  expect(published.length).toBeGreaterThan(1);
  for (const { displaced, by, people: found } of published)
    expect(
      Math.abs(found - exact.find((each) => each.displaced === displaced && each.by === by).people),
    ).toBeLessThanOrEqual(10);
});

it("groups applicants by a column of their first choice, and counts who such programs admit", async () => {
  const field = new Map(cohort.programs.map((row) => [row.program, row.field]));
  const first = new Map(
    cohort.applications
      .filter(({ rank }) => rank === 1)
      .map((row) => [row.applicant, field.get(row.program)]),
  );
  const {
    groupings,
    policies: [, { groups }],
  } = study.internal;
  expect(groupings.map(({ name, programColumns }) => [name, programColumns])).toEqual([
    ["gender", undefined],
    ["kind", undefined],
    ["field", ["field"]],
    ["program.kind", ["program.kind"]],
    ["gender × field", ["field"]],
  ]);
  expect(groupings[2].levels[0]).toEqual({
    level: "arts",
    applicants: count((p) => first.get(p.applicant) === "arts"),
  });
  expect(groups[2][0]).toMatchObject({
    placed: count((p) => first.get(p.applicant) === "arts" && p.programs[1]),
    intake: count((p) => field.get(p.programs[1]) === "arts"),
  });
  expect(
    await refusal(() => comparePolicies(cohort, { policies, groups: ["program.feild"] })),
  ).toMatch(/Did you mean "field"/);
});

it("says how many seats a share really reserves", async () => {
  const small = { ...base, programs: base.programs.map(({ program }) => ({ program, seats: 3 })) };
  const quota = (share) => ({ quotas: [{ name: "c", share, eligibility: 'kind == "c"' }] });
  const found = await comparePolicies(small, {
    policies: { none: quota(0.15), more: quota(0.2), right: quota(0.33) },
  });
  expect(found.summary.policies.map(({ quotas }) => quotas[0].seats)).toEqual([0, 8, 8]);
  expect(
    found.summary.notices.filter(({ kind }) => kind === "reserved-seats").map(({ text }) => text),
  ).toEqual([
    expect.stringMatching(/^Under none, the quota “c” reserves no seat/),
    expect.stringMatching(
      /^Under more, the quota “c” is for 20% of the seats, but reserves 8 of 24/,
    ),
  ]);
  expect(String(found)).toContain("reserves no seat");
});
