// Dates as people write them, read as days since 1 January 1970.
import { asciiDigits, isMissingMark } from "./number-text";

/** The milliseconds in a day. */
export const DAY = 86_400_000;

const MONTHS =
  "january february march april may june july august september october november december";
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)(.*)$/;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})(?!\d)(.*)$/;
const DAY_AND_NAME = /^(\d\d?)\.?[ -]?([a-z]{3,9})\.?[ -]?(\d{4})(?!\d)(.*)$/i;
const NAME_AND_DAY = /^([a-z]{3,9})\.? (\d\d?),? (\d{4})(?!\d)(.*)$/i;
const TIME =
  /^(?:T|,? )(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?([ap]m)? ?(?:Z|UTC|([+-])(\d\d):?(\d\d)?)?$/i;

/** A date's value if its day stands before its month, and if after. NaN is no date. */
type Readings = readonly [dayFirst: number, monthFirst: number];

function monthOf(name: string): number {
  return MONTHS.split(" ").findIndex((month) => month.startsWith(name.toLowerCase())) + 1;
}

function timeOfDay(text: string): number {
  if (text === "") return 0;
  const match = TIME.exec(text);
  if (!match) return NaN;
  const [, hour, minute, second = 0, half, sign, zoneHours = 0, zoneMinutes = 0] = match;
  if (+hour > (half ? 12 : 23) || +minute > 59 || +second >= 61) return NaN;
  const hours = half ? (+hour % 12) + (/p/i.test(half) ? 12 : 0) : +hour;
  const zone = (sign === "-" ? -1 : 1) * (60 * +zoneHours + +zoneMinutes);
  return Math.round(1000 * (60 * (60 * hours + +minute - zone) + +second));
}

function daysOf(year: string, month: string | number, day: string, time: string): number {
  const date = new Date(Date.UTC(+year, +month - 1, +day));
  const exists = date.getUTCMonth() === +month - 1 && date.getUTCDate() === +day;
  return exists ? (date.getTime() + timeOfDay(time)) / DAY : NaN;
}

function readingsOf(written: string): Readings {
  const text = asciiDigits(written.trim());
  const only = (days: number): Readings => [days, days];
  let match = YEAR_FIRST.exec(text);
  if (match) return only(daysOf(match[1], match[3], match[4], match[5]));
  match = DAY_AND_NAME.exec(text);
  if (match) return only(daysOf(match[3], monthOf(match[2]), match[1], match[4]));
  match = NAME_AND_DAY.exec(text);
  if (match) return only(daysOf(match[3], monthOf(match[1]), match[2], match[4]));
  match = YEAR_LAST.exec(text);
  if (!match) return only(NaN);
  const [, first, mark, second, year, time] = match;
  const dayFirst = daysOf(year, second, first, time);
  // Where dates have points, the day is always first.
  return mark === "." ? only(dayFirst) : [dayFirst, daysOf(year, first, second, time)];
}

/** Whether text is a date in some order of day and month. */
export function isDate(text: string): boolean {
  return readingsOf(text).some(Number.isFinite);
}

/**
 * The days that each label stands for, NaN for a missing mark, or else the reason why it is neither.
 * A label such as 03/04/2005 is read in the order that the others prove, as 25/04/2005 does.
 */
export function readDates(labels: readonly string[]): (number | string)[] {
  const readings = labels.map(readingsOf);
  const proven = [0, 1].filter((order) =>
    readings.some((both) => Number.isFinite(both[order]) && Number.isNaN(both[1 - order])),
  );
  return readings.map((both, code) => {
    if (!both.some(Number.isFinite)) return isMissingMark(labels[code]) ? NaN : "is not a date";
    if (both[0] === both[1]) return both[0];
    if (proven.length === 1) return both[proven[0]];
    return "may have the day or the month first. Write dates as 2005-01-31";
  });
}
