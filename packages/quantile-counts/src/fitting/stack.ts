import { type Cell, type Table, toTable } from "@adm/core";

/** Small tables one under another, each with its labels in front. */
export function stack(
  parts: readonly (readonly [labels: Record<string, Cell>, table: Table])[],
): Table {
  return toTable(
    parts.flatMap(([labels, table]) => table.toRows().map((row) => ({ ...labels, ...row }))),
  );
}
