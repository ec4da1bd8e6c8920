import { describe, it } from "vitest";
import { hasShared, mustHaveShared } from "./shared";

export { readShared, sharedPath } from "./shared";

/** A suite that needs something from outside. Without it the suite says so and skips; in CI it fails. */
export function describeNeeding(what, present, title, suite, required = process.env.CI) {
  if (present) return describe(title, suite);
  if (required) {
    return it(title, () => {
      throw new Error(`CI must run these tests, but ${what} is missing.`);
    });
  }
  process.stderr.write(`Skipped "${title}": ${what} is missing.\n`);
  return describe.skip(title, () => it(`needs ${what}`));
}

export function describeShared(title, suite) {
  return describeNeeding("../shared", hasShared, title, suite, mustHaveShared);
}
