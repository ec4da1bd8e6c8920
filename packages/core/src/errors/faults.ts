import { AdmError, type ErrorCode, type Fault } from "./adm-error";

const MOST_LISTED = 20;
const LONGEST_QUOTE = 60;

/** A user's value as messages show it: quoted if it is text, and shortened if it is long. */
export function quote(value: unknown): string {
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
}

/** A fault as a sentence that starts with its place. */
export function describeFault({ file, column, row, message }: Fault): string {
  const place = [file, column && `column ${quote(column)}`, row && `row ${row}`].filter(Boolean);
  return place.length > 0 ? `${place.join(", ")}: ${message}` : message;
}

/** An error whose message says where each fault is. `total` counts those left unlisted too. */
export function faultError(
  code: ErrorCode,
  faults: readonly Fault[],
  total = faults.length,
): AdmError {
  const lines = faults.map(describeFault);
  if (total > faults.length) lines.push(`and ${total - faults.length} more`);
  const message = total === 1 ? lines[0] : [`${total} faults in the input:`, ...lines].join("\n- ");
  return new AdmError(code, message, { faults });
}

/** Collects faults, so that a user sees several at once and not one for each run. */
export class Faults {
  /** The first few faults of each column. */
  readonly listed: Fault[] = [];
  private readonly perColumn = new Map<string, number>();
  private code: ErrorCode | undefined;
  count = 0;

  add(fault: Fault, code: ErrorCode = "invalid-data"): void {
    this.code ??= code;
    this.count++;
    // One wholly wrong column must not crowd out the faults of the others.
    const key = `${fault.file}\n${fault.column}`;
    const seen = this.perColumn.get(key) ?? 0;
    this.perColumn.set(key, seen + 1);
    if (seen < MOST_LISTED / 2 && this.listed.length < 2 * MOST_LISTED) this.listed.push(fault);
  }

  /** Runs a step and keeps the faults that it throws, in which case it returns undefined. */
  attempt<Result>(step: () => Result): Result | undefined {
    try {
      return step();
    } catch (error) {
      return this.keep(error);
    }
  }

  /** Keeps the faults of an `AdmError`, and throws any other error again. */
  keep(error: unknown): undefined {
    if (!(error instanceof AdmError)) throw error;
    const faults = error.faults.length > 0 ? error.faults : [{ message: error.message }];
    for (const fault of faults) this.add(fault, error.code);
  }

  throwIfAny(): void {
    if (this.code) throw faultError(this.code, this.listed, this.count);
  }
}
