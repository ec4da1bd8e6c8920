// Every step of a prediction study on generated cohorts: at three sizes, and from each form of data.
import { type Data, filter, parseCsv, select, type Table, toCsv } from "@adm/core";
import {
  auditGroups,
  bestSubjects,
  bootstrap,
  compareModels,
  conformal,
  crossValidate,
  describeGroups,
  evaluate,
  kernelDensity,
  ksTest,
  lasso,
  linkRecords,
  ols,
  peerMeans,
  randomForest,
  standardize,
} from "@adm/regression";
import { type ExamCohort, generateExamCohort } from "@adm/synth";
import { leastSeconds, recordRace } from "../../../scripts/bench/harness";

const TERMS = "gpa + track + catalan + spanish + history + language";
const ELECTIVES = [
  "math",
  "physics",
  "biology",
  "chemistry",
  "economics",
  "geography",
  "latin",
  "literature",
  "drawing",
  "design",
];
const IDENTITY = ["school", "year", "birthDate", "gender"];
const READ = [
  ...IDENTITY,
  "postalCode",
  "exam",
  "firstChoice",
  ...TERMS.split(" + "),
  ...ELECTIVES,
];

function stepsOn(
  students: Table,
  { register, subjectWeights }: ExamCohort,
): Record<string, (data: Data) => unknown> {
  const fit = ols(students, `exam ~ ${TERMS} | school`);
  const plain = ols(students, "exam ~ gpa");
  const groups = ["gender", "track"];
  return {
    "lasso, 10 folds, school dummies": (data) => lasso(data, `exam ~ ${TERMS} + school`),
    "randomForest, 10 trees": (data) =>
      randomForest(data, `exam ~ ${TERMS} + school`, { trees: 10 }),
    evaluate: (data) => evaluate(fit, data, { within: "year" }),
    "compareModels, 2 models": (data) => compareModels([plain, fit], data),
    "crossValidate, 10 folds": (data) => crossValidate(fit, data),
    "conformal, with intervals": (data) => conformal(fit, data, { by: "gender" }).intervals(data),
    "bootstrap, 1,000 refits": (data) => bootstrap(fit, data, { cluster: "school" }),
    "auditGroups, 100 refits": (data) =>
      auditGroups(fit, data, { groups, cluster: "school", training: data, replicates: 100 }),
    ksTest: (data) => ksTest(data, "exam", { by: "gender" }),
    kernelDensity: (data) => kernelDensity(data, "exam", { by: "gender" }),
    standardize: (data) => standardize(data, ["gpa", "exam"], { within: "year" }),
    peerMeans: (data) => peerMeans(data, "gpa", { within: ["school", "year"] }),
    bestSubjects: (data) =>
      bestSubjects(data, { subjects: ELECTIVES, program: "firstChoice", subjectWeights }),
    describeGroups: (data) => describeGroups(data, ["gpa", "exam"], { groups }),
    linkRecords: (data) => linkRecords(data, register, { keys: IDENTITY, loose: "postalCode" }),
  };
}

async function timeSteps(
  cohort: ExamCohort,
  students: Table,
  forms: Record<string, () => Data>,
  rounds: number,
): Promise<void> {
  const size = `${students.rowCount.toLocaleString("en-US")} rows`;
  for (const [feature, step] of Object.entries(stepsOn(students, cohort))) {
    for (const [form, data] of Object.entries(forms))
      recordRace(feature, `${size}, ${form}`, await leastSeconds(() => step(data()), rounds));
  }
}

recordRace("generateExamCohort", "31,079 rows", await leastSeconds(generateExamCohort, 2));
const usual = generateExamCohort({ seed: 2 });
const students = select(usual.students, READ);
const [rows, csv] = [students.toRows(), toCsv(students)];
await timeSteps(
  usual,
  students,
  { columns: () => students, rows: () => rows, CSV: () => parseCsv(csv) },
  2,
);

const fewSchools = (table: Table): Table => filter(table, (row) => String(row.school) <= "S012");
const small = fewSchools(students);
await timeSteps(
  { ...usual, register: fewSchools(usual.register) },
  small,
  { columns: () => small },
  3,
);

const large = generateExamCohort({ seed: 3, scale: 10 });
await timeSteps(large, large.students, { columns: () => large.students }, 1);
