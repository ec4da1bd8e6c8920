import { filter, select, type Table } from "@adm/core";
import {
  auditGroups,
  type ComparedModel,
  compareModels,
  describeGroups,
  type GroupAudit,
  lasso,
  type ModelComparison,
  ols,
  type OlsFit,
  randomForest,
} from "@adm/regression";
import { regressionTable, type RegressionTable } from "@adm/report";
import { auditsBeside, modelsBeside } from "./catalonia/beside";
import { disruption } from "./catalonia/disruption";
import { drawFigures } from "./catalonia/figures";
import * as paper from "./catalonia/paper";
import { cohort, everyone, linkage, schoolsWith, students, subjects } from "./catalonia/prepare";
import { type Headline, writePaperPage } from "./papers/page";

const groups = ["gender", "parentEducation"];

// Train on 2010 and 2011, and predict 2012. Small schools share one effect.
const split = (data: Table): { training: Table; test: Table } => ({
  training: filter(data, (row) => row.year !== 2012),
  test: filter(data, (row) => row.year === 2012),
});
const main = split(students);
const { training, test } = main;
const pool = { school: { keep: schoolsWith(6) } };
const fit = (formula: string, data = training): OlsFit =>
  ols(data, formula, { cluster: "school", pool: formula.includes("| school") ? pool : undefined });
const on = (sample: typeof main, formula: string): ComparedModel => ({
  model: fit(formula, sample.training),
  ...sample,
});
const compare = (models: (OlsFit | ComparedModel)[]): ModelComparison =>
  compareModels(models, test, { training, within: "year" });

const track = 'gpa + factor(track, ref = "humanities")';
const grades = `${track} + ${subjects.join(" + ")}`;
const columns = ["gpa", `${track} + peerGpa`, `${track} | school`, grades, `${grades} | school`];
const models = columns.map((terms) => fit(`exam ~ ${terms}`));

// Who gains from a predicted exam? Each of 1,000 replicates draws schools and refits.
const parents = ["mother", "father"]
  .map((who) => `factor(${who}Education, ref = "middle school") + ${who}Occupation`)
  .join(" + ");
const baseline = { gender: "male", parentEducation: "low" };
const auditBoth = (fits: OlsFit[], options: object): Promise<GroupAudit[]> =>
  Promise.all(
    [fits[0], fits[4]].map((model) => auditGroups(model, test, { groups, baseline, ...options })),
  );
const audits = await auditBoth(models, {
  cluster: "school",
  training,
  background: `exam ~ ${parents}`,
});

// Robustness: incomplete records, one training year, large schools, exact links.
const whole = split(everyone);
const oneYear = { training: filter(training, (row) => row.year === 2011), test };
const largeSchools = new Set(schoolsWith(20));
const large = split(filter(students, (row) => largeSchools.has(String(row.school))));
const exact = split(filter(students, (row) => row.link === "exact"));
const checks = [
  ...[0, 1, 2].map((k) => on(whole, models[k].formula)),
  ...[0, 3, 4].map((k) => on(oneYear, models[k].formula)),
  ...[0, 4].map((k) => on(large, models[k].formula)),
  on(exact, models[4].formula),
];

// What would the students' background add?
const female = 'factor(gender, ref = "male")';
const added = [
  `+ ${female} | school`,
  `+ ${parents} | school`,
  `+ ${female} + ${parents} | school`,
  "| postalCode",
  "| school + postalCode",
  `+ ${female} + ${parents} | school + postalCode`,
];
const withBackground = compare(added.map((terms) => fit(`exam ~ ${grades} ${terms}`)));

// The score with the optional papers.
const best = `${grades} + bestGrade + secondGrade`;
const totals = [...columns, best, `${best} | school`].map((terms) => fit(`examTotal ~ ${terms}`));
const totalAudits = await auditBoth(totals, { replicates: 0 });

// Does machine learning do better?
const learners = [];
for (const terms of [grades, `${grades} + ${female} + ${parents}`]) {
  const rivals = {
    OLS: fit(`exam ~ ${terms} | school`),
    lasso: await lasso(training, `exam ~ ${terms} + school`, { pool }),
    forest: await randomForest(training, `exam ~ ${terms} + school`, { pool, trees: 100 }),
  };
  learners.push(compareModels(rivals, test));
}

const disrupted = await disruption(test, models[4]);
const scores = compare(models)
  .table.toRows()
  .filter(({ sample }) => sample === "test");
const shortLabels = (variable: string): Record<string, string> =>
  Object.fromEntries(
    ["female", "male", "low", "average", "middle", "high"].flatMap((group) => [
      [`${variable}[${group}]`, group],
      [`Mean of ${variable}[${group}]`, `Constant (${group})`],
    ]),
  );
const typeset = ([one, five]: GroupAudit[], variable: string): RegressionTable =>
  regressionTable({ "Model 1": one, "Model 5": five }, { variable, labels: shortLabels(variable) });

