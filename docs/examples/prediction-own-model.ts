import { filter, type Learner, toTable } from "@adm/core";
import { numbersOf } from "@adm/core/authoring";
import { mean } from "@adm/core/numeric";
import { learnerChecks } from "@adm/core/testing";
import { auditGroups } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

/** Predicts the GPA plus the average gap between exam and GPA. */
const shiftedGpa: Learner = {
  fit(data, { weights } = {}) {
    const [exam, gpa] = ["exam", "gpa"].map((name) => numbersOf(toTable(data), name));
    const shift = mean(exam, weights) - mean(gpa, weights);
    return {
      outcome: "exam",
      inputs: ["gpa"],
      learner: shiftedGpa,
      predict: (rows) => numbersOf(toTable(rows), "gpa").map((grade) => grade + shift),
    };
  },
};

const { students } = generateExamCohort();
const [training, test] = [2011, 2012].map((year) => filter(students, (row) => row.year === year));

// In a test file, the loop's body is `it(name, run)`.
for (const { name, run } of learnerChecks(shiftedGpa, {
  data: filter(training, (_, row) => row < 60),
})) {
  await run();
  console.log(`passes: ${name}`);
}

const model = await shiftedGpa.fit(training);
console.log(await auditGroups(model, test, { groups: "gender", training, replicates: 200 }));
