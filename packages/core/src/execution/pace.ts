import { AdmError } from "../errors/adm-error";
import type { LongCallOptions } from "./executor";

const SLICE_MILLISECONDS = 40;

/** Throws the `"cancelled"` error if the signal has fired. */
export function throwIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted)
    throw new AdmError("cancelled", "The call was cancelled.", { cause: signal.reason });
}

/** Waits for a promise, but no longer than until the signal fires. */
export async function unlessCancelled<Value>(
  promise: Promise<Value>,
  signal: AbortSignal | undefined,
): Promise<Value> {
  throwIfCancelled(signal);
  let wake = (): void => {};
  try {
    await new Promise<unknown>((resolve, reject) => {
      wake = () => resolve(undefined);
      signal?.addEventListener("abort", wake);
      promise.then(resolve, reject);
    });
  } finally {
    signal?.removeEventListener("abort", wake);
  }
  throwIfCancelled(signal);
  return promise;
}

/** Lets timers and events run. Browsers delay a zero timeout, above all in a hidden tab; a message they do not. */
function nextTurn(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/**
 * The step to await in a long loop. It reports progress, lets other work run every few hundredths
 * of a second, and throws once the call is cancelled.
 */
export function pacer(
  { signal, onProgress }: LongCallOptions,
  stage: string,
  total: number,
): (done: number) => Promise<void> {
  throwIfCancelled(signal);
  let rested = performance.now();
  return async (done) => {
    onProgress?.({ stage, done, total });
    if (performance.now() - rested > SLICE_MILLISECONDS) {
      await nextTurn();
      rested = performance.now();
    }
    throwIfCancelled(signal);
  };
}
