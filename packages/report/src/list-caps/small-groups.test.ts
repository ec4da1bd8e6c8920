// One applicant has the top income and the longest list, and is alone in her club.
import { derive } from "@adm/core";
import { describeLists, valuePlacements } from "@adm/matching";
import { listCapStudy, perturbScores } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { expect, it } from "vitest";
import { plotCountDistribution, plotListLengths, plotRankShifts } from "../plots";

const generated = generateCohort({ preset: "iran", size: 200, programs: 30, listCap: 2 });
const applicants = derive(generated.applicants, {
  club: (row) => (row.applicant === "A7" ? "Zebra" : row.gender),
  wealth: (row) => (row.applicant === "A7" ? 987 : row.age),
});
const applications = [
  ...generated.applications.toRows().filter((row) => row.applicant !== "A7"),
  ...generated.programs
    .toRows()
    .slice(0, 29)
    .map(({ program }, at) => ({ applicant: "A7", program, rank: at + 1, score: 0.5 })),
];
const cohort = { applicants, programs: generated.programs, applications };
const utilities = { formula: "u ~ selectivity:wealth", coefficients: { "selectivity:wealth": 1 } };

it("prints, plots and saves nothing of hers, and keeps the exact tables", async () => {
  const described = describeLists(cohort, { characteristics: ["club", "wealth"] });
  const caps = await listCapStudy(cohort, { caps: [1, 2], utilities, groups: ["club"] });
  const noise = await perturbScores(applicants, {
    score: "exam",
    groups: "club",
    sigmas: 1,
    replicates: 2,
  });
  const shown = [
    described,
    caps,
    caps.byGroup,
    JSON.stringify(caps),
    noise,
    JSON.stringify(noise),
    plotRankShifts(noise).html,
  ];
  for (const each of shown) expect(String(each)).not.toContain("Zebra");
  expect(String(described)).not.toMatch(/\b987\b/);
  expect(String(described.summary)).toMatch(/Zebra[^]*987/);
  expect(noise.byGroup.column("group")).toContain("Zebra");

  const bars = ({ svg }) => svg.match(/<rect /g).length;
  const lengths = described.lengths.toRows();
  expect(lengths.at(-1)).toMatchObject({ length: 29, applicants: 1 });
  expect(bars(plotListLengths(described))).toBe(
    lengths.filter((row) => row.applicants >= 5).length,
  );
  expect(plotCountDistribution(applicants, { outcome: "wealth" }).svg).not.toMatch(/>[89]\d\d</);
  const { table, distribution } = valuePlacements([{ year: 1, ...cohort }], utilities);
  for (const { utility, share } of distribution.toRows()) {
    expect(utility).toBeLessThan(30);
    expect([1, 2, 3, 4]).not.toContain(Math.round(share * table.column("placed")[0]));
  }
});
