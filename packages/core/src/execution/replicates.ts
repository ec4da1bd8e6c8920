import * as v from "valibot";
import type { Executor, Job, LongCallOptions, RunOptions } from "./executor";
import { pacer, throwIfCancelled } from "./pace";

/** The default executor: one replicate after another on the calling thread. It accepts closures. */
export const inProcess: Executor = {
  async *run(job, { signal } = {}) {
    const replicate = await job.task(job.input);
    for (let index = 0; index < job.count; index++) {
      throwIfCancelled(signal);
      yield await replicate(index);
    }
  },
};

/** Runs a job and hands each result to `combine` in replicate order, so that none need be kept. */
export async function runReplicates<Input, Result>(
  stage: string,
  job: Job<Input, Result>,
  combine: (result: Result, replicate: number) => void,
  options: RunOptions = {},
): Promise<void> {
  const step = pacer(options, stage, job.count);
  let done = 0;
  for await (const result of (options.executor ?? inProcess).run(job, { signal: options.signal })) {
    combine(result, done);
    await step(++done);
  }
}

type Entries<Options> = {
  [Key in keyof Options]-?: v.OptionalSchema<v.GenericSchema<NonNullable<Options[Key]>>, undefined>;
};

/** The schema entries of `signal` and `onProgress`, to spread into an `optionsSchema`. */
export function longCallEntries(): Entries<LongCallOptions> {
  return {
    signal: v.optional(v.instance(AbortSignal)),
    onProgress: v.optional(
      v.custom((value) => typeof value === "function", "expected a function."),
    ),
  };
}

/** The schema entries of `signal`, `onProgress` and `executor`. */
export function runEntries(): Entries<RunOptions> {
  const isExecutor = (value: unknown): boolean =>
    typeof (value as Partial<Executor> | null)?.run === "function";
  return {
    ...longCallEntries(),
    executor: v.optional(v.custom(isExecutor, "expected an executor.")),
  };
}

/** Parts the options that define a result, which are saved, from how the call is run, which is not. */
export function splitRunOptions<Settings extends object>(
  options: Settings & RunOptions,
): { settings: Omit<Settings, keyof RunOptions>; run: RunOptions } {
  const { signal, onProgress, executor, ...settings } = options;
  return { settings, run: { signal, onProgress, executor } };
}
