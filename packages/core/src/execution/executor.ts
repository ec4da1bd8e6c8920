import type { Reference } from "./reference";

/**
 * Repeated work. It prepares from the shared input once on each worker, and returns the function
 * that runs one replicate. A replicate's result depends on the input and its number alone.
 */
export type Task<Input, Result> = (
  input: Input,
) =>
  | ((replicate: number) => Result | Promise<Result>)
  | Promise<(replicate: number) => Result | Promise<Result>>;

/** Replicates `0` to `count − 1` of a task on one input. */
export interface Job<Input, Result> {
  readonly task: Task<Input, Result>;
  /** Where a worker finds the task. Without it the job runs in process only. */
  readonly reference?: Reference;
  /** Cloneable data, which may hold tables and anything that has a `reference`. */
  readonly input: Input;
  readonly count: number;
  /** Promises that the task never writes to the input's typed arrays. Threads may then share one copy of them. */
  readonly readOnly?: boolean;
}

/** Runs jobs: in process, on worker threads or on a queue. */
export interface Executor {
  /** Yields each replicate's result exactly once, in replicate order. */
  run<Input, Result>(
    job: Job<Input, Result>,
    options?: { readonly signal?: AbortSignal },
  ): AsyncIterable<Result>;
}

/** How far a long call has come. */
export interface Progress {
  /** What is being counted, such as "bootstrap" or "epoch". */
  readonly stage: string;
  readonly done: number;
  readonly total: number;
}

/** The options of every call that trains for long. */
export interface LongCallOptions {
  /** Cancels the call, which then rejects with an `AdmError` of code `"cancelled"`. */
  readonly signal?: AbortSignal;
  /** Called as the work goes on. */
  readonly onProgress?: (progress: Progress) => void;
}

/** The options of every call that repeats its work. */
export interface RunOptions extends LongCallOptions {
  /** Where the replicates run; in process by default. The result is the same on any executor. */
  readonly executor?: Executor;
}
