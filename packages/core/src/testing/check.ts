import { AdmError } from "../errors/adm-error";
import { once } from "../execution/once";

/**
 * One named promise of an interface. It works with any test runner.
 *
 * @example
 * for (const { name, run } of modelChecks(model, { data })) it(name, run);
 */
export interface Check {
  readonly name: string;
  /** Rejects with an `AdmError` that says how the promise was broken. */
  readonly run: () => Promise<void>;
}

/** The implementation under test, or a function that makes it when a check runs. */
export type Subject<Thing> = Thing | (() => Thing | Promise<Thing>);

/** A function that makes the subject once, at its first call. The subject itself must be no function. */
export function lazily<Thing extends object>(subject: Subject<Thing>): () => Promise<Thing> {
  return once(async () => (typeof subject === "function" ? subject() : subject));
}

/** Names a check. */
export function check(name: string, body: () => unknown): Check {
  return { name, run: async () => void (await body()) };
}

/** Fails the running check unless the condition holds. */
export function ensure(condition: unknown, message: string): asserts condition {
  if (!condition) throw new AdmError("nonconforming", message);
}

/** Fails unless two runs of numbers agree, to a tolerance relative to their size. NaN equals NaN. */
export function ensureSameNumbers(
  actual: ArrayLike<number>,
  expected: ArrayLike<number>,
  what: string,
  tolerance = 0,
): void {
  ensure(
    actual.length === expected.length,
    `${what}: expected ${expected.length} values, but got ${actual.length}.`,
  );
  for (let i = 0; i < actual.length; i++) {
    const allowed = tolerance * Math.max(1, Math.abs(expected[i]));
    if (Object.is(actual[i], expected[i]) || Math.abs(actual[i] - expected[i]) <= allowed) continue;
    ensure(false, `${what}: value ${i + 1} is ${actual[i]}, but should be ${expected[i]}.`);
  }
}
