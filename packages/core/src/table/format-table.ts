import { formatNumber, plural } from "../printing/format-number";
import { cellAt, type Column } from "./column";

/** A table as aligned text. Past `mostRows` rows it says how many more there are. */
export function formatTable(
  table: { readonly rowCount: number; readonly columns: ReadonlyMap<string, Column> },
  mostRows = 30,
): string {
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
