import { workerThreads } from "@adm/core/threads";
import { perturbScores } from "@adm/simulate";
import { generateExamCohort } from "@adm/synth";

const { students } = generateExamCohort();
const executor = workerThreads(); // one thread for each core

console.log(await perturbScores(students, { score: "exam", sigmas: [0.5, 1], executor }));
