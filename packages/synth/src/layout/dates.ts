const DAY = 86_400_000;

/** ISO text such as "2004-05-17" in days, or a `Date`'s full ISO text in milliseconds; else NaN. */
export function readDate(text: string, format: "date" | "timestamp"): number {
  const value = /^\d{4}-\d\d-\d\d/.test(text)
    ? Date.parse(text) / (format === "date" ? DAY : 1)
    : NaN;
  return !Number.isNaN(value) && writeDate(value, format) === text ? value : NaN;
}

/** The inverse of {@link readDate}. */
export function writeDate(value: number, format: "date" | "timestamp"): string {
  return format === "date"
    ? new Date(value * DAY).toISOString().slice(0, 10)
    : new Date(value).toISOString();
}
