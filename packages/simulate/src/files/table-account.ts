// What was read, for a person to check.
import type { FileLayout, Table } from "@adm/core";
import { cellAt, splitNumbered } from "@adm/core/authoring";
import type { TableRole } from "./settings";

/** One column of a file, as it was read. */
export interface ColumnAccount {
  /** The file's own name for it. */
  readonly header: string;
  /** The name by which the study and its rules know it. */
  readonly name: string;
  /** For a numbered header such as `1. valg`, the header without its number. */
  readonly stem?: string;
  /** How its cells were read. Ids are text. */
  readonly type: "number" | "text";
  /** How many of its cells are missing. */
  readonly blanks: number;
}

/** One table of a study, as it was read. */
export interface TableAccount extends FileLayout {
  /** Which table it is. */
  readonly role: TableRole;
  /** The file's name. */
  readonly file: string;
  /** The rows of data. */
  readonly rowCount: number;
  /** The columns, in the file's order. */
  readonly columns: readonly ColumnAccount[];
  /** The table with the file's own headers, for a preview. */
  readonly table: Table;
}

export function accountOf(
  role: TableRole,
  file: string,
  table: Table,
  names: ReadonlyMap<string, string>,
): TableAccount {
  const { rowCount } = table;
  const columns = [...table.columns].map(([header, column]): ColumnAccount => {
    let blanks = 0;
    for (let row = 0; row < rowCount; row++) if (cellAt(column, row) === null) blanks++;
    const stem = splitNumbered(header)?.stem;
    return {
      header,
      name: names.get(header) ?? header,
      ...(stem && { stem }),
      type: column.kind,
      blanks,
    };
  });
  return { role, file, ...(table.source.layout as FileLayout), rowCount, columns, table };
}
