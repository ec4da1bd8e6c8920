// The script of each thread, built as thread-worker.js.
import { parentPort, workerData } from "node:worker_threads";
import { answerBatches, importOnly } from "../execution/batches";
import { importModule } from "../execution/reference";

const modules = workerData as readonly string[] | undefined;
const load =
  modules && importOnly(new Map(modules.map((name) => [name, () => importModule(name)])));
parentPort?.on(
  "message",
  answerBatches((batch) => parentPort?.postMessage(batch), load),
);
