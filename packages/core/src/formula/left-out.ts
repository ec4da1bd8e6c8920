import * as v from "valibot";
import { wholeNumber } from "../errors/checked";
import { plural } from "../printing/format-number";

/** The rows of the data that a fit did not use. */
export interface LeftOut {
  readonly count: number;
  /** Each row counts under the first cause that applies to it, such as "missing gpa". */
  readonly causes: readonly { readonly cause: string; readonly count: number }[];
  /** Their positions in the data, from 0. A saved model keeps the counts only. */
  readonly rows?: Int32Array;
}

/** Marks the rows that are left out while a design is built. */
export class Omissions {
  /** For each row, 0 while it is in use. */
  readonly marks: Uint16Array;
  private readonly causes: { cause: string; count: number }[] = [];

  constructor(rowCount: number) {
    this.marks = new Uint16Array(rowCount);
  }

  /** Leaves a row out, unless it is out already. */
  add(row: number, cause: string): void {
    if (this.marks[row]) return;
    let at = this.causes.findLastIndex((each) => each.cause === cause);
    if (at < 0) at = this.causes.push({ cause, count: 0 }) - 1;
    this.marks[row] = at + 1;
    this.causes[at].count++;
  }

  get count(): number {
    return this.causes.reduce((total, each) => total + each.count, 0);
  }

  /** The positions of the rows in use, and an account of the others. */
  split(): { rows: Int32Array; leftOut: LeftOut } {
    const { marks, causes, count } = this;
    const rows = new Int32Array(marks.length - count);
    const out = new Int32Array(count);
    for (let row = 0, used = 0; row < marks.length; row++) {
      if (marks[row]) out[row - used] = row;
      else rows[used++] = row;
    }
    return { rows, leftOut: { count, causes, rows: out } };
  }
}

/** A sentence such as "3 rows left out: 2 missing gpa, 1 zero weight."; empty if there are none. */
export function describeLeftOut({ count, causes }: LeftOut): string {
  const parts = causes.map((each) => `${each.count.toLocaleString("en-US")} ${each.cause}`);
  return count === 0 ? "" : `${plural(count, "row")} left out: ${parts.join(", ")}.`;
}

/** What a saved model keeps of its rows left out. */
export function leftOutCounts({ count, causes }: LeftOut): LeftOut {
  return { count, causes };
}

/** The schema of saved {@link leftOutCounts}. */
export function leftOutSchema(): v.GenericSchema<LeftOut> {
  const count = wholeNumber();
  return v.pipe(
    v.object({ count, causes: v.array(v.object({ cause: v.string(), count })) }),
    v.check(
      (leftOut) => leftOut.causes.reduce((left, each) => left - each.count, leftOut.count) === 0,
      "its causes do not add up to its count.",
    ),
  );
}
