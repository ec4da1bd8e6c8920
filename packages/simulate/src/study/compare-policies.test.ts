import { parseCsv, toCsv, toTable } from "@adm/core";
import { applyRules, blockingPairs, boston, createMarket, deferredAcceptance } from "@adm/matching";
import { describe, expect, it } from "vitest";
import { prepareCohort } from "../cohort/cohort";
import { peopleOf, refusal, shuffled, smallCohort } from "./cohort.fixture";
import { comparePolicies } from "./compare-policies";

const cohort = smallCohort({ size: 600, programs: 8 });
const policies = {
  current: { score: "0.6 * gpa + 0.4 * exam" },
  noExam: { score: "gpa" },
  threeChoices: { score: "0.6 * gpa + 0.4 * exam", listCap: 3 },
  boston: { mechanism: "boston" },
};
const groups = ["gender", ["gender", "kind"]];
const study = await comparePolicies(cohort, { policies, groups });
const people = peopleOf(cohort, study);
const count = (rows, holds) => rows.filter(holds).length;
const worth = (rank) => (rank === 0 ? -99 : -rank);

function countedByHand(rows, k) {
  const placed = rows.filter(({ ranks }) => ranks[k] > 0);
  return {
    applicants: rows.length,
    placed: placed.length,
    placedShare: placed.length / rows.length,
    firstChoice: count(rows, ({ ranks }) => ranks[k] === 1),
    meanRank: placed.reduce((sum, { ranks }) => sum + ranks[k], 0) / placed.length,
    winners: count(rows, ({ ranks }) => worth(ranks[k]) > worth(ranks[0])),
    losers: count(rows, ({ ranks }) => worth(ranks[k]) < worth(ranks[0])),
    newlyPlaced: count(rows, ({ ranks }) => ranks[k] > 0 && ranks[0] === 0),
    newlyUnplaced: count(rows, ({ ranks }) => ranks[k] === 0 && ranks[0] > 0),
  };
}

