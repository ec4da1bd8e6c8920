import { compareWords, firstBytes, hashWord, SLACK } from "./words";

/** A copy of a typed array with another length. */
export function resized<Array extends Int32Array | Uint8Array | Float64Array>(
  array: Array,
  length: number,
): Array {
  const copy = new (array.constructor as new (length: number) => Array)(length);
  copy.set(length < array.length ? array.subarray(0, length) : array);
  return copy;
}

/** An entry of the pool is a label's code, its length in bytes and its hash, and then its words. */
const enum Field {
  Code,
  Length,
  Hash,
  Words,
}

/** The size of an entry. `length >> 2` counts its full words. */
function entrySize(length: number): number {
  return Field.Words + (length >> 2) + 1;
}

/**
 * Codes labels straight from their bytes, so that a string is made once for each distinct label. While
 * the labels come in order, as ids mostly do, each is new or the last one again, and no table is needed.
 */
export class ByteDictionary {
  size = 0;
  /** An open-addressed table of pairs: a hash, and where its entry is in the pool, or 0 for none. */
  private slots = new Int32Array(0);
  /** A hash's bits from this one up pick its pair. */
  private shift = 0;
  private pool = new Int32Array(256);
  private used = 1;
  private lastEntry = 0;
  private scratch = new DataView(new ArrayBuffer(64));

  /** The code of the label from `from` up to `to`, whose words give `hash`. */
  code(view: DataView, from: number, to: number, hash: number): number {
    const { slots, pool } = this;
    // The length is a power of two, so the mask wraps a slot around.
    const mask = slots.length - 1;
    let slot = 2 * (hash >>> this.shift);
    let entry = this.lastEntry;
    if (mask > 0) {
      while (slots[slot] !== hash && slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      entry = slots[slot + 1];
    }
    if (pool[entry + Field.Hash] === hash && pool[entry + Field.Length] === to - from) {
      // With the hash and the full words alike, the last word is too, as `hashWord` is one to one in it.
      let own = entry + Field.Words;
      let at = from;
      while (at + 4 <= to && view.getInt32(at, true) === pool[own]) {
        at += 4;
        own++;
      }
      if (at + 4 > to && entry > 0) return pool[entry + Field.Code];
    }
    return mask > 0
      ? this.search(view, from, to, hash, slot)
      : this.codeInOrder(view, from, to, hash);
  }

  /** The same for a label that is new, or shares its hash with another. The search starts at `slot`. */
  private search(view: DataView, from: number, to: number, hash: number, slot: number): number {
    const { slots, pool } = this;
    for (; ; slot = (slot + 2) & (slots.length - 1)) {
      const entry = slots[slot + 1];
      if (entry === 0) return this.insert(view, from, to, hash, slot);
      if (slots[slot] === hash && this.compare(view, from, to, entry) === 0)
        return pool[entry + Field.Code];
    }
  }

  /** The code of any label. */
  codeOf(bytes: Uint8Array): number {
    const { length } = bytes;
    if (length + SLACK > this.scratch.byteLength)
      this.scratch = new DataView(new ArrayBuffer(2 * length));
    const view = this.scratch;
    for (let i = 0; i < length; i++) view.setUint8(i, bytes[i]);
    let hash = 0;
    let at = 0;
    for (; at + 4 <= length; at += 4) hash = hashWord(hash, view.getInt32(at, true));
    return this.code(
      view,
      0,
      length,
      hashWord(hash, firstBytes(view.getInt32(at, true), length - at)),
    );
  }

  /** Negative, 0 or positive as a label comes before, is or follows an entry's: by length, then by bytes. */
  private compare(view: DataView, from: number, to: number, entry: number): number {
    const { pool } = this;
    if (to - from !== pool[entry + Field.Length]) return to - from - pool[entry + Field.Length];
    for (let own = entry + Field.Words; ; own++, from += 4) {
      const isLast = from + 4 > to;
      const word = isLast
        ? firstBytes(view.getInt32(from, true), to - from)
        : view.getInt32(from, true);
      if (word !== pool[own]) return compareWords(word, pool[own]);
      if (isLast) return 0;
    }
  }

  private codeInOrder(view: DataView, from: number, to: number, hash: number): number {
    const order = this.size === 0 ? 1 : this.compare(view, from, to, this.lastEntry);
    if (order > 0) return this.append(view, from, to, hash);
    this.buildTable();
    return this.code(view, from, to, hash);
  }

  private append(view: DataView, from: number, to: number, hash: number): number {
    const entry = this.used;
    this.lastEntry = entry;
    this.used += entrySize(to - from);
    if (this.used > this.pool.length) this.pool = resized(this.pool, 2 * this.used);
    const { pool, used } = this;
    pool[entry + Field.Code] = this.size;
    pool[entry + Field.Length] = to - from;
    pool[entry + Field.Hash] = hash;
    for (let own = entry + Field.Words, at = from; own < used; own++, at += 4)
      pool[own] = view.getInt32(at, true);
    pool[used - 1] = firstBytes(pool[used - 1], (to - from) % 4);
    return this.size++;
  }

  private insert(view: DataView, from: number, to: number, hash: number, slot: number): number {
    const code = this.append(view, from, to, hash);
    this.slots[slot] = hash;
    this.slots[slot + 1] = this.lastEntry;
    if (4 * this.size > this.slots.length) this.buildTable();
    return code;
  }

  /** Makes a table with about four pairs for each label. */
  private buildTable(): void {
    const { pool, used } = this;
    const bits = Math.max(6, Math.round(Math.log2(4 * this.size)));
    const slots = new Int32Array(2 * 2 ** bits);
    this.shift = 32 - bits;
    for (let entry = 1; entry < used; entry += entrySize(pool[entry + Field.Length])) {
      let slot = 2 * (pool[entry + Field.Hash] >>> this.shift);
      // The length is a power of 2, so the mask wraps around to the first slot.
      while (slots[slot + 1] !== 0) slot = (slot + 2) & (slots.length - 1);
      slots[slot] = pool[entry + Field.Hash];
      slots[slot + 1] = entry;
    }
    this.slots = slots;
  }

  /** Writes the labels one after another, and returns where each starts and the last ends. */
  private writeTo(view: DataView): Int32Array {
    const { pool, size } = this;
    const starts = new Int32Array(size + 1);
    for (let code = 0, entry = 1; code < size; code++) {
      const end = entry + entrySize(pool[entry + Field.Length]);
      for (let own = entry + Field.Words, at = starts[code]; own < end; own++, at += 4)
        view.setInt32(at, pool[own], true);
      starts[code + 1] = starts[code] + pool[entry + Field.Length];
      entry = end;
    }
    return starts;
  }

  /** The labels by code, and all of them in one string. Bytes that are not UTF-8 become U+FFFD. */
  decode(): { labels: string[]; all: string } {
    const bytes = new Uint8Array(4 * this.used);
    const starts = this.writeTo(new DataView(bytes.buffer));
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    const all = decoder.decode(bytes.subarray(0, starts[this.size]));
    const cut =
      all.length === starts[this.size]
        ? (from: number, to: number): string => all.slice(from, to)
        : (from: number, to: number): string => decoder.decode(bytes.subarray(from, to));
    return { labels: pieces(starts, cut), all };
  }
}

function pieces(starts: Int32Array, cut: (from: number, to: number) => string): string[] {
  const labels = new Array<string>(starts.length - 1);
  for (let code = 0; code < labels.length; code++)
    labels[code] = cut(starts[code], starts[code + 1]);
  return labels;
}
