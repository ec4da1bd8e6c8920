import type { AdmError } from "@adm/core";
import { printJson } from "./print";

/** The exit codes, by whose fault it is. */
export const EXIT = { input: 1, usage: 2, machine: 3 } as const;

/** An error as `--json` prints it. */
export function describeFailure(error: unknown): object {
  const { code = "internal", message, faults = [] } = error as Partial<AdmError>;
  return { code, message, faults };
}

/** Prints an error, and gives its exit code. */
export function reportFailure(error: unknown, asJson: boolean): number {
  const { name, code, message } = error as Partial<AdmError>;
  if (asJson) printJson({ error: describeFailure(error) });
  // Faults in the input and failures of the system have a code. Anything else is a bug.
  else console.error(code ? message : error);
  return name === "AdmError" && code !== "executor" ? EXIT.input : EXIT.machine;
}
