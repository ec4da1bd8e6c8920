import type { Table, TextColumn } from "@adm/core";
import { codesIn, labelColumn, labelsOf } from "@adm/core/authoring";
import leven from "leven";

/** One column of both tables under one coding: the left rows, then the right ones. */
export function stackLabels(left: Table, right: Table, name: string): TextColumn {
  const [first, second] = [labelsOf(left, name), labelsOf(right, name)];
  const labels = [...new Set([...first.labels, ...second.labels])];
  const codes = new Int32Array(left.rowCount + right.rowCount);
  codes.set(first.codes);
  codes.set(codesIn(second, labels), left.rowCount);
  return labelColumn(codes, labels);
}

/** Text without case, accents, punctuation or spaces. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

/** Whether two records both have the value, and it is within `edits` edits once folded. */
export function spelledAlike(
  { codes, labels }: TextColumn,
  edits: number,
): (a: number, b: number) => boolean {
  const folded: (string | undefined)[] = new Array<undefined>(labels.length);
  const read = (record: number): string => {
    const code = codes[record];
    folded[code] ??= fold(labels[code]);
    return folded[code];
  };
  return (a, b) =>
    codes[a] >= 0 && codes[b] >= 0 && leven(read(a), read(b), { maxDistance: edits + 1 }) <= edits;
}

/** In how many of the columns two records fail to agree; a blank agrees with nothing. */
export function differences(columns: readonly TextColumn[], a: number, b: number): number {
  let count = 0;
  for (const { codes } of columns) if (codes[a] < 0 || codes[a] !== codes[b]) count++;
  return count;
}

/** Whether some column has two different values, neither blank. */
export function contradict(columns: readonly TextColumn[], a: number, b: number): boolean {
  return columns.some(({ codes }) => codes[a] >= 0 && codes[b] >= 0 && codes[a] !== codes[b]);
}
