import { filter, type Table } from "@adm/core";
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
import { printAudits, printModels } from "./catalonia/beside";
import { writeFigures } from "./catalonia/figures";
import * as paper from "./catalonia/paper";
import { cohort, everyone, linkage, schoolsWith, students, subjects } from "./catalonia/prepare";

console.log(`All data are generated.\n\nRecord linkage\n${linkage}`);
const groups = ["gender", "parentEducation"];
console.log(
  `\nTable 1\n${describeGroups(students, ["gpa", "exam"], { groups: ["track", ...groups] })}`,
);
console.log(`\nTable 5\n${describeGroups(cohort.students, "gpa", { groups: "year" })}`);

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
console.log(`\nTable 2\n${compare(models)}`);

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
printAudits("Table 3", paper.TABLE_3, audits, "gender");
printAudits("Table 4", paper.TABLE_4, audits, "parentEducation");
console.log(`\nModel 5, with Table 13 as expectedScore\n${audits[1]}`);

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
printModels("Table 6", paper.TABLE_6, compare(checks));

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
printModels(
  "Table 7",
  paper.TABLE_7,
  compare(added.map((terms) => fit(`exam ~ ${grades} ${terms}`))),
);

// The score with the optional papers.
const best = `${grades} + bestGrade + secondGrade`;
const totals = [...columns, best, `${best} | school`].map((terms) => fit(`examTotal ~ ${terms}`));
printModels("Table 10", paper.TABLE_10, compare(totals));
const totalAudits = await auditBoth(totals, { replicates: 0 });
printAudits("Table 11", paper.TABLE_11, totalAudits, "gender");
printAudits("Table 12", paper.TABLE_12, totalAudits, "parentEducation");

// Does machine learning do better?
const learners = [];
for (const terms of [grades, `${grades} + ${female} + ${parents}`]) {
  const rivals = {
    OLS: fit(`exam ~ ${terms} | school`),
    lasso: await lasso(training, `exam ~ ${terms} + school`, { pool }),
    forest: await randomForest(training, `exam ~ ${terms} + school`, { pool, trees: 100 }),
  };
  learners.push(compareModels(rivals, test));
  console.log(`\nFigure ${learners.length === 1 ? 6 : 14}\n${learners.at(-1)?.table}`);
}

writeFigures("out/catalonia", { fit: models[4], audits, totalAudits, learners });
console.log("\nThe figures and Table 8 are in out/catalonia/figures.html.");
