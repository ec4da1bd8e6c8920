// What a column holds, as far as a rule is concerned.
import { once } from "../execution/once";
import type { TextColumn } from "../table/column";
import { isDate, readDates } from "../table/date-text";
import {
  isDigitLabel,
  isMissingMark,
  isPercentage,
  readNumber,
  readYesNo,
} from "../table/number-text";
import { labelsOf, numbersOf, valuesOfLabels } from "../table/roles";
import { columnOf } from "../table/table";
import type { Bound, Unit } from "./bound";
import { spell } from "./expression";
import type { Located } from "./scope";

/** An id is the column that bears its table's name, such as `program` in the programs. */
export type ColumnRole = "id" | "category" | "date" | "yesNo" | "number";

function roleOf({ source, name }: Located): ColumnRole {
  if (name.toLowerCase() === source.name) return "id";
  const column = columnOf(source.table, name);
  if (column.kind === "number") return "number";
  const all = (test: (label: string) => boolean): boolean =>
    column.labels.every((label) => test(label) || isMissingMark(label));
  if (all((label) => !isDigitLabel(label) && typeof readNumber(label, column.decimal) === "number"))
    return "number";
  if (all((label) => readYesNo(label.trim()) !== undefined || /^[01]$/.test(label))) return "yesNo";
  return all(isDate) ? "date" : "category";
}

/** One column of a rule's scope, with each of its readings made once. */
export class RuleColumn {
  readonly role: ColumnRole;
  readonly isStoredAsText: boolean;
  readonly written: string;
  readonly labels = once((): TextColumn => labelsOf(this.at.source.table, this.at.name));
  /** Numbers, 1 and 0 for yes and no, or days for dates. Any other cell is an error. */
  readonly numbers = once((): Bound => this.read());

  /** `isShared` says that another table has a column of this name. */
  constructor(
    readonly at: Located,
    isShared: boolean,
  ) {
    this.role = roleOf(at);
    this.isStoredAsText = columnOf(at.source.table, at.name).kind === "text";
    const full = spell({ source: at.source.name, name: at.name });
    this.written = isShared || full.endsWith("]") ? full : at.name;
  }

  /** The column with these values. `filler` is a value that could stand in for a blank. */
  bound(values: Float64Array, filler: string, unit: Unit = {}): Bound {
    const { at, written } = this;
    return { kind: "column", ...at, sources: [at.source], values, written, filler, ...unit };
  }

  private read(): Bound {
    const { source, name } = this.at;
    const stored = columnOf(source.table, name);
    const labels = (stored.kind === "text" ? stored : stored.written)?.labels ?? [];
    if (this.role === "yesNo") {
      const answers = labels.map((label) => readYesNo(label.trim()) ?? readNumber(label));
      return this.bound(valuesOfLabels(source.table, name, answers), "false");
    }
    // With one odd cell among dates, the error should be about that cell.
    if (this.role === "date" || (this.role === "category" && labels.some(isDate))) {
      const days = valuesOfLabels(source.table, name, readDates(labels));
      const timed = days.some((value) => Math.abs(value % 1) > 0);
      return this.bound(days, '"2000-01-01"', { dates: 1, timed });
    }
    const percent = labels.some(isPercentage);
    return this.bound(numbersOf(source.table, name), "0", { percent });
  }
}
