import {
  admissionBeliefs,
  compareLists,
  describeLists,
  strategicLists,
  valuePlacements,
} from "@adm/matching";
import { listCapStudy, loadListCapStudy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { beforeAll, expect, it } from "vitest";
import {
  plotAdmissionChances,
  plotChoiceReceived,
  plotListLengths,
  plotListProfile,
  plotSecondChoices,
  plotUnplacedByLength,
} from "./plot-lists";
import {
  plotGainsByRank,
  plotPlacementValues,
  plotWelfareByCap,
  plotWinnersByRank,
} from "./plot-welfare";

const cohort = generateCohort({ preset: "iran", size: 400, programs: 30, listCap: 8 });
const utilities = {
  formula: "u ~ distance + selectivity",
  coefficients: { distance: -0.004, selectivity: 4 },
};
const count = (figure, tag) => figure.svg.split(`<${tag} `).length - 1;
let study;
beforeAll(async () => {
  study = await listCapStudy(cohort, { caps: [1, 3, 8, Infinity], utilities, bands: 5 });
});

it("draws a study of caps, and the same once saved", () => {
  expect(count(plotWelfareByCap(study), "circle")).toBe(3);
  expect(plotWelfareByCap(study).svg).toMatch(/no cap/);
  expect(plotWelfareByCap(study).svg).toContain("Change per applicant (km)");
  expect(count(plotGainsByRank(study), "circle")).toBe(3 * 5);
  expect(plotWinnersByRank(study, { cap: 1 }).html).toContain("With cap 1, against cap 8.");
  expect(plotGainsByRank(loadListCapStudy(JSON.stringify(study))).svg).toBe(
    plotGainsByRank(study).svg,
  );
  expect(() => plotGainsByRank(study, { caps: 4 })).toThrow(/no cap of 4/);
});

it("draws the diagnostics of lists", async () => {
  const described = describeLists(cohort);
  const compared = compareLists(
    cohort,
    (await strategicLists(cohort, { caps: 8, utilities })).at(8).applications,
  );
  const common = (table) => table.column("applicants").filter((size) => size >= 5).length;
  expect(count(plotListLengths(described), "rect")).toBe(common(described.lengths));
  expect(count(plotChoiceReceived(described), "rect")).toBe(common(described.received));
  expect(plotListLengths({ 2012: described, 2013: described }).svg).toMatch(/2012[^]*2013/);
  expect(plotListLengths(compared).svg).toMatch(/actual[^]*predicted/);
  expect(plotListProfile(described, { variable: "selectivity" }).svg).toMatch(
    /top third[^]*bottom third/,
  );
  expect(() => plotListProfile(described, { variable: "distanse" })).toThrow(
    /Did you mean "distance"/,
  );
  const others = [
    plotUnplacedByLength(described),
    plotSecondChoices(described, { dimension: "school" }),
    plotPlacementValues(valuePlacements([{ year: 2012, ...cohort }], utilities)),
  ];
  for (const { svg } of others) expect(svg).not.toMatch(/NaN|undefined/);
  expect(() => plotChoiceReceived(study)).toThrow(/result of describeLists/);
});

it("keeps a program's name as text", () => {
  const beliefs = admissionBeliefs([{ program: "<script>", last: 50 }], { cutoff: "last" });
  const { svg } = plotAdmissionChances(beliefs.chances({ ranks: [1, 50, 100] }));
  expect(svg).toContain("&lt;script&gt;");
  expect(svg).not.toContain("<script>");
});
