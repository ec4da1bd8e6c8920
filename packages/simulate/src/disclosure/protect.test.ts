import { countRange } from "@adm/core";
import { describe, expect, it } from "vitest";
import { peopleOf, smallCohort } from "../study/cohort.fixture";
import { comparePolicies } from "../study/compare-policies";
import { groupReader, inGroup, placementCounts, programReader } from "./reader.fixture";

const SEEDS = Number(process.env.ADM_DISCLOSURE_SEEDS ?? 6);
const isSmall = (count) => count > 0 && count < 5;
const total = (people, weight) => people.reduce((sum, person) => sum + Number(weight(person)), 0);
const both = (a, b) => (person) => a(person) && b(person);
const distinct = (people, columns) => [
  ...new Set(people.map((person) => columns.map((c) => person[c]).join(" × "))),
];

const CHANGES = [
  { bonuses: [{ points: 0.1, when: 'kind == "b"' }] },
  { score: "gpa" },
  { listCap: 3 },
  { seats: "seats + (hardness == 0)" },
  { eligibility: "gpa > 5" },
];

/** What the reader could pin below 5, of the named sets that are that small. */
function leaks(read, people, sets) {
  const small = sets.filter(([, weight]) => isSmall(total(people, weight)));
  return {
    tried: small.length,
    found: small.filter(([, weight]) => read.most(weight) < 5).map(([name]) => name),
  };
}

/** One policy's count less another's, without its sign. */
function smallDifference(people, name, later, earlier) {
  const sign = Math.sign(total(people, later) - total(people, earlier));
  return [[`change in ${name}`, (p) => sign * (later(p) - earlier(p))]];
}

function groupSets(people, groups, policies) {
  const populations = groups.flatMap((columns) =>
    distinct(people, columns).map((level) => [level, inGroup(columns, level)]),
  );
  return [["everyone", () => true], ...populations].flatMap(([who, member]) => [
    [who, member],
    ...Array.from({ length: policies }, (_, k) => [
      ...placementCounts(k).map(([name, holds]) => [`${who} ${name} ${k}`, both(member, holds)]),
      [`${who} moved up ${k}`, both(member, ({ ranks }) => ranks[k] > 0 && ranks[k] < ranks[0])],
      [`${who} moved down ${k}`, both(member, ({ ranks }) => ranks[0] > 0 && ranks[k] > ranks[0])],
      [`${who} stayed unplaced ${k}`, both(member, ({ ranks }) => ranks[0] + ranks[k] === 0)],
      ...Array.from({ length: k }, (_, j) =>
        placementCounts(j).flatMap(([name, holds], m) =>
          smallDifference(
            people,
            `${who} ${name} ${j}-${k}`,
            both(member, placementCounts(k)[m][1]),
            both(member, holds),
          ),
        ),
      ).flat(),
    ]).flat(),
  ]);
}

async function attackGroups(cohort, policies, groups, publish = (study) => study.summary) {
  const study = await comparePolicies(cohort, { policies, groups });
  const people = peopleOf(cohort, study);
  const columns = [...new Set(groups.flat())];
  const profiles = distinct(people, columns).map((key) =>
    Object.fromEntries(key.split(" × ").map((level, c) => [columns[c], level])),
  );
  const read = groupReader(
    publish(study, people),
    profiles,
    Math.max(...cohort.applications.map(({ rank }) => rank)),
  );
  return {
    read,
    people,
    ...leaks(read, people, groupSets(people, groups, Object.keys(policies).length)),
  };
}

