import { AdmError } from "@adm/core";

/** Runs a step, and opens the message of any `AdmError` from it with whose fault it is. */
export async function naming<Result>(
  owner: string,
  step: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await step();
  } catch (cause) {
    if (!(cause instanceof AdmError) || cause.message.includes(owner)) throw cause;
    throw new AdmError(cause.code, `In ${owner}: ${cause.message}`, {
      cause,
      faults: cause.faults,
    });
  }
}
