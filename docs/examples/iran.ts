import { plural } from "@adm/core/authoring";
import { compareLists, describeLists, strategicLists, valuePlacements } from "@adm/matching";
import * as report from "@adm/report";
import { listCapStudy } from "@adm/simulate";
import { iranMarket, SHAPE } from "./iran/market";
import { recovery } from "./iran/recovery";
import { describedBeside } from "./iran/tables";
import { type Headline, writePaperPage } from "./papers/page";

const { cohort, strategy } = await iranMarket();
const { beliefs } = strategy;

// Two years of like applicants. The cap rose to 150 in the second.
const lists = await strategicLists(cohort, { ...strategy, caps: 100, seed: 2012 });
const before = lists.at(100);
const after = (await strategicLists(cohort, { ...strategy, caps: 150, seed: 2013 })).at(150);
const described = describeLists(before, { characteristics: ["age", "gender", "retaking"] });
const estimated = recovery(lists);
const years = [
  { year: 2012, ...before },
  { year: 2013, ...after },
];
const valued = valuePlacements(years, strategy.utilities);
const predicted = await strategicLists(cohort, { ...strategy, caps: 150, seed: 2012 });
const compared = compareLists(after, predicted.at(150).applications, { beliefs });

const study = await listCapStudy(cohort, {
  ...strategy,
  caps: [5, 10, 25, 50, 100, 150],
  replicates: 5,
});

type Change = Partial<Record<"change" | "lower" | "upper", number>>;
function inKilometers(
  label: string,
  paper: number,
  { change = NaN, lower = NaN, upper = NaN }: Change = {},
): Headline {
  return { label, paper, ours: change, interval: [lower, upper], role: "test", digits: 0 };
}
const under = (cap: number): Change | undefined =>
  study.welfare.toRows().find((row) => row.cap === cap);

const bySelectivity = cohort.programs
  .toRows()
  .sort((a, b) => Number(b.selectivity) - Number(a.selectivity));
const chances = beliefs.chances({
  ranks: Array.from({ length: 101 }, (_, k) => 1 + (k * SHAPE.size) / 100),
  programs: [0.1, 0.4, 0.6, 0.8].map((share) =>
    String(bySelectivity[share * SHAPE.programs].program),
  ),
});

writePaperPage({
  name: "iran",
  title: "Iran: the cost of a list cap",
  text: [
    'This follows Ekbatani, "Cost of Strategic Play in Centralized School Choice Mechanisms".',
    `The ${plural(SHAPE.size, "applicant")} and ${plural(SHAPE.programs, "program")} are generated. Applicants have the utility function of the paper's Table 3, and submit their best lists. The majors' effects, the beliefs and the seats were set from its Tables 1 and 2, and not from its welfare figures.`,
  ],
  headlines: [
    ...describedBeside(described),
    inKilometers("Welfare at a cap of 10, in km", -453, under(10)),
    inKilometers("Welfare at a cap of 150, in km", 27, under(150)),
    inKilometers("Placements of 2013 against 2012, in km", 56, valued.table.toRows()[1]),
    ...estimated.headlines,
  ],
  sections: [
    {
      title: "Table 1: the lists",
      tables: [described.shownSummary],
      figures: [
        report.plotListLengths({ 2012: described, 2013: describeLists(after) }),
        report.plotChoiceReceived(described),
        report.plotUnplacedByLength(described),
        report.plotListProfile(described, { variable: "selectivity" }),
        report.plotListProfile(described, {
          variable: "distance",
          groups: ["short lists", "full lists"],
        }),
      ],
    },
    {
      title: "Table 2: nested choices",
      figures: [
        report.plotSecondChoices(described),
        report.plotSecondChoices(described, { dimension: "school" }),
      ],
    },
    estimated.section,
    {
      title: "Beliefs, and the year after the cap rose",
      text: [
        "The lists of 2013 are predicted from the planted utilities and the taste shocks of 2012.",
      ],
      figures: [
        report.plotAdmissionChances(chances),
        report.plotListProfile(compared, { variable: "chance" }),
        report.plotListLengths(compared),
        report.plotPlacementValues(valued),
      ],
    },
    {
      title: "Welfare under each cap",
      text: [
        "The paper's losses do not appear in this market. Most rows of a long list are long shots, so ten rows place most applicants where a hundred do. Tables 1 and 2 therefore do not fix what a cap costs.",
        ...study.assumptions.slice(-2),
      ],
      tables: [study.welfare],
      figures: [
        report.plotWelfareByCap(study),
        report.plotGainsByRank(study, { caps: [5, 10, 150] }),
        report.plotWinnersByRank(study, { cap: 10 }),
        report.plotWinnersByRank(study, { cap: 150 }),
      ],
    },
  ],
});