describe("a reader with a linear-programming solver", () => {
  it("recovers small counts when only they are hidden, so the check has teeth", async () => {
    const hideSmall = (study, people) => {
      const hide = (count) => (isSmall(count) ? { least: 0, most: 1000 } : count);
      const exact = (member) => {
        const [placed, unplaced, ...ranks] = placementCounts(0).map(([, holds]) =>
          hide(total(people, both(member, holds))),
        );
        return { placed, unplaced, ranks, rankSum: { least: 0, most: 10_000 } };
      };
      const groups = [
        study.summary.groupings[0].levels.map(({ level }) => exact(inGroup(["kind"], level))),
      ];
      return { ...study.summary, policies: [{ everyone: exact(() => true), groups }] };
    };
    const { found } = await attackGroups(
      smallCohort({ size: 300 }),
      { current: {} },
      [["kind"]],
      hideSmall,
    );
    expect(found.length).toBeGreaterThan(0);
  });

  it("finds no small count by group, crossed group or change of policy", async () => {
    let tried = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const cohort = smallCohort({
        seed,
        size: [40, 150, 600][seed % 3],
        programs: 4 + (seed % 4),
        shares: [0.6, 0.39, 0.01],
      });
      const groups = seed % 2 ? [["gender"], ["kind"], ["gender", "kind"]] : [["kind"]];
      const result = await attackGroups(cohort, { current: {}, other: CHANGES[seed % 5] }, groups);
      expect(result.found, `seed ${seed}`).toEqual([]);
      tried += result.tried;
    }
    expect(tried).toBeGreaterThan(30 * SEEDS);
  });

  it("finds none between two alternatives that differ in a few people", async () => {
    const policies = {
      current: {},
      a: { score: "gpa" },
      b: { score: "gpa", seats: "seats + 2 * (hardness == 0)" },
    };
    const { tried, found } = await attackGroups(smallCohort({ size: 900, programs: 3 }), policies, [
      ["gender"],
    ]);
    expect(tried).toBeGreaterThan(3);
    expect(found).toEqual([]);
  });

  it("cannot subtract a group from one that contains it and three more people", async () => {
    const cohort = smallCohort({ size: 400, programs: 3 });
    const three = cohort.applicants.filter(({ gender }) => gender === "f").slice(0, 3);
    cohort.applicants = cohort.applicants.map((row) => ({
      ...row,
      recoded: three.includes(row) ? "m" : row.gender,
    }));
    const { read, people } = await attackGroups(cohort, { current: {} }, [["gender"], ["recoded"]]);
    const differs = ({ gender, recoded }) => gender !== recoded;
    expect(total(people, differs)).toBe(3);
    expect(read.most(differs)).toBeGreaterThanOrEqual(5);
  });

  it("cannot tell that none of a tiny group was placed", async () => {
    const cohort = smallCohort({ size: 400, programs: 3 });
    for (const row of cohort.applicants.slice(0, 3)) row.gender = "x";
    const { read } = await attackGroups(cohort, { current: { eligibility: 'gender != "x"' } }, [
      ["gender"],
    ]);
    expect(read.most(({ gender, ranks }) => gender === "x" && ranks[0] > 0)).toBeGreaterThanOrEqual(
      5,
    );
  });

  it("cannot size a group that is left out, though they know that it is under 5", async () => {
    for (let seed = 0; seed < 12; seed++) {
      const cohort = smallCohort({ seed, size: 100 + seed, programs: 2 });
      for (const row of cohort.applicants.slice(0, 4)) row.gender = "x";
      const { read } = await attackGroups(cohort, { current: {} }, [["gender"]]);
      expect(read.least(({ gender }) => gender === "x")).toBeLessThan(4);
    }
  });

  it("finds no small count among programs, their flows and their groups", async () => {
    let tried = 0;
    for (let seed = 0; seed < SEEDS; seed++) {
      const cohort = smallCohort({
        seed,
        size: [60, 200, 500][seed % 3],
        programs: 3 + (seed % 5),
        seats: seed % 2 ? 1.1 : 0.7,
      });
      const study = await comparePolicies(cohort, {
        policies: { current: {}, other: CHANGES[(seed + 1) % 5] },
        groups: ["kind"],
      });
      const ids = cohort.programs.map(({ program }) => program);
      const people = peopleOf(cohort, study);
      const shown = study.summary.policies[1].programs;
      const at =
        (k, id) =>
        ({ programs }) =>
          programs[k] === id;
      const unlisted =
        (k) =>
        ({ programs }) =>
          programs[k] !== null && !shown.some(({ program }) => program === programs[k]);
      const sets = [
        ...[0, 1].map((k) => [`unlisted ${k}`, unlisted(k)]),
        ...shown.flatMap(({ program: id, turnover }) => [
          ...[0, 1].flatMap((k) => [
            [`${id} ${k}`, at(k, id)],
            ...["a", "b", "c"].map((kind) => [
              `${id} ${kind} ${k}`,
              both(at(k, id), inGroup(["kind"], kind)),
            ]),
          ]),
          ...smallDifference(people, id, at(1, id), at(0, id)),
          ...(turnover
            ? [
                [`entered ${id}`, (p) => at(1, id)(p) && !at(0, id)(p)],
                [`left ${id}`, (p) => at(0, id)(p) && !at(1, id)(p)],
                [`stayed ${id}`, both(at(0, id), at(1, id))],
              ]
            : []),
        ]),
      ];
      const result = leaks(
        programReader(study.summary, ids, "kind", ["a", "b", "c"]),
        people,
        sets,
      );
      expect(result.found, `seed ${seed}`).toEqual([]);
      tried += result.tried;
    }
    expect(tried).toBeGreaterThan(3 * SEEDS);
  });
});

