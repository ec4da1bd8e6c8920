import type { Column, Table } from "@adm/core";
import { hashText, scramble } from "@adm/core/authoring";

/** Rows are hashed in blocks that stay in the processor's cache. */
const BLOCK = 4096;

function mixText(hashes: Int32Array, codes: Int32Array, labels: Int32Array): void {
  for (let i = 0; i < hashes.length; i++) hashes[i] += labels[codes[i] + 1];
}

/** `words` holds the bits of `numbers`. */
function mixNumbers(
  hashes: Int32Array,
  numbers: Float64Array,
  words: Int32Array,
  key: number,
): void {
  for (let i = 0; i < hashes.length; i++) {
    if (Number.isNaN(numbers[i])) continue;
    // Folds the two halves of the double into one word, and spreads its high bits over the low ones.
    const bits = Math.imul(words[2 * i] ^ key, 0x9e3779b1) ^ words[2 * i + 1];
    hashes[i] += Math.imul(bits ^ (bits >>> 16), key | 1);
  }
}

/** A function that mixes a column's cells from row `first` on into the hashes of their rows. */
function mixerOf(name: string, column: Column): (hashes: Int32Array, first: number) => void {
  const key = hashText(name, 1);
  if (column.kind === "text") {
    const labels = new Int32Array(column.labels.length + 1);
    for (let code = 1; code < labels.length; code++)
      labels[code] = hashText(column.labels[code - 1], key);
    return (hashes, first) => mixText(hashes, column.codes.subarray(first), labels);
  }
  const numbers = new Float64Array(BLOCK);
  return (hashes, first) => {
    numbers.set(column.values.subarray(first, first + hashes.length));
    mixNumbers(hashes, numbers, new Int32Array(numbers.buffer), key);
  };
}

function addRows(sums: Int32Array, hashes: Int32Array): void {
  let [high, low] = [0, 0];
  for (let i = 0; i < hashes.length; i++) {
    const bits = scramble(hashes[i]);
    // Two sums of different mixes, wrapped to 32 bits, which no order of the rows changes.
    high = (high + bits) | 0;
    low = (low + Math.imul(bits, bits >>> 9)) | 0;
  }
  sums[0] += high;
  sums[1] += low;
}

/**
 * 16 hexadecimal digits that change with any cell of the tables, but not with the order of their
 * rows or columns. It is no one-way function, so it is hashed again before it is published.
 */
export function digestOf(tables: readonly Table[]): string {
  let sums = new Int32Array(2);
  const block = new Int32Array(BLOCK);
  for (const table of tables) {
    const mixers = [...table.columns].map(([name, column]) => mixerOf(name, column));
    for (let first = 0; first < table.rowCount; first += BLOCK) {
      const hashes = block.subarray(0, Math.min(BLOCK, table.rowCount - first)).fill(0);
      for (const mix of mixers) mix(hashes, first);
      addRows(sums, hashes);
    }
    sums = sums.map(scramble);
  }
  return Array.from(sums, (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}
