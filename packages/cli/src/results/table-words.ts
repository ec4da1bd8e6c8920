import { plural, quote } from "@adm/core/authoring";
import type { TableAccount, UnusedFile } from "@adm/simulate";

/** A file, or one sheet of it. */
export function placeOf({ file, sheet }: Omit<UnusedFile, "reason">): string {
  return sheet === undefined ? file : `${file}, sheet ${quote(sheet)}`;
}

/** How a table was read: its size and layout, and then each row that was passed over. */
export function layoutLines(account: TableAccount): string[] {
  const { rowCount, headerRow, separator, decimal, encoding, passedOver } = account;
  const facts = [
    plural(rowCount, "row"),
    headerRow !== undefined && `header in row ${headerRow}`,
    separator !== undefined && `separator ${quote(separator)}`,
    decimal !== undefined && `decimal mark ${quote(decimal)}`,
    encoding,
  ];
  return [
    facts.filter(Boolean).join(", "),
    ...passedOver.map(
      ({ row, kind, text }) => `Row ${row} was passed over as a ${kind}: ${quote(text)}`,
    ),
  ];
}

export function unusedLine(unused: UnusedFile): string {
  return `Not read: ${placeOf(unused)}. ${unused.reason}`;
}
