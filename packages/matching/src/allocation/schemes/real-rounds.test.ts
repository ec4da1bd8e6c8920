import { join, parseCsv, select } from "@adm/core";
import { expect, it } from "vitest";
import { describeShared, readShared } from "../../../../../scripts/testing/needs.fixture";
import { auditAllocation, auditMatching } from "../audit/audit-allocation";
import { createMarket } from "../market/create-market";
import { deferredAcceptance } from "../mechanisms/deferred-acceptance";
import { blockingPairs } from "../results/blocking-pairs";
import { applyRules } from "../rules/apply-rules";
import { chileRules } from "./chile";
import { parcoursupRules } from "./parcoursup";

const read = (path) => parseCsv(readShared(`data/${path}.csv`));
const tablesOf = (folder) =>
  Object.fromEntries(
    ["programs", "applications", "applicants"].map((name) => [name, read(`${folder}/${name}`)]),
  );

describeShared("real rounds", () => {
  it("gives Nepal's official list by the exam rank, lowest first", () => {
    const folder = "rounds/nepal-pulchowk-2021";
    const { official } = JSON.parse(String(readShared(`data/${folder}/policies.json`))).policies;
    const market = createMarket(tablesOf(folder));
    const audit = (rules) =>
      auditAllocation(applyRules(market, rules), read(`${folder}/official`), {
        groups: ["gender"],
      });
    for (const ranking of [{}, { score: "exam_rank", first: "lowest" }])
      expect(audit({ ...official, ...ranking }).agreed).toBe(583);
    const jumpers = audit({ eligibility: "open_form == 1" })
      .causesByGroup.toRows()
      .filter(({ cause }) => cause === "score");
    expect(jumpers[0].level).toBe("Female");
    expect(jumpers[0].share).toBeGreaterThan(0.8);
  });

  it("reproduces most offers of Nepal's round with tracks", () => {
    const folder = "rounds/nepal-pulchowk-2021-tracks";
    const official = read(`${folder}/official`);
    const seatsOf = (test) => {
      const seats = {};
      for (const { program } of official.toRows().filter(test))
        seats[program] = (seats[program] ?? 0) + 1;
      return seats;
    };
    const quotas = [
      {
        name: "women",
        seats: "min(seats, 1)",
        eligibility: 'gender == "Female" and track == "open"',
      },
      ...["staff", "sponsored"].map((name) => ({
        name,
        seats: seatsOf(({ track }) => track === name),
        eligibility: `track == "${name}"`,
      })),
      { name: "open", eligibility: 'track == "open"' },
    ];
    const market = applyRules(createMarket(tablesOf(folder)), {
      score: "exam_rank",
      first: "lowest",
      quotas,
    });
    const audit = auditAllocation(market, official);
    expect(Math.round(audit.offersReproduced * audit.placed)).toBeGreaterThanOrEqual(378);
  });

  const chile = () => {
    const tables = tablesOf("markets/chile-magallanes-2023");
    const applicants = join(tables.applicants, read("rounds/chile-magallanes-families/families"), {
      by: "applicant",
    });
    return createMarket({ ...tables, applicants });
  };
  const families = { family: "family", school: "school", stage: "level" };
  const joint = { ...families, together: "together == 1" };

  it.each([
    ["siblings", { families }],
    ["together", { families: joint }],
    ["guarantee", { guarantee: "current" }],
    ["all", { families: joint, guarantee: "current" }],
    ["all", chileRules({ share: 0 })],
  ])("gives the column %s of Chile's families", (column, rules) => {
    const expected = read("rounds/chile-magallanes-families/expected");
    const matching = deferredAcceptance(applyRules(chile(), rules));
    expect(matching.toTable().column("program")).toEqual(expected.column(column));
    expect(blockingPairs(matching.market, matching).rowCount).toBe(0);
    if (column === "guarantee")
      expect(String(matching)).toContain("52 places given above the seats");
  });

  it("finds nothing amiss in its own allocation under Chile's whole scheme", () => {
    const matching = deferredAcceptance(applyRules(chile(), chileRules()));
    const audit = auditMatching(matching, select(matching.toTable(), ["applicant", "program"]));
    expect(
      [audit.blockingPairs, audit.overfilled, audit.irregular].flatMap((table) => table.toRows()),
    ).toEqual([]);
  });

  it("gives Parcoursup's order of calls in every case, at every number of seats", () => {
    const rows = read("rounds/parcoursup-call-order").toRows();
    const cases = [...new Set(rows.map((row) => row.case))].map((id) =>
      rows.filter((row) => row.case === id),
    );
    expect(cases).toHaveLength(186);
    const rounds = cases.flatMap((people) =>
      people.map((_, i) => ({ people, program: `${people[0].case}/${i + 1}`, seats: i + 1 })),
    );
    const applications = rounds.flatMap(({ people, program, seats }) =>
      people.map(({ rank, grant, resident, call_order }, i) => ({
        applicant: `${program}/${i}`,
        program,
        rank: 1,
        place: rank,
        grant,
        resident,
        called: call_order <= seats,
      })),
    );
    const programs = rounds.map(({ people: [first], program, seats }) => ({
      program,
      seats,
      grants: first.min_grant_percent,
      residents: first.min_resident_percent,
    }));
    const rules = parcoursupRules({
      grantShare: "grants / 100",
      residentShare: "residents / 100",
      examRank: "place",
    });
    const { program } = deferredAcceptance(
      applyRules(createMarket({ programs, applications }, { scores: "none" }), rules),
    );
    expect(applications.filter(({ called }, a) => called !== program[a] >= 0)).toEqual([]);
  });
});
