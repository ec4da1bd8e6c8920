import { webWorkers } from "@adm/core/web-workers";
import { randomForest } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

const executor = webWorkers(
  () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }),
);
const { students } = generateExamCohort();
const forest = await randomForest(students, "exam ~ gpa + track", { trees: 20, executor });
document.body.textContent = String(forest);
