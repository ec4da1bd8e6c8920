import { availableParallelism } from "node:os";
import * as v from "valibot";
import { checked, optionsSchema, wholeNumber } from "../errors/checked";
import { createPool, MOST_WORKERS, type WorkerPool } from "../execution/pool";
import { nodeThreads } from "./start-thread";

/** Options of {@link workerThreads}. */
export interface WorkerThreadsOptions {
  /** How many threads; one for each core by default. */
  readonly workers?: number;
}

/**
 * An executor that runs replicates on Node's worker threads. Each gets the input once for a job.
 * The threads start on first use, serve later jobs too, and never keep an idle program alive.
 * They run one job at a time, and `close()` ends them early.
 *
 * @example
 * const executor = workerThreads();
 * await randomForest(students, "exam ~ gpa + track", { executor });
 */
export function workerThreads(options: WorkerThreadsOptions = {}): WorkerPool {
  const schema = optionsSchema({
    workers: v.optional(wholeNumber(1, MOST_WORKERS), availableParallelism),
  });
  return createPool(nodeThreads(), checked(schema, options, "workerThreads").workers);
}
