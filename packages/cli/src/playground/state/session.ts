import { wrap } from "comlink";
import type { Session } from "../worker/session";

/** The worker that holds the round and runs its studies. */
export const session = wrap<Session>(
  new Worker(new URL("./session-worker.js", import.meta.url), { type: "module" }),
);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
