/** The hash of no bytes, and the step that adds one (Fowler, Noll and Vo's FNV-1a). */
export const EMPTY_HASH = -2_128_831_035;
export function hashByte(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 16_777_619);
}

/** A copy of a typed array with another length. */
export function resized<Array extends Int32Array | Uint8Array | Float64Array>(
  array: Array,
  length: number,
): Array {
  const copy = new (array.constructor as new (length: number) => Array)(length);
  copy.set(length < array.length ? array.subarray(0, length) : array);
  return copy;
}

/** Codes labels straight from their bytes, so that a string is made once for each distinct label. */
export class ByteDictionary {
  size = 0;
  /** An open-addressed table of pairs: a hash, and its code plus one. */
  private slots = new Int32Array(2 * 64);
  /** Label `c` is `pool[starts[c]]` up to `pool[starts[c + 1]]`. */
  private starts = new Int32Array(64);
  private pool = new Uint8Array(256);

  code(bytes: Uint8Array, from: number, to: number, hash: number): number {
    const { slots, starts, pool } = this;
    // The length is a power of two, so the mask keeps a slot even and in range. The shift lets the
    // hash's upper bits choose it too.
    const mask = slots.length - 2;
    for (let slot = (hash ^ (hash >>> 15)) & mask; ; slot = (slot + 2) & mask) {
      const code = slots[slot + 1] - 1;
      if (code < 0) return this.add(bytes, from, to, hash, slot);
      if (slots[slot] !== hash || starts[code + 1] - starts[code] !== to - from) continue;
      let at = from;
      for (let own = starts[code]; at < to && pool[own] === bytes[at]; own++) at++;
      if (at === to) return code;
    }
  }

  /** The code of a label whose hash is not at hand. */
  codeOf(bytes: Uint8Array): number {
    return this.code(bytes, 0, bytes.length, bytes.reduce(hashByte, EMPTY_HASH));
  }

  private add(bytes: Uint8Array, from: number, to: number, hash: number, slot: number): number {
    const code = this.size++;
    let end = this.starts[code];
    if (code + 2 > this.starts.length) this.starts = resized(this.starts, 2 * this.starts.length);
    if (end + to - from > this.pool.length) this.pool = resized(this.pool, 2 * (end + to - from));
    for (let at = from; at < to; at++) this.pool[end++] = bytes[at];
    this.starts[code + 1] = end;
    this.slots[slot] = hash;
    this.slots[slot + 1] = code + 1;
    if (4 * this.size > this.slots.length) this.spread();
    return code;
  }

  private spread(): void {
    const old = this.slots;
    const slots = new Int32Array(2 * old.length);
    this.slots = slots;
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] ^ (old[from] >>> 15)) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }

  /** The labels by code. Bytes that are not UTF-8 become U+FFFD. */
  labels(): string[] {
    const { starts, pool, size } = this;
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    const all = decoder.decode(pool.subarray(0, starts[size]));
    const oneBytePerLetter = all.length === starts[size];
    const labels: string[] = [];
    for (let code = 0; code < size; code++) {
      labels.push(
        oneBytePerLetter
          ? all.slice(starts[code], starts[code + 1])
          : decoder.decode(pool.subarray(starts[code], starts[code + 1])),
      );
    }
    return labels;
  }
}
