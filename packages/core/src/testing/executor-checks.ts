import { AdmError } from "../errors/adm-error";
import type { Executor, Job, Task } from "../execution/executor";
import { inProcess } from "../execution/replicates";
import { createRandom } from "../random/random";
import { toTable } from "../table/data";
import { Table } from "../table/table";
import { type Check, check, ensure, ensureSameNumbers, lazily, type Subject } from "./check";

/** The input of {@link conformanceTask}. */
export interface ConformanceInput {
  /** A table, which must still be one when the task gets it. */
  readonly table: Table;
  /** The seed of the replicates' draws. */
  readonly seed: number;
  /** The replicate that throws. */
  readonly failAt?: number;
}

/** The task that {@link executorChecks} runs. Its workers must be able to load this module. */
export const conformanceTask: Task<ConformanceInput, Float64Array> = ({ table, seed, failAt }) => {
  ensure(table instanceof Table, "A table in the input did not reach the task as a Table.");
  const x = table.column("x");
  return async (replicate) => {
    if (replicate === failAt) throw new AdmError("not-converged", "This failure is planned.");
    // Early replicates finish last, which shows an executor that yields in order of arrival.
    if (replicate < 3) await new Promise((wake) => setTimeout(wake, 30 - 10 * replicate));
    const draw = createRandom(seed, "executor checks", replicate).normal();
    return Float64Array.of(replicate, draw, Number(x[replicate % x.length]), -0, NaN, Infinity);
  };
};

function jobOf(count: number, seed = 1, failAt?: number): Job<ConformanceInput, Float64Array> {
  return {
    task: conformanceTask,
    reference: { module: "@adm/core/testing", export: "conformanceTask" },
    input: { table: toTable({ x: [1.5, 2, 4] }), seed, failAt },
    count,
  };
}

/** A job's results as one run of numbers, and the error that ended it, if one did. */
async function outcomeOf(
  results: AsyncIterable<Float64Array>,
  afterEach?: () => void,
): Promise<{ numbers: number[]; error?: unknown }> {
  const numbers: number[] = [];
  try {
    for await (const result of results) {
      ensure(ArrayBuffer.isView(result), "A typed array in a result did not arrive as one.");
      numbers.push(...result);
      afterEach?.();
    }
    return { numbers };
  } catch (error) {
    return { numbers, error };
  }
}

async function ensureLikeInProcess(
  executor: Executor,
  job: Job<ConformanceInput, Float64Array>,
): Promise<void> {
  const [got, expected] = await Promise.all(
    [executor, inProcess].map((on) => outcomeOf(on.run(job))),
  );
  const describe = (error: unknown): string =>
    error instanceof AdmError ? `${error.code}: ${error.message}` : String(error ?? "no error");
  ensure(
    describe(got.error) === describe(expected.error),
    `The job ended with "${describe(got.error)}", but should with "${describe(expected.error)}".`,
  );
  ensureSameNumbers(got.numbers, expected.numbers, "The results, against those in process");
  ensure(
    got.numbers.every((value, at) => Object.is(value, expected.numbers[at])),
    "The results lost the sign of a zero.",
  );
}

/**
 * The promises of the `Executor` interface, as checks for any test runner. The executor's workers
 * must be able to load this module, which exports the task.
 *
 * @example
 * for (const { name, run } of executorChecks(myExecutor)) it(name, run);
 */
export function executorChecks(subject: Subject<Executor>): Check[] {
  const executor = lazily(subject);
  return [
    check("yields each result once, in order, with the bits of running in process", async () => {
      for (const count of [0, 1, 300]) await ensureLikeInProcess(await executor(), jobOf(count));
    }),
    check("keeps jobs that run at once apart, also when they are the same", async () => {
      const on = await executor();
      await Promise.all([1, 2, 1].map((seed) => ensureLikeInProcess(on, jobOf(40, seed))));
    }),
    check(
      "yields the results before an error, then that error, and serves the next job",
      async () => {
        await ensureLikeInProcess(await executor(), jobOf(200, 1, 101));
        await ensureLikeInProcess(await executor(), jobOf(9));
      },
    ),
    check("stops when it is cancelled, and serves the next job", async () => {
      const controller = new AbortController();
      const results = (await executor()).run(jobOf(5000), { signal: controller.signal });
      const { error } = await outcomeOf(results, () => controller.abort());
      ensure(
        error instanceof AdmError && error.code === "cancelled",
        'A cancelled job must reject with an AdmError of code "cancelled".',
      );
      await ensureLikeInProcess(await executor(), jobOf(9));
    }),
    check("serves the next job after a caller has stopped reading", async () => {
      const results = (await executor()).run(jobOf(5000))[Symbol.asyncIterator]();
      await results.next();
      await results.return?.();
      await ensureLikeInProcess(await executor(), jobOf(9));
    }),
  ];
}
