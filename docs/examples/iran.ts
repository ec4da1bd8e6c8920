import { mkdirSync, writeFileSync } from "node:fs";
import { toTable } from "@adm/core";
import {
  compareLists,
  describeLists,
  holdOutApplicants,
  rankOrderedLogit,
  strategicLists,
  twoDimensionalLogit,
  validateChoices,
  valuePlacements,
} from "@adm/matching";
import * as report from "@adm/report";
import { listCapStudy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { paperUtilities } from "./iran/utilities";

// The data is generated. The outside option is set so that lists are about as long as the paper's.
const cohort = generateCohort({ preset: "iran", size: 6000 });
const strategy = { utilities: paperUtilities, outside: 6.25 };

const study = await listCapStudy(cohort, {
  ...strategy,
  caps: [5, 10, 25, 50, 100, 150],
  groups: ["gender"],
});
const paper = new Map([
  [10, -453],
  [100, 0],
  [150, 27],
]);
const beside = study.welfare.toRows().map(({ cap, change, unplaced }) => ({
  cap,
  "km, generated data": Math.round(Number(change)),
  "km, paper": paper.get(Number(cap)),
  unplaced,
}));
console.log(toTable(beside));

// Two generated years, of like applicants who have these tastes. The second has a cap of 150.
const first = await strategicLists(cohort, { ...strategy, caps: 100, seed: 2012 });
const { beliefs } = first;
const before = first.at(100);
const after = (await strategicLists(cohort, { ...strategy, beliefs, caps: 150, seed: 2013 })).at(
  150,
);
const described = describeLists(before, { characteristics: ["age", "gender", "retaking"] });
console.log(described);

// Estimate on most of the first year, and check on the rest and on the second.
const { training, heldOut } = holdOutApplicants(before);
const formula = "rank ~ I(distance/100) + selectivity + twoYear + capital";
const fit = twoDimensionalLogit(training, formula);
const truthTelling = rankOrderedLogit(training, formula);
console.log(report.regressionTable({ "two-dimensional": fit, "truth-telling": truthTelling }).text);
console.log(validateChoices(heldOut, fit));
const predicted = await strategicLists(after, {
  utilities: fit,
  outside: 4.75,
  beliefs,
  caps: 150,
});
const compared = compareLists(after, predicted.at(150).applications, { beliefs });
const valued = valuePlacements(
  [
    { year: 2012, ...before },
    { year: 2013, ...after },
  ],
  fit,
);
console.log(`${compared}\n${valued}`);

const ranks = Array.from({ length: 200 }, (_, k) => 1 + 30 * k);
const figures = [
  report.plotWelfareByCap(study),
  report.plotGainsByRank(study, { caps: [5, 10, 150] }),
  report.plotWinnersByRank(study, { cap: 10 }),
  report.plotListLengths({ 2012: described, 2013: describeLists(after) }),
  report.plotListProfile(described, { variable: "selectivity" }),
  report.plotListProfile(described, {
    variable: "distance",
    groups: ["short lists", "full lists"],
  }),
  report.plotChoiceReceived(described),
  report.plotUnplacedByLength(described),
  report.plotSecondChoices(described),
  report.plotAdmissionChances(beliefs.chances({ ranks, programs: beliefs.programs.slice(0, 4) })),
  report.plotListLengths(compared),
  report.plotListProfile(compared, { variable: "chance" }),
  report.plotPlacementValues(valued),
];
mkdirSync("out", { recursive: true });
writeFileSync(
  "out/iran.html",
  `<!doctype html><meta charset="utf-8"><title>List caps, on generated data</title>${figures.map(({ html }) => html).join("")}`,
);