describe("comparePolicies", () => {
  const names = Object.keys(policies);
  const inGroup = ({ grouping, level }) =>
    people.filter(
      (p) =>
        grouping
          .split(" × ")
          .map((c) => p[c])
          .join(" × ") === level,
    );

  it("places people as the mechanism does under each policy's rules", () => {
    expect(study.placements.columnNames).toEqual(["applicant", ...names]);
    const market = createMarket(cohort);
    for (const name of names.slice(0, 3))
      expect(study.placements.column(name)).toEqual(
        deferredAcceptance(applyRules(market, policies[name])).toTable().column("program"),
      );
    expect(study.placements.column("boston")).toEqual(boston(market).toTable().column("program"));
    expect(study.matching("noExam").explain("A3").rowCount).toBeGreaterThan(0);
  });

  it("counts totals, groups, ranks and gaps as a count by hand does", () => {
    study.totals.toRows().forEach((row, k) => expect(row).toMatchObject(countedByHand(people, k)));
    expect(study.groups.rowCount).toBe(4 * 8);
    for (const row of study.groups.toRows())
      expect(row).toMatchObject(countedByHand(inGroup(row), names.indexOf(row.policy)));
    for (const row of study.ranks.toRows())
      expect(row.people).toBe(
        count(
          row.grouping ? inGroup(row) : people,
          ({ ranks }) => ranks[names.indexOf(row.policy)] === (row.rank ?? 0),
        ),
      );
    const shares = ["f", "m"].map(
      (level) => countedByHand(inGroup({ grouping: "gender", level }), 0).placedShare,
    );
    expect(study.parity.toRows()[0]).toMatchObject({
      gap: Math.abs(shares[0] - shares[1]),
      ratio: Math.min(...shares) / Math.max(...shares),
    });
  });

  it("counts programs, flows, representation and envy as a count by hand does", () => {
    for (const { policy, program, ...row } of study.programs.toRows()) {
      const at = (k) => (person) => person.programs[k] === program;
      const k = names.indexOf(policy);
      expect(row.admitted).toBe(count(people, at(k)));
      expect(row.entered).toBe(count(people, (p) => at(k)(p) && !at(0)(p)));
      if (policy === "noExam" && row.admitted === row.seats)
        expect(row.cutoff).toBe(Math.min(...people.filter(at(k)).map(({ gpa }) => gpa)));
    }
    const flows = study.flows.toRows().filter(({ policy }) => policy === "noExam");
    for (const { from, to, people: moved } of flows)
      expect(moved).toBe(
        count(people, ({ programs }) => programs[0] === from && programs[1] === to),
      );
    expect(flows.reduce((sum, flow) => sum + flow.people, 0)).toBe(
      count(people, ({ programs }) => programs[0] !== programs[1]),
    );
    for (const row of study.representation.toRows())
      expect(row.admitted).toBe(
        count(inGroup(row), ({ programs }) => programs[names.indexOf(row.policy)] === row.program),
      );
    const matching = study.matching("boston");
    const envious = new Set(blockingPairs(matching.market, matching).column("applicant")).size;
    expect(envious).toBeGreaterThan(20);
    expect([...study.totals.column("envious")]).toEqual([0, 0, 0, envious]);
    const byLottery = study
      .matching("noExam")
      .cutoffs()
      .column("byLottery")
      .reduce((a, b) => a + b);
    expect(byLottery).toBeGreaterThan(0);
    expect(study.totals.column("lotterySeats")[1]).toBe(byLottery);
  });

  it("publishes figures within the margin of the exact ones", () => {
    const holds = (published, exact) => {
      expect(published % 5).toBe(0);
      expect(Math.abs(published - exact)).toBeLessThanOrEqual(10);
    };
    study.summary.policies.forEach(({ everyone, groups: byGroup }, k) => {
      const sets = study.summary.groupings.flatMap(({ name, levels }, g) =>
        levels.flatMap(({ level }, l) =>
          level === "(other)" ? [] : [[inGroup({ grouping: name, level }), byGroup[g][l]]],
        ),
      );
      for (const [rows, figures] of [[people, everyone], ...sets]) {
        const exact = countedByHand(rows, k);
        holds(figures.placed, exact.placed);
        holds(figures.ranks[0], exact.firstChoice);
        if (k > 0)
          for (const name of ["winners", "losers", "newlyPlaced"])
            holds(figures.change[name], exact[name]);
      }
    });
    expect(study.summary.policies.map(({ lists }) => lists)).toEqual([
      "submitted",
      "submitted",
      "truncated",
      "submitted",
    ]);
    expect(String(study)).toMatch(/noExam +\d/);
  });

  it("gives the same summary for shuffled rows, columns and a prepared cohort", async () => {
    const mixed = Object.fromEntries(
      Object.entries(cohort).map(([name, rows], i) => [name, shuffled(rows, i)]),
    );
    expect((await comparePolicies(mixed, { policies, groups })).summary).toEqual(study.summary);
    const files = Object.fromEntries(
      Object.entries(cohort).map(([name, rows]) => [name, parseCsv(toCsv(toTable(rows)))]),
    );
    expect((await comparePolicies(prepareCohort(files), { policies, groups })).summary).toEqual(
      study.summary,
    );
    const changed = {
      ...cohort,
      applicants: cohort.applicants.with(7, { ...cohort.applicants[7], gpa: 1 }),
    };
    expect((await comparePolicies(changed, { policies })).summary.provenance.digest).not.toBe(
      study.summary.provenance.digest,
    );
  });

  it("matches only the edited policy again on a prepared cohort", async () => {
    const prepared = prepareCohort(cohort);
    const edited = { score: "gpa" };
    const first = await comparePolicies(prepared, { policies: { current: {}, edited } });
    edited.score = "exam + gpa";
    const second = await comparePolicies(prepared, { policies: { current: {}, edited } });
    expect(second.matching()).toBe(first.matching());
    expect(second.placements.column("edited")).not.toEqual(first.placements.column("edited"));
    expect(first.summary.policies[1].rules[0].text).toBe("gpa");
    expect(
      (await comparePolicies(prepared, { policies: { current: {} }, seed: 2 })).matching(),
    ).not.toBe(first.matching());
  });

  it("takes quotas, bonuses, mechanisms and rounds from JSON, and words them", async () => {
    const json = `{ "listsTrimmed": true, "policies": { "current": {}, "constructor": {
      "bonuses": [{ "points": 0.5, "when": "gender == \\"f\\"" }],
      "quotas": [{ "name": "reserve", "share": 0.2, "eligibility": "kind == \\"c\\"" }],
      "mechanism": "program-proposing", "rounds": [{ "decline": 0.1 }, {}] } } }`;
    const { summary } = await comparePolicies(cohort, JSON.parse(json));
    const { rules, quotas } = summary.policies[1];
    expect(rules).toContainEqual(
      expect.objectContaining({ label: "Bonus", text: '0.5 points where gender == "f"' }),
    );
    expect(rules.find(({ label }) => label === "Quota: reserve").text).toMatch(/^20% of the seats/);
    expect(rules.find(({ label }) => label === "Mechanism").text).toMatch(/2 rounds/);
    expect(quotas.map(({ quota }) => quota)).toEqual(["reserve", "open"]);
    expect(summary.notices.map(({ kind }) => kind)).toContain("edited-lists");
  });

  it("says where blank scores and ranks count against an application", async () => {
    const applications = cohort.applications.map((row, i) => ({
      ...row,
      score: i < 123 ? null : row.score,
      rank: i === 500 ? null : row.rank,
    }));
    const blanks = ({ internal }) =>
      internal.notices.filter(({ kind }) => kind === "blank-cells").map(({ text }) => text);
    const policies = { own: {}, grades: { score: "gpa" } };
    expect(blanks(await comparePolicies({ ...cohort, applications }, { policies }))).toEqual([
      `Under own, an application with a blank score counts as ineligible. Applicants who have one: ${new Set(applications.slice(0, 123).map(({ applicant }) => applicant)).size}.`,
      "Applications with a blank rank (1) count as not listed.",
    ]);
    expect(blanks(study)).toEqual([]);
  });

  it("judges strategic lists by what applicants want, and not by their new ranks", async () => {
    const withoutFirst = cohort.applications
      .filter(({ rank }) => rank > 1)
      .map((row) => ({ ...row, rank: row.rank - 1 }));
    const lists = { description: "Nobody dares a first choice", applications: () => withoutFirst };
    const strategic = await comparePolicies(cohort, {
      policies: { current: {}, timid: { lists } },
      replicates: 10,
    });
    const { winners, losers } = countedByHand(peopleOf(cohort, strategic), 1);
    expect(strategic.totals.toRows()[1]).toMatchObject({ winners, losers });
    expect(strategic.summary.policies[1].lists).toBe("strategic");
    const effect = strategic.effects.toRows().find(({ measure }) => measure === "losers");
    expect(Math.abs((effect.lotteryLower + effect.lotteryUpper) / 2 - losers)).toBeLessThan(10);

    const utility = (_, program) => 1 + Number(program.slice(1));
    const valued = await comparePolicies(cohort, {
      policies: { current: {}, timid: { lists: { ...lists, utility } } },
    });
    const gains = count(
      peopleOf(cohort, valued),
      ({ programs: [from, to] }) => (to ?? "") > (from ?? ""),
    );
    expect(valued.totals.column("winners")[1]).toBe(gains);
  });

  it("keeps applicants with a blank group, as a group of their own", async () => {
    const applicants = cohort.applicants.map((row, a) => (a < 30 ? { ...row, gender: null } : row));
    const blank = await comparePolicies(
      { ...cohort, applicants },
      { policies: { current: {} }, groups: ["Gender"] },
    );
    expect(blank.groups.toRows().at(-1)).toMatchObject({
      grouping: "gender",
      level: "(blank)",
      applicants: 30,
    });
  });

  it("stops when it is cancelled", async () => {
    const controller = new AbortController();
    const options = { policies, signal: controller.signal, onProgress: () => controller.abort() };
    await expect(comparePolicies(cohort, options)).rejects.toMatchObject({ code: "cancelled" });
  });
});

