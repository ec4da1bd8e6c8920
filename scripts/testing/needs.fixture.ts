import { describe, it } from "vitest";
import { hasShared } from "./shared";

export { readShared, sharedPath } from "./shared";

/** A suite that needs something from outside. Without it the suite says so and skips; in CI it fails. */
export function describeNeeding(what, present, title, suite) {
  if (present) return describe(title, suite);
  if (process.env.CI) {
    return it(title, () => {
      throw new Error(`CI must run these tests, but ${what} is missing.`);
    });
  }
  process.stderr.write(`Skipped "${title}": ${what} is missing.\n`);
  return describe.skip(title, () => it(`needs ${what}`));
}

export function describeShared(title, suite) {
  return describeNeeding("../shared", hasShared, title, suite);
}
