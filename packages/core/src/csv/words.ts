// Text is searched, hashed and compared four bytes at a time. A "word" is four bytes as one integer, with
// the first byte lowest. A label's last word holds its last zero to three bytes, and zeros above them.

/** How many bytes past the end of some text may be read. */
export const SLACK = 4;

/** The word whose four bytes are all `byte`. */
export function fourOf(byte: number): number {
  return Math.imul(byte, 0x01010101);
}

/** Adds a word to a hash. Multiplying by 2^32 over the golden ratio mixes it into the upper bits. */
export function hashWord(hash: number, word: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
}

/** The first `count` bytes of a word, from 0 to 3. */
export function firstBytes(word: number, count: number): number {
  return word & ((1 << (8 * count)) - 1);
}

/**
 * Sets the top bit of the first byte that is below `limit`, and of none before it. Subtracting the limit
 * makes such a byte wrap around, and `~word` rules out those whose top bit was set already.
 */
export function bytesBelow(word: number, limit: number): number {
  return (word - fourOf(limit)) & ~word & 0x80808080;
}

/** The same for bytes that are no digits: `^` turns digits into 0 to 9, and 0x76 carries 10 to the top bit. */
export function nonDigits(word: number): number {
  const values = word ^ 0x30303030;
  return ((values + 0x76767676) | values) & 0x80808080;
}

/** How many bytes come before the first that is marked. `marks & -marks` keeps the lowest bit alone. */
export function bytesBefore(marks: number): number {
  return (31 - Math.clz32(marks & -marks)) >> 3;
}

/** The difference between the first bytes in which two words differ. */
export function compareWords(a: number, b: number): number {
  const shift = 8 * bytesBefore(a ^ b);
  return ((a >>> shift) & 0xff) - ((b >>> shift) & 0xff);
}

/** The number that the first `count` bytes of a word spell, from 1 to 4 digits. */
export function valueOfDigits(word: number, count: number): number {
  // The shift drops the other bytes and puts zeros in front. Neighbors then join in twos, and the twos in one.
  const digits = (word & 0x0f0f0f0f) << (32 - 8 * count);
  const pairs = (Math.imul(digits, 10) + (digits >> 8)) & 0x00ff00ff;
  return (pairs & 0xff) * 100 + (pairs >> 16);
}
