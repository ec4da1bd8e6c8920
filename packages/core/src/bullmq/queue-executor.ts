// The caller trusts nothing that it has sent. Every second it puts back whatever is missing, the
// input or a ticket, and it reads each batch once, in order. So a lost worker, an emptied Redis or
// a batch computed twice changes the time and never the result.
import { setTimeout as sleep } from "node:timers/promises";
import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import * as v from "valibot";
import { AdmError } from "../errors/adm-error";
import { checked, finiteNumber, optionsSchema, wholeNumber } from "../errors/checked";
import { quote } from "../errors/faults";
import { type Batch, packJob, resultsOf } from "../execution/batches";
import type { Executor, Job } from "../execution/executor";
import { throwIfCancelled, unlessCancelled } from "../execution/pace";
import {
  addressEntries,
  connect,
  isOutage,
  PREFIX,
  type QueueAddress,
  redisError,
} from "./connection";
import { jobId, JobStore, readHeartbeat, type Ticket, toBytes } from "./store";

/** The most batches of one job in the queue at once. */
const AHEAD = 256;
const LARGEST_BATCH = 128;
const REPAIR_MILLISECONDS = 1000;
/** How often a job's data may vanish while one batch is awaited. A restart explains once or twice. */
const MOST_LOSSES = 3;

/** Options of {@link queueExecutor}. */
export interface QueueExecutorOptions extends QueueAddress {
  /** How long a job waits for Redis to come back, or for a worker to appear; 30 by default. */
  readonly timeoutSeconds?: number;
  /** How long a job's data outlives a caller that has died, to be resumed; 3,600 by default. */
  readonly resumeSeconds?: number;
}

/** One job on the queue, as its caller sees it. */
class QueuedJob {
  readonly batchSize: number;
  private readonly queue: Queue<Ticket>;
  private readonly store: JobStore;
  /** The first replicates of the batch awaited, and of the first batch not yet queued. */
  private awaited = 0;
  private queued = 0;
  private repairedAt = -Infinity;
  private unattendedSince?: number;
  private losses = 0;
  private polling?: Promise<unknown>;

  constructor(
    private readonly redis: Redis,
    private readonly options: Required<QueueExecutorOptions>,
    private readonly job: { id: string; work: Buffer; count: number },
  ) {
    // It follows from the count alone, so that a resumed job has the same batches.
    this.batchSize = Math.min(Math.ceil(job.count / AHEAD), LARGEST_BATCH);
    this.store = new JobStore(redis, options.queue, job.id);
    const streams = { events: { maxLen: 100 } };
    this.queue = new Queue(options.queue, {
      connection: redis,
      prefix: PREFIX,
      streams,
      skipVersionCheck: true,
      skipWaitingForReady: true,
    });
    this.queue.on("error", () => {});
  }

  async batchAt(from: number, signal?: AbortSignal): Promise<Batch> {
    this.awaited = from;
    this.losses = 0;
    let failingSince: number | undefined;
    for (let pause = 1; ; pause = Math.min(2 * pause, 32)) {
      throwIfCancelled(signal);
      const began = performance.now();
      try {
        const poll = this.poll();
        this.polling = poll;
        const batch = await unlessCancelled(poll, signal);
        if (batch) return batch;
        failingSince = undefined;
      } catch (error) {
        failingSince ??= began;
        this.repairedAt = -Infinity;
        this.unattendedSince = undefined;
        if (!isOutage(error) || this.isOverdue(failingSince))
          throw error instanceof AdmError ? error : redisError(this.redis, error);
      }
      await sleep(pause);
    }
  }

  /** Removes the job's data and tickets. If Redis is away, their expiry does it. */
  async remove(): Promise<void> {
    // A poll that a cancellation cut short may still be writing.
    const removal = Promise.allSettled([this.polling]).then(() => {
      const tickets = this.tickets(this.awaited, this.queued);
      return Promise.allSettled([
        this.store.remove(),
        ...tickets.map((each) => this.queue.remove(ticketId(each))),
      ]);
    });
    await Promise.race([
      removal,
      sleep(1000 * this.options.timeoutSeconds, undefined, { ref: false }),
    ]);
    void this.queue.close().catch(() => {});
    this.redis.disconnect();
  }

