const BRAND = /* @__PURE__ */ Symbol.for("adm.AdmError");

/** What went wrong, as a value that programs can rely on across releases. */
export type ErrorCode =
  | "invalid-option"
  | "unknown-column"
  | "invalid-data"
  | "invalid-csv"
  | "invalid-formula"
  | "invalid-rule"
  | "invalid-saved"
  | "not-identified"
  | "not-converged"
  | "separation"
  | "privacy"
  | "limit-exceeded"
  | "nonconforming"
  | "cancelled"
  | "executor";

/** One fault in the input, and where it is. */
export interface Fault {
  readonly message: string;
  /** The file or table. */
  readonly file?: string;
  readonly column?: string;
  /** The row as a spreadsheet numbers it for a file, and counted from 1 otherwise. */
  readonly row?: number;
  readonly value?: string | number | null;
}

/**
 * The one error that adm throws. `instanceof` holds across the ESM and CommonJS builds.
 *
 * @example
 * try { parseCsv(text); } catch (error) { if (error instanceof AdmError) show(error.faults); }
 */
export class AdmError extends Error {
  override readonly name = "AdmError";
  readonly code: ErrorCode;
  /** The places in the input that are at fault, where the error has any. */
  readonly faults: readonly Fault[];

  constructor(
    code: ErrorCode,
    message: string,
    details: { readonly faults?: readonly Fault[]; readonly cause?: unknown } = {},
  ) {
    super(message, "cause" in details ? { cause: details.cause } : undefined);
    this.code = code;
    this.faults = details.faults ?? [];
    Object.defineProperty(this, BRAND, { value: true });
  }

  static override [Symbol.hasInstance](value: unknown): value is AdmError {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}
