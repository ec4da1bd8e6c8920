import { AdmError } from "../errors/adm-error";
import { type Batch, failedBatch, packJob, resultsOf, type Work } from "./batches";
import type { Executor, Job } from "./executor";
import { throwIfCancelled, unlessCancelled } from "./pace";
import { RemoteWorker, type StartThread } from "./remote-worker";

/** A batch should take this long: enough to hide its messages, and little enough to share out evenly. */
const BATCH_MILLISECONDS = 15;
const LARGEST_BATCH = 256;
/** How many batches for each worker may run ahead of the caller, which bounds the results held. */
const AHEAD = 8;
/** The most workers in one pool. */
export const MOST_WORKERS = 1024;

/** An executor with threads of its own. It runs one job at a time, and others wait their turn. */
export interface WorkerPool extends Executor {
  /** Ends the threads, and with them any job that is running. A later job starts new ones. */
  close(): void;
}

/** Hands out one job's replicates in batches, as workers come free. */
class Schedule {
  /** The batches not yet taken, in replicate order. */
  private readonly batches: Promise<Batch>[] = [];
  private next = 0;
  /** Milliseconds for one replicate, as last measured. */
  private pace = Infinity;
  private ended = false;

  constructor(
    private readonly workers: readonly RemoteWorker[],
    private readonly work: Work,
    private readonly count: number,
  ) {}

  take(): Promise<Batch> | undefined {
    this.fill();
    return this.batches.shift();
  }

  /** Starts no more batches. A caller that reads on gets an error, never a shorter run. */
  abandon(): void {
    this.ended = true;
    const error = new AdmError("executor", "The pool was closed while a job was running.");
    if (this.next < this.count) this.batches.push(Promise.resolve(failedBatch(error)));
  }

  private fill(): void {
    const { workers, batches, count } = this;
    while (!this.ended && this.next < count && batches.length < AHEAD * workers.length) {
      const worker = workers.reduce((best, each) => (each.pending < best.pending ? each : best));
      const left = count - this.next;
      // A second batch in hand keeps a worker busy while the caller is, but would unbalance the end.
      if (worker.pending >= (this.pace < Infinity && left > workers.length ? 2 : 1)) return;
      const fair = left / (2 * workers.length);
      const size = Math.ceil(Math.min(BATCH_MILLISECONDS / this.pace, LARGEST_BATCH, fair)) || 1;
      const answer = worker.run(this.work, this.next, this.next + size);
      this.next += size;
      batches.push(answer);
      void answer.then(({ error, milliseconds }) => {
        this.ended ||= error !== undefined;
        this.pace = milliseconds / size;
        this.fill();
      });
    }
  }
}

export function createPool(start: StartThread, size: number): WorkerPool {
  const workers = Array.from({ length: size }, () => new RemoteWorker(start));
  let lastTurn: Promise<unknown> = Promise.resolve();
  let running: Schedule | undefined;

  async function* runAlone<Result>(
    schedule: Schedule,
    signal?: AbortSignal,
  ): AsyncGenerator<Result> {
    running = schedule;
    try {
      for (let batch = schedule.take(); batch; batch = schedule.take())
        yield* resultsOf<Result>(await unlessCancelled(batch, signal));
    } finally {
      schedule.abandon();
      running = undefined;
      for (const worker of workers) worker.release();
    }
  }

  return {
    async *run<Input, Result>(job: Job<Input, Result>, { signal }: { signal?: AbortSignal } = {}) {
      throwIfCancelled(signal);
      // A page has shared memory only where it is isolated from other origins.
      const work = packJob(job, job.readOnly && typeof SharedArrayBuffer === "function");
      const before = lastTurn;
      let endTurn = (): void => {};
      lastTurn = new Promise<void>((resolve) => {
        endTurn = resolve;
      }).then(() => before);
      try {
        await unlessCancelled(before, signal);
        yield* runAlone<Result>(new Schedule(workers, work, job.count), signal);
      } finally {
        endTurn();
      }
    },
    close() {
      running?.abandon();
      for (const worker of workers) worker.stop("its pool was closed.");
    },
  };
}
