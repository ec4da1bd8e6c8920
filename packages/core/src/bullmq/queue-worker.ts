import { availableParallelism } from "node:os";
import { Worker } from "bullmq";
import type { Redis } from "ioredis";
import * as v from "valibot";
import { AdmError } from "../errors/adm-error";
import { checked, finiteNumber, optionsSchema, wholeNumber } from "../errors/checked";
import { type Batch, failedBatch, type Work } from "../execution/batches";
import { MOST_WORKERS } from "../execution/pool";
import { importModule } from "../execution/reference";
import { RemoteWorker } from "../execution/remote-worker";
import { nodeThreads } from "../threads/start-thread";
import {
  addressEntries,
  connect,
  isOutage,
  PREFIX,
  type QueueAddress,
  redisError,
} from "./connection";
import { JobStore, type Ticket, toBytes, writeHeartbeat } from "./store";

const BEAT_MILLISECONDS = 1000;

/** Options of {@link startQueueWorker}. */
export interface QueueWorkerOptions extends QueueAddress {
  /** The only modules that it runs, as package names or URLs. A package includes its `/tasks`. */
  readonly modules: readonly string[];
  /** How many threads; one for each core by default. */
  readonly workers?: number;
  /** After how long the batches of a worker that has died go to the others; 10 by default. */
  readonly lockSeconds?: number;
}

/** A running worker. */
export interface QueueWorker {
  /** Finishes the batches in hand, and stops. */
  close(): Promise<void>;
}

/** Runs tickets on threads, which leaves the main one free to renew BullMQ's locks. */
class Crew {
  private readonly idle: RemoteWorker[];
  /** The work of each job that a thread holds, by the job's id. */
  private readonly works = new Map<string, Promise<Work | undefined>>();
  /** Why the queue last failed to hand out a ticket; empty once it has handed one out since. */
  obstacle = "";

  constructor(
    private readonly redis: Redis,
    private readonly queue: string,
    readonly threads: readonly RemoteWorker[],
  ) {
    this.idle = [...threads];
  }

  async serve(ticket: Ticket): Promise<void> {
    this.obstacle = "";
    const store = new JobStore(this.redis, this.queue, ticket.id);
    try {
      await this.compute(store, ticket);
    } catch (error) {
      // After an outage the caller sends the ticket again. Anything else would only fail again.
      if (isOutage(error)) throw error;
      await store.writeFailure(redisError(this.redis, error).message);
    }
  }

  private async compute(store: JobStore, { id, from, to }: Ticket): Promise<void> {
    if ((await store.has(from)) || !(await store.exists())) return;
    if (!this.works.has(id)) this.works.set(id, store.readWork());
    let bytes: Buffer;
    try {
      const work = await this.works.get(id);
      if (!work) return void this.works.delete(id);
      const batch = await this.run(work, from, to);
      // A thread that was stopped for a vanished job must not fail that job's next attempt.
      if (!this.works.has(id) && batch.error) return;
      bytes = toBytes(batch);
    } catch (error) {
      this.works.delete(id);
      bytes = toBytes(failedBatch(error));
    }
    await store.writeBatch(from, bytes);
  }

  /** Announces the worker, and drops the work of jobs that have ended, even in mid-replicate. */
  async beat(): Promise<void> {
    const busy = this.idle.length < this.threads.length;
    await writeHeartbeat(this.redis, this.queue, busy ? "" : this.obstacle, 5 * BEAT_MILLISECONDS);
    for (const [id, pending] of this.works) {
      const work = await pending;
      if (await new JobStore(this.redis, this.queue, id).exists()) continue;
      this.works.delete(id);
      for (const thread of this.threads) if (thread.work === work) thread.release();
    }
  }

  private async run(work: Work, from: number, to: number): Promise<Batch> {
    const warm = this.idle.findIndex((thread) => thread.work === work);
    const [thread] = this.idle.splice(Math.max(warm, 0), 1);
    const batch = await thread.run(work, from, to);
    this.idle.push(thread);
    return batch;
  }
}

async function requireModule(name: string): Promise<void> {
  await importModule(name).catch((cause: unknown) => {
    const message = `startQueueWorker: cannot load the module "${name}": ${String(cause)}`;
    throw new AdmError("executor", message, { cause });
  });
}

/**
 * Serves the jobs of {@link queueExecutor} on this machine's cores, until it is closed. It runs the
 * modules that it is given and refuses all others, whatever a job asks for.
 *
 * @example
 * await startQueueWorker({ redis: "redis://localhost:6379", modules: ["@adm/simulate", "@adm/matching"] });
 */
export async function startQueueWorker(options: QueueWorkerOptions): Promise<QueueWorker> {
  const schema = optionsSchema({
    ...addressEntries(),
    modules: v.pipe(v.array(v.string()), v.minLength(1, "name at least one module.")),
    workers: v.optional(wholeNumber(1, MOST_WORKERS), availableParallelism),
    lockSeconds: v.optional(finiteNumber(0.5, 3600), 10),
  });
  const {
    redis: address,
    queue,
    modules,
    workers,
    lockSeconds,
  } = checked(schema, options, "startQueueWorker");
  await Promise.all(modules.map(requireModule));
  // BullMQ's workers need commands to wait for Redis however long it is away.
  const redis = await connect(address, { maxRetriesPerRequest: null });
  const start = nodeThreads(modules.flatMap((name) => [name, `${name}/tasks`]));
  const crew = new Crew(
    redis,
    queue,
    Array.from({ length: workers }, () => new RemoteWorker(start)),
  );
  const worker = new Worker<Ticket>(queue, ({ data }) => crew.serve(data), {
    connection: redis,
    prefix: PREFIX,
    concurrency: workers,
    lockDuration: Math.round(1000 * lockSeconds),
    stalledInterval: Math.round(500 * lockSeconds),
    runRetryDelay: BEAT_MILLISECONDS,
  });
  // The worker carries on, and a caller that has waited too long reports the cause.
  const note = (error: Error): void => {
    crew.obstacle = redisError(redis, error).message;
  };
  worker.on("error", note).on("failed", (_, error) => note(error));
  const beat = (): void => void (redis.status === "ready" && crew.beat().catch(() => {}));
  const timer = setInterval(beat, BEAT_MILLISECONDS);
  beat();
  return {
    async close() {
      await worker.close(redis.status !== "ready");
      clearInterval(timer);
      for (const thread of crew.threads) thread.stop("it was closed.");
      redis.disconnect();
    },
  };
}
