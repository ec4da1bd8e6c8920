// What a caller and a worker say to each other. A batch is a run of consecutive replicates.
import { AdmError, type ErrorCode, type Fault } from "../errors/adm-error";
import type { Job, Task } from "./executor";
import { packInput, packResult, unpackInput, unpackResult } from "./packing";
import type { Importer, Reference } from "./reference";

/** A job as it travels, once to each worker. */
export interface Work {
  readonly reference: Reference;
  readonly input: unknown;
}

/** Replicates `from` up to `to` of `work`, or of the work that came last. */
export interface BatchRequest {
  readonly work?: Work;
  readonly from: number;
  readonly to: number;
}

/** The results of a batch, up to the error that ended it if one did. */
export interface Batch {
  readonly results: readonly unknown[];
  /** How long the replicates took, without their preparation. */
  readonly milliseconds: number;
  readonly error?: {
    readonly code: ErrorCode;
    readonly message: string;
    readonly faults: readonly Fault[];
    readonly stack?: string;
  };
}

/** Packs a job, and so refuses at the start what could not travel. A `shared` input can go to threads alone. */
export function packJob<Input>({ reference, input }: Job<Input, unknown>, shared = false): Work {
  if (reference)
    return { reference: packInput(reference) as Reference, input: packInput(input, shared) };
  const advice = 'Give the job a "reference" of the form { module, export }, or run it in process.';
  throw new AdmError("executor", `A worker cannot be sent a function. ${advice}`);
}

/** A batch that ends in an error. */
export function failedBatch(thrown: unknown, results: readonly unknown[] = []): Batch {
  const { code, message, faults } =
    thrown instanceof AdmError
      ? thrown
      : new AdmError("executor", `A task failed: ${String(thrown)}`);
  const stack = thrown instanceof Error ? thrown.stack : undefined;
  return { results, milliseconds: 0, error: { code, message, faults, stack } };
}

/** Yields a batch's results and then throws its error, as running in process would. */
export function* resultsOf<Result>({ results, error }: Batch): Generator<Result> {
  for (const result of results) yield unpackResult(result) as Result;
  if (error)
    throw new AdmError(error.code, error.message, { faults: error.faults, cause: error.stack });
}

/** An importer that loads these modules and no others. */
export function importOnly(modules: ReadonlyMap<string, () => unknown>): Importer {
  return async (module) => {
    const load = modules.get(module);
    if (load) return (await load()) as Record<string, unknown>;
    const message = `The worker was not started with the module ${JSON.stringify(module)}. Add it to the worker's modules.`;
    throw new AdmError("executor", message);
  };
}

/** A worker's side: the listener that answers each request, in turn. Null makes it forget its work. */
export function answerBatches(
  reply: (batch: Batch) => void,
  load?: Importer,
): (request: BatchRequest | null) => void {
  type Replicate = (index: number) => unknown;
  let prepared: Promise<Replicate> | undefined;
  let last: Promise<unknown> = Promise.resolve();
  const prepare = async ({ reference, input }: Work): Promise<Replicate> => {
    const task = (await unpackInput(reference, load)) as Task<unknown, unknown>;
    return task(await unpackInput(input, load));
  };
  const answer = async ({ work, from, to }: BatchRequest): Promise<void> => {
    const results: unknown[] = [];
    try {
      if (work) prepared = prepare(work);
      const replicate = (await prepared) as Replicate;
      const began = performance.now();
      for (let index = from; index < to; index++) results.push(packResult(await replicate(index)));
      reply({ results, milliseconds: performance.now() - began });
    } catch (error) {
      reply(failedBatch(error, results));
    }
  };
  const forget = (): void => {
    prepared = undefined;
  };
  return (request) => {
    last = last.then(() => (request ? answer(request) : forget()));
  };
}
