// Dates are modeled as counts of their smallest unit, and written back as the data spelled them.
import type { Column, TextColumn } from "@adm/core";
import { labelColumn, numberColumn } from "@adm/core/authoring";

/**
 * A pattern such as `DD.MM.YYYY hh:mm`, which begins with `#` where the cells are numbers. Saved files
 * call the two ISO forms `date` and `timestamp`.
 */
export type DateFormat = "date" | "timestamp" | `${string}YYYY${string}`;

const NAMED: Readonly<Record<string, string>> = {
  date: "YYYY-MM-DD",
  timestamp: "YYYY-MM-DDThh:mm:ss.fffZ",
};
const TOKEN = /YYYY|MM|DD|hh|mm|ss|f+|M|D|h/g;
/** The parts of a date in the order that `Date.UTC` takes them. */
const PARTS = "YMDhmsf";
const DAYS = [
  "YYYY-MM-DD",
  "YYYY/MM/DD",
  "YYYY.MM.DD",
  "DD.MM.YYYY",
  "D.M.YYYY",
  "DD-MM-YYYY",
  "DD/MM/YYYY",
  "MM/DD/YYYY",
  "D/M/YYYY",
  "M/D/YYYY",
];
const CLOCKS = ["hh:mm", "h:mm", "hh:mm:ss", "h:mm:ss", "hh:mm:ss.fff", "hh:mm:ss.ffffff"];
/** Digits alone count as a date only in these years. */
const PLAUSIBLE_YEAR = /^(19|20)/;

function allFormats(): DateFormat[] {
  const times = [" ", "T"].flatMap((gap) =>
    CLOCKS.flatMap((clock) => ["", "Z", "+00:00"].map((zone) => gap + clock + zone)),
  );
  const digits = ["YYYYMMDD", "YYYYMM", "YYYYMMDDhhmmss"].flatMap((pattern) => [
    pattern,
    `#${pattern}`,
  ]);
  const others = DAYS.flatMap((day) => ["", ...times].map((time) => day + time));
  return ["date", "timestamp", "YYYY-MM", ...digits, ...others] as DateFormat[];
}

export function isDateFormat(format: unknown): format is DateFormat {
  return allFormats().includes(format as DateFormat);
}

/** Whether the cells of a format are numbers, such as 20040917. */
export function isNumeric(format: string): boolean {
  return format.startsWith("#");
}

/** Reads and writes the dates of one format, as counts of its smallest unit since 1970. */
export class Calendar {
  private readonly pattern: string;
  private readonly tokens: readonly string[];
  private readonly shape: RegExp;
  /** In milliseconds, or 0 where the unit is a month. */
  private readonly unit: number;

  constructor(readonly format: DateFormat) {
    this.pattern = NAMED[format] ?? format.replace("#", "");
    this.tokens = this.pattern.match(TOKEN) ?? [];
    const digits = (token: string): string =>
      token.length > 1 ? `(\\d{${token.length}})` : "(0|[1-9]\\d?)";
    this.shape = new RegExp(`^${this.pattern.replace(/[.+]/g, "\\$&").replace(TOKEN, digits)}$`);
    const finest = Math.max(...this.tokens.map((token) => PARTS.indexOf(token[0])));
    this.unit = [0, 0, 86_400_000, 3_600_000, 60_000, 1000, 1][finest];
  }

  /** The largest count that can be written. */
  get limit(): number {
    return this.unit ? 8.64e15 / this.unit : 3e6;
  }

  /** NaN for text that is no date of this format. */
  read(text: string): number {
    const found = this.shape.exec(text);
    if (!found || (/^\d+$/.test(text) && !PLAUSIBLE_YEAR.test(text))) return NaN;
    const parts = [0, 1, 1, 0, 0, 0, 0];
    for (const [k, token] of this.tokens.entries())
      parts[PARTS.indexOf(token[0])] = Number(
        token[0] === "f" ? found[k + 1].slice(0, 3) : found[k + 1],
      );
    const [year, month, ...rest] = parts;
    const time = Date.UTC(year, month - 1, ...rest);
    if (partsAt(time).some((part, k) => part !== parts[k])) return NaN;
    return this.unit ? time / this.unit : 12 * (year - 1970) + month - 1;
  }

  write(count: number): string {
    const parts = partsAt(this.unit ? count * this.unit : Date.UTC(1970, count));
    return this.pattern.replace(TOKEN, (token) => {
      const part = String(parts[PARTS.indexOf(token[0])]);
      return token[0] === "f"
        ? part.padStart(3, "0").padEnd(token.length, "0")
        : part.padStart(token.length, "0");
    });
  }

  /** Each row's count, with NaN for a blank or for text that is no such date. */
  readColumn({ codes, labels }: TextColumn): Float64Array {
    const counts = labels.map((label) => this.read(label));
    return new Float64Array(codes).map((code) => counts[code] ?? NaN);
  }

  /** The column of these counts, where NaN is a blank. */
  writeColumn(counts: Float64Array): Column {
    const distinct = [...new Set(counts)].filter((count) => !Number.isNaN(count));
    const position = new Map(distinct.map((count, code) => [count, code]));
    const labels = distinct.map((count) => this.write(count));
    const codes = counts.map((count) => position.get(count) ?? -1);
    return isNumeric(this.format)
      ? numberColumn(codes.map((code) => Number(labels[code])))
      : labelColumn(codes, labels);
  }

  /** For a numeric format, the number of the first date that is written as `bound` or more. */
  firstFrom(bound: number): number {
    const [low, high] = ["19000101000000", "20991231235959"].map((text) =>
      this.read(text.slice(0, this.pattern.length)),
    );
    let [from, to] = [low, high + 1];
    while (from < to) {
      const middle = Math.floor((from + to) / 2);
      if (Number(this.write(middle)) < bound) from = middle + 1;
      else to = middle;
    }
    return from;
  }
}

function partsAt(time: number): number[] {
  const date = new Date(time);
  const day = [date.getUTCFullYear(), date.getUTCMonth() + 1, date.getUTCDate()];
  return [
    ...day,
    date.getUTCHours(),
    date.getUTCMinutes(),
    date.getUTCSeconds(),
    date.getUTCMilliseconds(),
  ];
}

/** The calendar in which all the texts are dates. There is none where days and months could be swapped. */
export function calendarOf(texts: readonly string[], numeric: boolean): Calendar | undefined {
  if (!/^\d[-\d./]{5}/.test(texts[0] ?? "")) return undefined;
  const fitting = allFormats()
    .filter((format) => isNumeric(format) === numeric)
    .map((format) => new Calendar(format))
    .filter((calendar) => texts.every((text) => !Number.isNaN(calendar.read(text))));
  const agrees = (other: Calendar): boolean =>
    texts.every((text) => other.read(text) === fitting[0].read(text));
  return fitting.slice(1).every(agrees) ? fitting[0] : undefined;
}
