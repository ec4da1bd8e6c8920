import { existsSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** The path of a file in `../shared`, the folder of real data and reference values. */
export function sharedPath(path: string): string {
  return fileURLToPath(new URL(`../../../shared/${path}`, import.meta.url));
}

/** Whether `../shared` is beside the checkout. */
export const hasShared = existsSync(sharedPath(""));

/** Whether its absence is a failure: in CI, unless that CI says that it cannot have the folder. */
export const mustHaveShared = Boolean(process.env.CI) && !process.env.ADM_WITHOUT_SHARED;

/** The text of a file in `../shared`. Call it inside a test or hook: a skipped suite's body still runs. */
export function readShared(path: string): string {
  return readFileSync(sharedPath(path), "utf8");
}
