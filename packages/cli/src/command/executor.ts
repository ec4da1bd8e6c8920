// Where a study's replicates run: here, on threads, or on a queue.
import { availableParallelism } from "node:os";
import { AdmError, type Executor } from "@adm/core";

/** The flags that say where to run. */
export interface ExecutorFlags {
  readonly threads?: number;
  readonly redis?: string;
  readonly queue?: string;
}

function loadQueue(): Promise<typeof import("@adm/core/bullmq")> {
  return import("@adm/core/bullmq").catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== "ERR_MODULE_NOT_FOUND") throw cause;
    const message = "A queue needs two more packages. Run: npm install bullmq ioredis";
    throw new AdmError("executor", message, { cause });
  });
}

/** The executor that the flags ask for, or else threads where they pay; undefined for this thread alone. */
export async function chooseExecutor(
  { threads, redis, queue }: ExecutorFlags,
  threadsPay: boolean,
): Promise<Executor | undefined> {
  if (redis !== undefined) return (await loadQueue()).queueExecutor({ redis, queue });
  const workers = threads ?? (threadsPay ? availableParallelism() : 1);
  if (workers === 1) return undefined;
  return (await import("@adm/core/threads")).workerThreads({ workers });
}

/** `adm worker`. The first interruption lets it finish the batches in hand. */
export async function serveQueue(flags: ExecutorFlags & { readonly redis: string }): Promise<void> {
  const { startQueueWorker } = await loadQueue();
  const worker = await startQueueWorker({
    redis: flags.redis,
    queue: flags.queue,
    workers: flags.threads,
    modules: ["@adm/simulate", "@adm/matching", "@adm/regression"],
  });
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void worker.close());
  console.log("Waiting for studies. Press Ctrl+C to stop.");
}