/** A gap of model 5's audit, beside the same cell of a published table. */
function gap(
  label: string,
  audit: GroupAudit,
  published: paper.Published,
  group: string,
  column: 1 | 3 | 5,
): Headline {
  const measure = { 1: "error", 3: "absoluteError", 5: "rankShift" }[column];
  const [row] = audit.gaps
    .toRows()
    .filter(
      (each) =>
        each.variable !== "expectedScore" && each.group === group && each.measure === measure,
    );
  return {
    label,
    paper: published[`${group} gap`][column],
    ours: Number(row.estimate),
    interval: [Number(row.lower), Number(row.upper)],
    role: "calibrated",
    digits: 3,
  };
}

const fitOf = (
  label: string,
  published: number,
  ours: unknown,
  role: Headline["role"],
): Headline => ({ label, paper: published, ours: Number(ours), role, digits: 3 });

writePaperPage({
  name: "catalonia",
  title: "Catalonia: predicting a cancelled exam",
  text: [
    'This follows Arenas, Calsamiglia and Loviglio, "What Is at Stake Without High-Stakes Exams?". Models are trained on 2010 and 2011, and predict 2012. Model 1 uses the GPA alone, and model 5 adds the track, the subjects and the school.',
    "The students are generated, with effects and spreads that were set from the paper's tables. Errors are in standard deviations of the exam, and ranks run from 0 to 1. Gaps are those of model 5.",
  ],
  headlines: [
    fitOf("R² of model 1, out of sample", 0.424, scores[0].r2, "calibrated"),
    fitOf("R² of model 5, out of sample", 0.51, scores[4].r2, "calibrated"),
    fitOf("Rank deviation of model 5", 0.167, scores[4].rankDeviation, "calibrated"),
    gap("Error, female less male", audits[1], paper.TABLE_3, "female", 1),
    gap("Error, high less low parental education", audits[1], paper.TABLE_4, "high", 1),
    gap("Absolute error, high less low", audits[1], paper.TABLE_4, "high", 3),
    gap("Absolute error, average less low", audits[1], paper.TABLE_4, "average", 3),
    gap(
      "Absolute error of the total, female less male",
      totalAudits[1],
      paper.TABLE_11,
      "female",
      3,
    ),
    gap("Rank shift, female less male", audits[1], paper.TABLE_3, "female", 5),
    gap("Rank shift, high less low", audits[1], paper.TABLE_4, "high", 5),
    ...disrupted.headlines,
  ],
  sections: [
    {
      title: "Tables 1 and 5: the students",
      text: [
        `${linkage.links.rowCount} of the ${linkage.table.rowCount} exam records link to the schools' register.`,
      ],
      tables: [
        describeGroups(students, ["gpa", "exam"], { groups: ["track", ...groups] }),
        describeGroups(cohort.students, "gpa", { groups: "year" }),
      ].map((table) => select(table, ["variable", "group", "column", "n", "share", "mean", "sd"])),
    },
    {
      title: "Table 2: the five models",
      tables: [
        regressionTable(models, {
          labels: Object.fromEntries(
            ["arts", "sciences"].map((level) => [
              `factor(track, ref = "humanities")[${level}]`,
              level,
            ]),
          ),
          rows: {
            "R², 2012": scores.map(({ r2 }) => r2),
            "Rank deviation, 2012": scores.map(({ rankDeviation }) => rankDeviation),
          },
        }),
      ],
    },
    ...(
      [
        ["Table 3: errors by gender", audits, "gender", paper.TABLE_3],
        ["Table 4: errors by parental education", audits, "parentEducation", paper.TABLE_4],
        ["Table 11: errors of the total, by gender", totalAudits, "gender", paper.TABLE_11],
        [
          "Table 12: errors of the total, by parental education",
          totalAudits,
          "parentEducation",
          paper.TABLE_12,
        ],
      ] as const
    ).map(([title, pair, variable, published]) => ({
      title,
      tables: [typeset(pair, variable), auditsBeside(published, pair, variable)],
    })),
    { title: "Table 13: errors by expected score", tables: [typeset(audits, "expectedScore")] },
    { title: "Table 6: robustness", tables: [modelsBeside(paper.TABLE_6, compare(checks))] },
    {
      title: "Table 7: individual background",
      tables: [modelsBeside(paper.TABLE_7, withBackground)],
    },
    { title: "Table 10: the total score", tables: [modelsBeside(paper.TABLE_10, compare(totals))] },
    {
      title: "Section 5: the lasso and the forest",
      text: ["The second table adds the students' background."],
      tables: learners.map(({ table }) => table),
    },
    disrupted.section,
    {
      title: "The other figures, and Table 8",
      figures: drawFigures({ fit: models[4], audits, totalAudits, learners }),
    },
  ],
});
