import { type AnyRow, type Table, toTable } from "@adm/core";

/** Each level's small table, one under another, with `tau` in front. */
export function stackLevels<Row extends AnyRow>(
  taus: readonly number[],
  tableAt: (tau: number) => Table<Row>,
): Table<{ tau: number } & Row> {
  const rows = taus.flatMap((tau) =>
    tableAt(tau)
      .toRows()
      .map((row): AnyRow => ({ tau, ...row })),
  );
  return toTable(rows) as Table<{ tau: number } & Row>;
}
