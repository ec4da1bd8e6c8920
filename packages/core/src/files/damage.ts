import { FILE_LIMITS } from "../csv/reader";
import { AdmError } from "../errors/adm-error";
import { faultError } from "../errors/faults";

/** The most cells in a Parquet or Arrow file. A few bytes of either can stand for any number of rows. */
const MOST_CELLS = 1_000_000_000;

export function overLimit(file: string | undefined, message: string): AdmError {
  return faultError("limit-exceeded", [{ file, message }]);
}

/** Refuses a table that is too large, before any of it is unpacked. */
export function checkSize(file: string | undefined, rows: number, columns: number): void {
  if (rows <= FILE_LIMITS.rows && columns <= FILE_LIMITS.columns && rows * columns <= MOST_CELLS)
    return;
  const limits = `${FILE_LIMITS.rows} rows, ${FILE_LIMITS.columns} columns and ${MOST_CELLS} cells`;
  throw overLimit(file, `it has ${rows} rows of ${columns} columns. The limits are ${limits}.`);
}

/** Runs a library on a file, and words what it throws as a fault of the file. */
export async function reading<Result>(
  file: string | undefined,
  kind: string,
  step: () => Promise<Result> | Result,
): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof AdmError) throw error;
    const message = `it cannot be read as ${kind} (${(error as Error).message}). It may be damaged or cut short: write it again, or in another format.`;
    throw faultError("invalid-data", [{ file, message }]);
  }
}
