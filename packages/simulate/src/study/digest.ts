import type { Column, Table } from "@adm/core";
import { hashText, scramble } from "@adm/core/authoring";

const BLOCK = 8192;

/** A function that mixes a column's cells from row `first` on into the hashes of their rows. */
function mixerOf(name: string, column: Column): (hashes: Int32Array, first: number) => void {
  const key = hashText(name, 1);
  if (column.kind === "text") {
    const labels = new Int32Array(column.labels.length + 1);
    column.labels.forEach((label, code) => (labels[code + 1] = hashText(label, key)));
    return (hashes, first) => {
      for (let i = 0; i < hashes.length; i++) hashes[i] += labels[column.codes[first + i] + 1];
    };
  }
  const numbers = new Float64Array(BLOCK);
  const words = new Int32Array(numbers.buffer);
  return (hashes, first) => {
    numbers.set(column.values.subarray(first, first + hashes.length));
    for (let i = 0; i < hashes.length; i++)
      if (!Number.isNaN(numbers[i]))
        hashes[i] += scramble(Math.imul(words[2 * i] ^ key, 0x9e3779b1) ^ words[2 * i + 1]);
  };
}

/**
 * 16 hexadecimal digits that change with any cell of the tables, but not with the order of their
 * rows or columns. It tells inputs apart; it is no signature against someone who forges them.
 */
export function digestOf(tables: readonly Table[]): string {
  let [high, low] = [0, 0];
  for (const table of tables) {
    const mixers = [...table.columns].map(([name, column]) => mixerOf(name, column));
    const block = new Int32Array(BLOCK);
    for (let first = 0; first < table.rowCount; first += BLOCK) {
      const hashes = block.subarray(0, Math.min(BLOCK, table.rowCount - first)).fill(0);
      for (const mix of mixers) mix(hashes, first);
      for (let i = 0; i < hashes.length; i++) {
        high = (high + scramble(hashes[i])) | 0;
        low = (low + scramble(~hashes[i])) | 0;
      }
    }
    [high, low] = [scramble(high), scramble(low)];
  }
  return [high, low].map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}
