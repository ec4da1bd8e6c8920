import { cellAt } from "../table/column";
import type { Table } from "../table/table";

/** A number to `digits` significant digits, with whole numbers kept whole. */
export function formatNumber(value: number, digits = 5): string {
  if (Number.isInteger(value) || !Number.isFinite(value)) return String(value);
  if (Math.abs(value) < 1e-4) return value.toExponential(Math.min(digits - 1, 2));
  return Math.abs(value) >= 10 ** digits
    ? value.toFixed(0)
    : String(Number(value.toPrecision(digits)));
}

/** A count with its noun: `plural(1200, "row")` is "1,200 rows". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString("en-US")} ${count === 1 ? noun : nouns}`;
}

/** A table as aligned text. Past `mostRows` rows it says how many more there are. */
export function formatTable(table: Table, mostRows = 30): string {
  const shown = Math.min(table.rowCount, mostRows);
  const columns = [...table.columns].map(([name, column]) => {
    const cells = Array.from({ length: shown }, (_, row) => cellAt(column, row) ?? "");
    const texts = [
      name,
      ...cells.map((cell) => (typeof cell === "number" ? formatNumber(cell) : cell)),
    ];
    const width = texts.reduce((widest, text) => Math.max(widest, text.length), 0);
    return texts.map((text) =>
      column.kind === "number" ? text.padStart(width) : text.padEnd(width),
    );
  });
  const lines = Array.from({ length: shown + 1 }, (_, line) =>
    columns
      .map((texts) => texts[line])
      .join("  ")
      .trimEnd(),
  );
  if (shown < table.rowCount) lines.push(`… and ${plural(table.rowCount - shown, "more row")}`);
  return lines.join("\n");
}
