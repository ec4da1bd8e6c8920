import { queueExecutor } from "@adm/core/bullmq";
import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const study = await comparePolicies(generateCohort({ preset: "norway", size: 2000 }), {
  policies: { current: {}, gradesOnly: { score: "gpa" } },
  replicates: 100,
  executor: queueExecutor({ redis: process.argv[2] }), // such as redis://localhost:6379
});
console.log(study.effects);
