import { parseCsv } from "@adm/core";
import { blockingPairs } from "@adm/matching";
import { expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { comparePolicies } from "./compare-policies";

const file = (market, name) => parseCsv(readShared(`data/markets/${market}/${name}.csv`));
const cohortOf = (market) =>
  Object.fromEntries(
    ["applicants", "programs", "applications"].map((name) => [name, file(market, name)]),
  );

/** Applicants, programs, seats, applications, placed, ranks 1 to 3, the sum of ranks and full programs. */
function headline({
  applicants,
  programCount,
  applications,
  policies: [{ seats, everyone, fullPrograms }],
}) {
  return [
    applicants,
    programCount,
    seats,
    applications,
    everyone.placed,
    ...everyone.ranks.slice(0, 3),
    everyone.rankSum,
    fullPrograms,
  ];
}

/** The applicants, placed and first choices of a grouping's level under the baseline. */
function group({ groupings, policies }, g, l) {
  const { placed, ranks } = policies[0].groups[g][l];
  return [groupings[g].levels[l].applicants, placed, ranks[0]];
}

describeShared("studies of real markets give their known figures exactly", () => {
  it.each([
    "{}",
    `{ "bonus": { "bonuses": [{ "points": 20, "when": "low_income == 1" }] } }`,
    `{ "reserve": { "quotas": [{ "name": "low income", "share": 0.15, "eligibility": "low_income == 1" }] } }`,
  ])("Magallanes, beside %s", async (others) => {
    const market = "chile-magallanes-2023";
    const policies = { current: {}, ...JSON.parse(others) };
    const study = await comparePolicies(cohortOf(market), {
      policies,
      groups: ["female", "low_income", "high_achiever"],
    });
    expect(study.placements.column("current")).toEqual(file(market, "expected").column("program"));
    expect(headline(study.internal)).toEqual([
      5113, 671, 9540, 16035, 4305, 2189, 963, 518, 8603, 173,
    ]);
    expect([0, 1, 2].map((g) => group(study.internal, g, 1))).toEqual([
      [2558, 2119, 1038],
      [2524, 2297, 1285],
      [501, 425, 169],
    ]);
    if (!policies.reserve) return;
    // The reserve changes these totals by 1 and by 3.
    const [current, reserved] = study.totals.toRows();
    expect([reserved.placed - current.placed, reserved.firstChoice - current.firstChoice]).toEqual([
      -1, 3,
    ]);
    const reserve = study.matching("reserve");
    expect(blockingPairs(reserve.market, reserve).rowCount).toBe(0);
    const lowIncome = study.groups
      .toRows()
      .filter(({ grouping, level }) => grouping === "low_income" && level === "1");
    expect(lowIncome[1].winners).toBeGreaterThan(lowIncome[1].losers);
  });

  it("Worcester Polytechnic Institute, with its many small majors", async () => {
    const { internal: summary } = await comparePolicies(cohortOf("wpi-2019"), {
      policies: { current: {} },
      groups: ["gender", "major"],
    });
    expect(headline(summary)).toEqual([1126, 57, 1208, 12597, 1049, 341, 226, 163, 3445, 46]);
    expect([0, 1].map((l) => group(summary, 0, l).slice(0, 2))).toEqual([
      [493, 474],
      [633, 575],
    ]);
  });

  it("San Francisco, with its official offers and two children moved when programs propose", async () => {
    const market = "san-francisco-2017";
    const policies = { current: {}, programs: { mechanism: "program-proposing" } };
    const study = await comparePolicies(cohortOf(market), {
      policies,
      groups: ["ctip1"],
      official: file(market, "official"),
    });
    expect(headline(study.internal)).toEqual([
      4470, 72, 4470, 44051, 3932, 2145, 587, 347, 9768, 46,
    ]);
    expect(study.internal.official).toMatchObject({ offers: 4470, reproduced: 2129 });
    expect(study.totals.column("losers")[1]).toBe(2);
    expect(study.internal.policies[1].everyone.change.losers).toBe(2);
  });
});
