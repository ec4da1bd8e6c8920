// Section 2 of the paper: link the two files, build the regressors and choose the samples.
import { derive, filter, summarize } from "@adm/core";
import { bestSubjects, linkRecords, peerMeans, standardize } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

export const cohort = generateExamCohort({ incomplete: true });
export const subjects = ["catalan", "spanish", "history", "language", "trackSubjects"];

export const linkage = linkRecords(cohort.students, cohort.register, {
  keys: ["school", "year", "birthDate", "gender"],
  loose: ["postalCode", "nationality"],
  maxDifferences: 2,
  tieBreakers: ["motherEducation", "fatherEducation"],
  prefer: { nationality: ["Spanish"] },
});

const ranked = bestSubjects(linkage.table, {
  subjects: [...new Set(cohort.subjectWeights.column("subject") as string[])],
  program: "firstChoice",
  subjectWeights: cohort.subjectWeights,
});
const grades = ["exam", "examTotal", "gpa", "bestGrade", "secondGrade", ...subjects];
const standardized = standardize(ranked, grades, { within: "year" });

/** Everyone, with those who lack a subject's grade. */
export const everyone = derive(standardized, {
  peerGpa: peerMeans(standardized, "gpa", { within: ["school", "year"] }),
  link: linkage.status,
});

/** The main sample. */
export const students = filter(everyone, (row) =>
  subjects.every((subject) => row[subject] !== null),
);

/** The schools with at least so many students in each of the three years. */
export function schoolsWith(least: number): string[] {
  const years = filter(
    summarize(students, { by: ["school", "year"] }),
    (row) => Number(row.rows) >= least,
  );
  return filter(summarize(years, { by: "school" }), (row) => row.rows === 3).column(
    "school",
  ) as string[];
}
