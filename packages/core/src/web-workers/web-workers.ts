import * as v from "valibot";
import { checked, optionsSchema, wholeNumber } from "../errors/checked";
import { answerBatches, type Batch, type BatchRequest, importOnly } from "../execution/batches";
import { createPool, MOST_WORKERS, type WorkerPool } from "../execution/pool";

/** Options of {@link webWorkers}. */
export interface WebWorkersOptions {
  /** How many workers; one for each core by default. */
  readonly workers?: number;
}

/**
 * An executor that runs replicates on Web Workers. `create` starts one on a script of yours that
 * calls {@link serveTasks}; bundlers find that script when the call is written out as below.
 *
 * @example
 * const executor = webWorkers(() => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }));
 */
export function webWorkers(create: () => Worker, options: WebWorkersOptions = {}): WorkerPool {
  checked(v.function("expected a function that starts a worker."), create, "webWorkers");
  const cores = (): number => globalThis.navigator?.hardwareConcurrency || 2;
  const schema = optionsSchema({ workers: v.optional(wholeNumber(1, MOST_WORKERS), cores) });
  const { workers } = checked(schema, options, "webWorkers");
  return createPool((onBatch, onDeath) => {
    const worker = create();
    worker.onmessage = ({ data }: MessageEvent<Batch>) => onBatch(data);
    worker.onerror = ({ message }) => onDeath(message ?? "its script did not load.");
    worker.onmessageerror = () => onDeath("its answer could not be read.");
    return { post: (request) => worker.postMessage(request), terminate: () => worker.terminate() };
  }, workers);
}

/**
 * Makes a worker's script answer {@link webWorkers}. It runs only these modules, each under the
 * name that references use. Call it before any `await`, or the first request is lost.
 *
 * @example
 * serveTasks({
 *   "@adm/regression": () => import("@adm/regression"),
 *   "@adm/regression/tasks": () => import("@adm/regression/tasks"),
 * });
 */
export function serveTasks(
  modules: Readonly<Record<string, () => object | Promise<object>>>,
): void {
  const loaders = checked(v.record(v.string(), v.function()), modules, "serveTasks");
  const answer = answerBatches(
    (batch) => postMessage(batch),
    importOnly(new Map(Object.entries(loaders))),
  );
  addEventListener("message", ({ data }: MessageEvent<BatchRequest | null>) => answer(data));
}
