import { type Column, type Market, Table } from "@adm/core";
import { codesIn, labelsOf, matchColumn, takeColumn } from "@adm/core/authoring";

/** A table with each program's `name` after its `program`, where the programs have names. */
export function withProgramNames(table: Table, { tables, programIds }: Market): Table {
  const programs = tables?.programs && new Table(tables.programs.columns);
  const header = programs && matchColumn(programs, "name");
  if (!programs || header === undefined) return table;
  const rows = codesIn(labelsOf(table, "program"), programIds);
  const names: [string, Column] = ["name", takeColumn(labelsOf(programs, header), rows)];
  return new Table(
    [...table.columns].flatMap((entry) => (entry[0] === "program" ? [entry, names] : [entry])),
  );
}
