// Dates and percentages: which operations they enter, and what comes out.
import { type Bound, called, largestSize, type Unit } from "./bound";
import type { Refuse } from "./expression";
import { COMPARISONS, type Operation } from "./operations";

/** Shares above this are taken for percentage points. */
const LARGEST_SHARE = 2;

function isOne(node: Bound): boolean {
  return node.kind === "number" && node.value === 1;
}

/** The unit of alternatives or of two sides, which must be all dates or none. */
function sharedUnit(values: readonly Bound[], refuse: Refuse): Unit {
  const [{ dates = 0 }] = values;
  if (values.some((value) => (value.dates ?? 0) !== dates)) {
    const plain = values.find((value) => !value.dates);
    const cause = plain?.kind === "column" ? `${plain.written} holds numbers, and ` : "";
    throw refuse(
      `${cause}a date goes only with another date. Write born >= "2005-01-31" for a column of dates, year(born) >= 2005 for its year, and born >= 2005 for a column of years.`,
    );
  }
  const any = (key: "timed" | "percent"): boolean => values.some((value) => value[key]);
  return { dates, timed: any("timed"), percent: any("percent") };
}

/** Refuses 80% against a column that runs to 100, and 80 against a column of percentages. */
function refuseOtherScale(sides: readonly Bound[], refuse: Refuse): void {
  const column = sides.find((side) => side.kind === "column");
  const limit = sides.find((side) => side.kind === "number");
  if (!column || !limit || !column.percent === !limit.percent) return;
  const largest = largestSize(column.values);
  const points = Number((100 * limit.value).toPrecision(15));
  if (limit.percent && largest > LARGEST_SHARE)
    throw refuse(
      `${points}% is ${limit.value}, but ${column.written} runs to ${largest}. Write ${points} or ${limit.value}, whichever is meant.`,
    );
  if (column.percent && limit.value > Math.max(1, largest))
    throw refuse(`${column.written} holds percentages. Write ${limit.value}%.`);
}

function compared(operation: Operation, sides: readonly Bound[], refuse: Refuse): Bound {
  const { timed } = sharedUnit(sides, refuse);
  refuseOtherScale(sides, refuse);
  // Against a whole day, any time of that day is equal to it.
  const byDay = timed && sides.some((side) => !side.timed);
  return called(operation, byDay ? sides.map((side) => called("floor", [side])) : sides);
}

function added([a, b]: readonly Bound[], refuse: Refuse): Unit {
  const dates = (a.dates ?? 0) + (b.dates ?? 0);
  if (Math.abs(dates) > 1) throw refuse("two dates cannot be added. Subtract them to get days.");
  if (!a.percent !== !b.percent && !isOne(a.percent ? b : a))
    throw refuse(
      "a percentage that is added or subtracted has two readings. For gpa + 10%, write gpa * 110% or gpa + 0.1.",
    );
  return { dates, timed: a.timed || b.timed, percent: a.percent || b.percent };
}

/** An operation on values, with the unit of its result. */
export function withUnit(operation: Operation, args: readonly Bound[], refuse: Refuse): Bound {
  if ([...COMPARISONS, "same"].includes(operation)) return compared(operation, args, refuse);
  const [first] = args;
  const unitOf = (): Unit => {
    switch (operation) {
      case "add":
        return added(args, refuse);
      case "negate":
        return { ...sharedUnit(args, refuse), dates: -(first.dates ?? 0) };
      case "min":
      case "max":
      case "coalesce":
        return sharedUnit(args, refuse);
      case "choose":
      case "largest":
        return sharedUnit(args.slice(1), refuse);
      case "year":
      case "month":
      case "day":
        if (first.dates === 1) return {};
        throw refuse(`${operation} takes a date, such as "2005-01-31".`);
    }
    if (!args.some((arg) => arg.dates)) return {};
    throw refuse(
      "a date can be compared, or subtracted from another. Write year(born) for its year.",
    );
  };
  return called(operation, args, unitOf());
}