  private async poll(): Promise<Batch | undefined> {
    const repairing = performance.now() - this.repairedAt > REPAIR_MILLISECONDS;
    if (repairing) {
      await this.keepWork();
      this.repairedAt = performance.now();
    }
    await this.enqueue(repairing ? this.awaited : this.queued);
    const batch = await this.store.readBatch(this.awaited);
    if (batch) this.unattendedSince = undefined;
    else if (repairing) await this.requireWorker();
    return batch;
  }

  private async keepWork(): Promise<void> {
    // A failure that a dead caller left behind is not this one's.
    if (this.queued === 0) await this.store.forgetFailure();
    if (await this.store.keep(this.job.work, this.options.resumeSeconds)) this.losses++;
    if (this.losses <= MOST_LOSSES) return;
    const advice = 'Set its maxmemory-policy to "noeviction", and give it more memory.';
    throw redisError(this.redis, new Error(`it keeps losing the job's data. ${advice}`));
  }

  /** Queues the unfinished batches from here on. BullMQ ignores a ticket that it already holds. */
  private async enqueue(first: number): Promise<void> {
    this.queued = Math.min(this.awaited + AHEAD * this.batchSize, this.job.count);
    const tickets = this.tickets(first, this.queued);
    const finished = await Promise.all(tickets.map(({ from }) => this.store.has(from)));
    const entries = tickets
      .filter((_, at) => !finished[at])
      .map((data) => ({
        name: "batch",
        data,
        opts: { jobId: ticketId(data), removeOnComplete: true, removeOnFail: true },
      }));
    if (entries.length > 0) await this.queue.addBulk(entries);
  }

  private tickets(first: number, end: number): Ticket[] {
    const { batchSize, job } = this;
    const tickets: Ticket[] = [];
    for (let from = first; from < end; from += batchSize)
      tickets.push({ id: job.id, from, to: Math.min(from + batchSize, job.count) });
    return tickets;
  }

  private async requireWorker(): Promise<void> {
    const { queue, timeoutSeconds } = this.options;
    const failure = await this.store.readFailure();
    if (failure !== null) throw new AdmError("executor", `A worker failed. ${failure}`);
    const obstacle = await readHeartbeat(this.redis, queue);
    this.unattendedSince =
      obstacle === "" ? undefined : (this.unattendedSince ?? performance.now());
    if (this.unattendedSince === undefined || !this.isOverdue(this.unattendedSince)) return;
    const message = `No worker has served the queue ${quote(queue)} for ${timeoutSeconds} seconds.`;
    throw new AdmError("executor", `${message} ${obstacle ?? "Start one with startQueueWorker."}`);
  }

  private isOverdue(since: number): boolean {
    return performance.now() - since > 1000 * this.options.timeoutSeconds;
  }
}

function ticketId({ id, from }: Ticket): string {
  return `${id}-${from}`;
}

/**
 * An executor that runs replicates on any number of machines, through BullMQ on Redis. Each needs
 * a {@link startQueueWorker}. The job's input and results are in Redis until the job ends; if the
 * caller dies, the same call made again resumes it.
 *
 * @example
 * const executor = queueExecutor({ redis: "redis://localhost:6379" });
 * await comparePolicies(cohort, { policies, replicates: 1000, executor });
 */
export function queueExecutor(options: QueueExecutorOptions): Executor {
  const schema = optionsSchema({
    ...addressEntries(),
    timeoutSeconds: v.optional(finiteNumber(0.1, 1e6), 30),
    resumeSeconds: v.optional(wholeNumber(2, 1e8), 3600),
  });
  const settings = checked(schema, options, "queueExecutor");
  // Commands fail at once while Redis is away, so that the job can count the time and be cancelled.
  const failFast = {
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: 1000 * Math.max(settings.timeoutSeconds, 5),
  };
  return {
    async *run<Input, Result>(job: Job<Input, Result>, { signal }: { signal?: AbortSignal } = {}) {
      throwIfCancelled(signal);
      const { count } = job;
      const work = packJob(job);
      const stored = { id: jobId(work, count), work: toBytes(work), count };
      const queued = new QueuedJob(await connect(settings.redis, failFast), settings, stored);
      try {
        for (let from = 0; from < count; from += queued.batchSize)
          yield* resultsOf<Result>(await queued.batchAt(from, signal));
      } finally {
        await queued.remove();
      }
    },
  };
}
