import { type Cell, type Column, Table, toTable } from "@adm/core";
import { cellAt, columnOf, takeColumn, textAt } from "@adm/core/authoring";

/** Which value to keep where linked records differ: one table's, or the one that comes first in a list. */
export type Preference = "left" | "right" | readonly string[];

function keepsRight(preference: Preference, left: string | null, right: string | null): boolean {
  if (left === null || right === null) return right !== null;
  if (typeof preference === "string") return preference === "right";
  const [a, b] = [preference.indexOf(left), preference.indexOf(right)];
  return b >= 0 && (a < 0 || b < a);
}

function reconcile(left: Column, right: Column, preference: Preference, rowCount: number): Column {
  const read = left.kind === "number" && right.kind === "number" ? cellAt : textAt;
  const cells = Array.from({ length: rowCount }, (_, row): Cell => {
    const kept = keepsRight(preference, textAt(left, row), textAt(right, row)) ? right : left;
    return read(kept, row);
  });
  return columnOf(toTable({ cells }), "cells");
}

/**
 * Every left row with its partner's columns. `compared` gives the columns that both tables hold for
 * the same thing: null for a key, and else whose value to keep. Any other shared name gains "Right".
 */
export function mergeLinked(
  left: Table,
  right: Table,
  partners: Int32Array,
  compared: ReadonlyMap<string, Preference | null>,
): Table {
  const columns = new Map(left.columns);
  for (const [name, column] of right.columns) {
    const preference = compared.get(name);
    if (preference === null) continue;
    const aligned = takeColumn(column, partners);
    let target = name;
    while (!preference && (columns.has(target) || (target !== name && right.columns.has(target))))
      target += "Right";
    columns.set(
      target,
      preference ? reconcile(columnOf(left, name), aligned, preference, left.rowCount) : aligned,
    );
  }
  return new Table(columns, left.source);
}
