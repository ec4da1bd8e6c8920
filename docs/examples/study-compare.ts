import { mkdirSync, writeFileSync } from "node:fs";
import { renderReport } from "@adm/report";
import { comparePolicies, loadStudy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const cohort = generateCohort({ preset: "catalonia", size: 10_000 });
const score = "0.6 * gpa + 0.4 * exam";
const study = await comparePolicies(cohort, {
  policies: {
    current: { score },
    noExam: { score: "gpa" },
    reserve: {
      score,
      quotas: [{ name: "low income", share: 0.25, eligibility: 'income == "low"' }],
    },
  },
  groups: ["gender", "income", ["gender", "income"]],
  replicates: 30,
  generated: true,
});

console.log(study); // safe to publish
console.log(study.parity); // exact, for the analyst
console.log(study.matching("noExam").explain("A17"));

const saved = JSON.stringify(study);
mkdirSync("out", { recursive: true });
writeFileSync("out/study.html", renderReport(loadStudy(saved)));
