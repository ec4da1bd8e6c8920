import { join, rename, select } from "@adm/core";
import { binomialMixture, hurdleQuantiles } from "@adm/quantile-counts";
import {
  plotCountDistribution,
  plotHurdle,
  plotQuantileEffects,
  plotQuantileProfiles,
  regressionTable,
} from "@adm/report";
import { generateCreditCohort } from "@adm/synth";
import { type Headline, writePaperPage } from "./papers/page";

const freshmen = generateCreditCohort();
const background =
  'factor(gender, ref = "male") + farAway + factor(school, ref = "scientific") + irregular + grade';
const formula = `credits ~ ${background} + logic + reading + math`;
const tau = [0.1, 0.25, 0.5, 0.75, 0.9];

const fit = await hurdleQuantiles(freshmen, formula, { tau, unit: 3, jitters: 1000 });
const withoutTest = await hurdleQuantiles(freshmen, `credits ~ ${background}`, { tau, unit: 3 });
const mixture = await binomialMixture(freshmen, formula, { trials: 20, unit: 3 });

// The paper's baseline student.
const at = {
  ...{ gender: "male", farAway: 0, school: "scientific", irregular: 0 },
  ...{ grade: 80, logic: 0, reading: 0, math: 0 },
};
const onChance = fit.probabilityEffects({ at });
const onMedian = fit.at(0.5).partialEffects({ at });
const quartiles = fit.profiles({ at, tau: [0.25, 0.5, 0.75] }).column("quantile");

function effect(label: string, table: typeof onChance, term: string): Headline {
  const [{ estimate, lower, upper }] = table.toRows().filter((row) => row.term === term);
  const interval = [Number(lower), Number(upper)] as const;
  return { label, paper: null, ours: Number(estimate), interval, role: "calibrated", digits: 1 };
}

const zeros = freshmen.toRows().filter(({ credits }) => credits === 0).length / freshmen.rowCount;
const r1 = (model: typeof fit, name: string): ReturnType<typeof rename> =>
  rename(select(model.goodnessOfFit(), ["tau", "r1"]), { [name]: "r1" });

writePaperPage({
  name: "florence",
  title: "Florence: does an entry test predict credits?",
  text: [
    'This follows the slides of Grilli, Rampichini and Varriale, "Statistical Modelling of Gained University Credits to Evaluate the Role of Pre-enrolment Assessment Tests".',
    "The 690 freshmen are generated. Their effects are invented to have the signs that the paper reports: reading tells who earns any credit, and math how many.",
  ],
  headlines: [
    { label: "No credits", paper: 0.23, ours: zeros, role: "calibrated", percent: true, digits: 0 },
    {
      ...effect("Reading, on the chance of any credit (paper: positive)", onChance, "reading"),
      percent: true,
    },
    effect("Math, on the median of positive credits (paper: positive)", onMedian, "math"),
    ...["lower quartile", "median", "upper quartile"].map((name, k): Headline => ({
      label: `Baseline student's ${name}, in credits`,
      paper: [12, 27, 42][k],
      ours: Number(quartiles[k]),
      role: "test",
      digits: 0,
    })),
  ],
  sections: [
    {
      title: "Slide 9: the credits earned",
      figures: [plotCountDistribution(freshmen, { outcome: "credits" })],
    },
    {
      title: "Slide 16: partial effects for the baseline student",
      text: [
        "The first column is the effect on the chance of any credit. The others are effects on a quantile of the positive credits, averaged over 1,000 jitters.",
      ],
      tables: [regressionTable({ Logit: onChance, Credits: fit.partialEffects({ at }) })],
      figures: ["grade", "reading", "math"].map((term) =>
        plotQuantileEffects(fit, { term, show: "partial-effect" }),
      ),
    },
    {
      title: "Slides 17, 18 and 21: predictions",
      figures: [
        plotHurdle(fit, { vary: ["logic", "reading", "math"], at }),
        plotQuantileProfiles(fit, { vary: "math", at, given: "positive", jittered: true }),
        plotQuantileProfiles(fit, { vary: "school", at, tau: [0.25, 0.5, 0.75] }),
      ],
    },
    {
      title: "Slides 19 and 20: what the test adds",
      tables: [
        join(r1(withoutTest, "R¹, school record"), r1(fit, "R¹, with the test"), { by: "tau" }),
      ],
    },
    {
      title: "Slides 10 and 25: the binomial mixture",
      text: ["The number of classes is chosen by BIC.", ...mixture.notes],
      tables: [mixture.selection, mixture.classes],
    },
  ],
});
