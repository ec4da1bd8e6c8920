import type { AdmError } from "@adm/core";
import { printJson } from "./print";

/** The exit codes, by whose fault it is. */
export const EXIT = { input: 1, usage: 2, machine: 3 } as const;

/** Prints an error, and gives its exit code. */
export function reportFailure(error: unknown, asJson: boolean): number {
  const { name, code, message, faults = [] } = error as Partial<AdmError>;
  if (asJson) printJson({ error: { code: code ?? "internal", message, faults } });
  // Faults in the input and failures of the system have a code. Anything else is a bug.
  else console.error(code ? message : error);
  return name === "AdmError" && code !== "executor" ? EXIT.input : EXIT.machine;
}
