import { parseCsv } from "@adm/core";
import { sum } from "@adm/core/numeric";
import { expect, it } from "vitest";
import { describeShared, readShared } from "../../../../../scripts/testing/needs.fixture";
import { auditAllocation } from "../audit/audit-allocation";
import { createMarket } from "../market/create-market";
import { allocate } from "../rounds/allocate";
import { applyRules } from "../rules/apply-rules";
import { blockingPairs } from "../results/blocking-pairs";
import { deferredAcceptance } from "./deferred-acceptance";
import { programProposing } from "./program-proposing";

const read = (folder, name) => parseCsv(readShared(`data/markets/${folder}/${name}.csv`));
const open = (folder) =>
  createMarket({
    programs: read(folder, "programs"),
    applications: read(folder, "applications"),
    applicants: read(folder, "applicants"),
  });

describeShared("real markets", () => {
  it.each([
    ["chile-magallanes-2023", [4305, 2189, 963, 518, 8603, 173, 0]],
    ["wpi-2019", [1049, 341, 226, 163, 3445, 46, 0]],
    ["san-francisco-2017", [3932, 2145, 587, 347, 9768, 46, 2]],
  ])(
    "%s gives the expected placements and figures, and runs under every mechanism",
    (folder, figures) => {
      const market = open(folder);
      const { rank, program } = deferredAcceptance(market);
      const audit = auditAllocation(market, read(folder, "expected"));
      expect([audit.absent, audit.differences.rowCount, audit.blockingPairs.rowCount]).toEqual([
        0, 0, 0,
      ]);
      expect([
        audit.placed,
        ...[1, 2, 3].map((r) => rank.filter((each) => each === r).length),
        sum(rank),
        audit.ours
          .cutoffs()
          .column("status")
          .filter((status) => status === "full").length,
        programProposing(market).program.filter((p, a) => p !== program[a]).length,
      ]).toEqual(figures);
      for (const mechanism of [
        "serial-dictatorship",
        "boston",
        "top-trading-cycles",
        "efficiency-adjusted",
        "maximize-outcomes",
      ]) {
        const { overfilled, irregular, placed } = auditAllocation(
          market,
          allocate(market, { mechanism }).toTable(),
        );
        expect([overfilled.rowCount, irregular.rowCount]).toEqual([0, 0]);
        expect(placed).toBeGreaterThan(0.9 * audit.placed);
      }
    },
  );

  it("audits San Francisco's official allocation", () => {
    const folder = "san-francisco-2017";
    const audit = auditAllocation(open(folder), read(folder, "official"));
    expect(audit).toMatchObject({
      applicants: 4470,
      placed: 4470,
      firstChoice: 2864,
      agreed: 2129,
    });
    expect([audit.overfilled.rowCount, audit.irregular.rowCount]).toEqual([0, 0]);
    const differing = new Set(audit.differences.column("applicant"));
    expect(
      read(folder, "applicants")
        .toRows()
        .filter((row) => row.ctip1 && !differing.has(String(row.applicant))),
    ).toHaveLength(677);
  });

  it("gives Chile's low-income reserve with no blocking pair", () => {
    const plain = open("chile-magallanes-2023");
    const market = applyRules(
      plain,
      JSON.parse(
        '{ "quotas": [{ "name": "lowIncome", "share": 0.15, "eligibility": "low_income" }] }',
      ),
    );
    expect(blockingPairs(market, deferredAcceptance(market)).rowCount).toBe(0);
    expect(blockingPairs(market, deferredAcceptance(plain)).rowCount).toBeGreaterThan(0);
  });
});
