import { Worker } from "node:worker_threads";
import type { StartThread } from "../execution/remote-worker";

/** Starts Node's threads on the built `worker.ts`. With `modules`, they load those and no others. */
export function nodeThreads(modules?: readonly string[]): StartThread {
  const script = new URL("./thread-worker.js", import.meta.url).href;
  return (onBatch, onDeath) => {
    // A thread inherits Node's flags, and under --input-type it could not start from a file.
    const worker = new Worker(`import(${JSON.stringify(script)})`, {
      eval: true,
      workerData: modules,
    });
    worker.on("message", onBatch);
    worker.on("error", (error) => onDeath(String(error)));
    worker.on("exit", (code) => onDeath(`it exited with code ${code}.`));
    return {
      post: (request) => worker.postMessage(request),
      terminate: () => void worker.terminate(),
      hold: (held) => (held ? worker.ref() : worker.unref()),
    };
  };
}
