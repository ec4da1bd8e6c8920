// The paper's figures.
import { derive, filter, join, rename, summarize, type Table } from "@adm/core";
import { type GroupAudit, kernelDensity, type ModelComparison, type OlsFit } from "@adm/regression";
import {
  type Figure,
  plotDensity,
  plotGaps,
  plotGroupErrors,
  plotModelErrors,
  plotScatter,
  plotTransitions,
} from "@adm/report";
import { cohort, schoolsWith, students } from "./prepare";

interface Results {
  readonly fit: OlsFit;
  /** Of models 1 and 5, for the exam and for its total. */
  readonly audits: readonly GroupAudit[];
  readonly totalAudits: readonly GroupAudit[];
  /** Without and with the students' background. */
  readonly learners: readonly ModelComparison[];
}

const regular = new Set(schoolsWith(6));
const sizes = derive(
  filter(cohort.schools, (row) => regular.has(String(row.school))),
  {
    shareSitting: (row) => Number(row.candidates) / Number(row.graduates),
  },
);

/** A row for each regular school: its averages in 2012 and before, and its estimated effect. */
function schoolTable(fit: OlsFit): Table {
  const rows = derive(
    filter(students, (row) => regular.has(String(row.school))),
    {
      gap: (row) => Number(row.exam) - Number(row.gpa),
      low: (row) => row.parentEducation === "low",
    },
  );
  const now = summarize(
    filter(rows, (row) => row.year === 2012),
    {
      by: "school",
      columns: {
        gpa: ["mean", "gpa"],
        exam: ["mean", "exam"],
        examLessGpa: ["mean", "gap"],
        shareLowEducation: ["mean", "low"],
      },
    },
  );
  const past = summarize(
    filter(rows, (row) => row.year !== 2012),
    {
      by: "school",
      columns: {
        pastGpa: ["mean", "gpa"],
        pastExam: ["mean", "exam"],
        pastExamLessGpa: ["mean", "gap"],
      },
    },
  );
  const effects = rename(fit.fixedEffects(), { school: "level", schoolEffect: "estimate" });
  const others = [
    rename(past, { pastRows: "rows" }),
    effects,
    filter(sizes, (row) => row.year === 2012),
  ];
  return others.reduce((table, other) => join(table, other, { by: "school" }), now);
}

/** The figures in the order of their numbers. */
export function drawFigures({ fit, audits, totalAudits, learners }: Results): Figure[] {
  const schools = schoolTable(fit);
  const density = (number: number, data: Table, column: string): Figure =>
    plotDensity(kernelDensity(data, column), { caption: `Figure ${number}` });
  const scatter = (number: number, x: string, y: string): Figure =>
    plotScatter(schools, { x, y, caption: `Figure ${number}.` });
  const errors = (
    number: number,
    pair: readonly GroupAudit[],
    variable: string,
    measure: "error" | "rankShift",
  ): Figure[] =>
    pair.map((audit, k) =>
      plotGroupErrors(audit, {
        variable,
        measure,
        caption: `Figure ${number}, model ${k ? 5 : 1}`,
      }),
    );
  return [
    ...["gpa", "exam"].map((column) => density(1, students, column)),
    scatter(2, "pastGpa", "gpa"),
    scatter(2, "pastExam", "exam"),
    ...["shareLowEducation", "shareSitting"].map((x) => scatter(3, x, "examLessGpa")),
    ...errors(4, audits, "gender", "error"),
    ...errors(5, audits, "parentEducation", "error"),
    plotModelErrors(learners[0], { caption: "Figure 6" }),
    ...["graduates", "shareSitting"].map((column) => density(9, sizes, column)),
    ...["pastExamLessGpa", "examLessGpa"].map((y) => scatter(10, "schoolEffect", y)),
    ...errors(11, audits, "gender", "rankShift"),
    ...errors(12, audits, "parentEducation", "rankShift"),
    ...errors(13, audits, "expectedScore", "error"),
    plotModelErrors(learners[1], { caption: "Figure 14" }),
    ...errors(15, totalAudits, "gender", "rankShift"),
    ...errors(16, totalAudits, "parentEducation", "rankShift"),
    plotGaps(audits[1], { caption: "Tables 3, 4 and 13, model 5" }),
    ...["all", "female", "male", "low", "average", "high"].map((group) =>
      plotTransitions(audits[1], { group, caption: "Table 8" }),
    ),
  ];
}