describe("bad input to comparePolicies", () => {
  const unscored = {
    ...cohort,
    applications: cohort.applications.map(({ applicant, program, rank }) => ({
      applicant,
      program,
      rank,
    })),
  };
  const one = { policies: { current: {} } };
  it.each([
    [
      { policies: { a: {}, b: { listcap: 3 }, c: { mechanism: "bostn" } } },
      /policy "b".*Did you mean "listCap".*\n.*policy "c".*"boston"/,
    ],
    [{ policies: { a: { score: "gpaa" } } }, /score of policy "a".*"gpa"/s],
    [{ policies: { a: { quotas: [{ name: "all", seats: 500 }] } } }, /policy "a".*seats/],
    [{ policies: { a: { mechanism: "boston", order: "gpa" } } }, /policy "a".*order/],
    [{ policies: { a: { seed: 3 } } }, /policy "a".*"seed"/],
    [{ policies: { a: [] } }, /policy "a".*array/],
    [{ policies: { current: {}, 2020: {} } }, /"2020".*baseline/],
    [{ policies: { applicant: {} } }, /"applicant"/],
    [{ policies: {} }, /at least one policy/],
    [{ ...one, groups: ["gendr"] }, /Did you mean "gender"/],
    [{ ...one, groups: ["gender", "gender"] }, /twice/],
    [{ ...one, replicates: 3 }, /at least 10/],
    [{ ...one, outcomes: { placed: { predict: () => [] } } }, /"placed" already/],
    [
      { ...one, official: [{ applicant: "A1", program: "nowhere" }] },
      /official, column "program", row 1: .*"nowhere"/,
    ],
    [
      { ...one, official: [1, 2].map(() => ({ applicant: "A1", program: "P1" })) },
      /row 2: "A1" is in row 1/,
    ],
    [one, /column "score".*policy "current" has no `score`/, unscored],
    [
      { ...one, groups: ["gender"] },
      /columns of the applicants/,
      { ...cohort, applicants: undefined },
    ],
  ])("refuses %j", async (options, message, data = cohort) => {
    expect(await refusal(() => comparePolicies(data, options))).toMatch(message);
  });

  it("needs no score column where every policy has a rule", async () => {
    const { placements } = await comparePolicies(unscored, {
      policies: { noExam: policies.noExam },
    });
    expect(placements.column("noExam")).toEqual(study.placements.column("noExam"));
  });
});
