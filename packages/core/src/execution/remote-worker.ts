import { AdmError } from "../errors/adm-error";
import { type Batch, type BatchRequest, failedBatch, type Work } from "./batches";

/** A thread of Node or of a browser. */
export interface Thread {
  post(request: BatchRequest | null): void;
  terminate(): void;
  /** Whether the thread keeps the program alive. */
  hold?(held: boolean): void;
}

/** Starts a thread that reports its batches, and its end if it dies. */
export type StartThread = (
  onBatch: (batch: Batch) => void,
  onDeath: (cause: string) => void,
) => Thread;

/** A caller's side of one thread. It starts on first use, and anew after it has died or been stopped. */
export class RemoteWorker {
  private thread?: Thread;
  private readonly waiting: ((batch: Batch) => void)[] = [];
  /** The work that the thread holds, which is therefore not sent again. */
  work?: Work;

  constructor(private readonly start: StartThread) {}

  /** The batches asked for and not yet answered. */
  get pending(): number {
    return this.waiting.length;
  }

  /** Never rejects: a failure is a batch with an error. */
  run(work: Work, from: number, to: number): Promise<Batch> {
    return new Promise((resolve) => {
      this.waiting.push(resolve);
      try {
        this.thread ??= this.open();
        this.thread.hold?.(true);
        this.thread.post({ work: work === this.work ? undefined : work, from, to });
        this.work = work;
      } catch (error) {
        this.stop(String(error));
      }
    });
  }

  /** Frees the thread's work. A thread still busy is stopped, as nothing else interrupts a replicate. */
  release(): void {
    if (this.pending > 0) return this.stop("its job has ended");
    this.thread?.post(null);
    this.work = undefined;
  }

  stop(cause: string): void {
    this.thread?.terminate();
    this.thread = undefined;
    this.work = undefined;
    const batch = failedBatch(new AdmError("executor", `A worker stopped: ${cause}`));
    for (const resolve of this.waiting.splice(0)) resolve(batch);
  }

  private open(): Thread {
    const thread: Thread = this.start(
      (batch) => {
        if (thread !== this.thread) return;
        this.waiting.shift()?.(batch);
        thread.hold?.(this.pending > 0);
      },
      (cause) => thread === this.thread && this.stop(cause),
    );
    return thread;
  }
}