describe("the published summary", () => {
  const NOT_PEOPLE = [
    "seats",
    "fullPrograms",
    "programCount",
    "applications",
    "cutoff",
    "cutoffStep",
    "gap",
    "least",
    "seed",
  ];
  const smallNumbers = (value, key = "") =>
    typeof value === "object" && value !== null
      ? Object.entries(value).flatMap(([name, inner]) =>
          smallNumbers(inner, Array.isArray(value) ? key : name),
        )
      : typeof value === "number" && isSmall(value) && !NOT_PEOPLE.includes(key)
        ? [key]
        : [];

  it.each([0, 1, 4, 5, 6, 12, 45])("has no small number in a cohort of %i", async (size) => {
    for (let seed = 0; seed < 5; seed++) {
      const cohort = smallCohort({ seed, size, programs: 3 });
      const policies = {
        current: {},
        boston: {
          mechanism: "boston",
          quotas: [{ name: "top", share: 0.3, eligibility: "gpa > 7" }],
        },
      };
      const options =
        size > 0
          ? {
              policies,
              groups: ["gender", ["gender", "kind"]],
              official: cohort.applications.slice(0, 1),
            }
          : { policies: { current: {} } };
      const { summary } = await comparePolicies(cohort, options);
      expect(smallNumbers(summary)).toEqual([]);
      expect(countRange(summary.applicants).most).toBeGreaterThanOrEqual(size);
    }
  });

  it("names no tiny group, and gives no cutoff of a tiny program or exact score", async () => {
    const cohort = smallCohort({ size: 500, decimals: 3 });
    cohort.applicants[0].kind = "rare";
    cohort.programs[0].seats = 3;
    const study = await comparePolicies(cohort, { policies: { current: {} }, groups: ["kind"] });
    const { programs, cutoffStep } = study.summary.policies[0];
    expect(JSON.stringify(study)).not.toMatch(/rare|"P0"|A\d/);
    expect(study.summary.groupings[0].incomplete).toBe(true);
    const exact = new Map(study.programs.toRows().map((row) => [row.program, row.cutoff]));
    const shown = programs.filter(({ cutoff }) => cutoff !== null);
    expect(shown.length).toBeGreaterThan(1);
    expect(cutoffStep).toBeGreaterThanOrEqual(0.005);
    for (const { program, cutoff } of shown)
      expect(cutoff).toBeCloseTo(
        Math.floor(exact.get(program) / cutoffStep + 1e-9) * cutoffStep,
        9,
      );
  });

  it("gives no hidden difference away through its intervals", async () => {
    const cohort = smallCohort({ size: 400, decimals: 8 });
    const study = await comparePolicies(cohort, {
      policies: { current: {}, more: { seats: "seats + 2 * (hardness == 0)" } },
      replicates: 10,
    });
    expect(study.totals.column("newlyPlaced")[1]).toBe(2);
    const { estimate, lottery } = study.summary.policies[1].effects.find(
      ({ measure }) => measure === "placed",
    );
    expect(estimate.most).toBeGreaterThanOrEqual(5);
    expect(lottery.lower).toBeLessThanOrEqual(estimate.least);
    expect(lottery.upper).toBeGreaterThanOrEqual(estimate.most);
  });
});
