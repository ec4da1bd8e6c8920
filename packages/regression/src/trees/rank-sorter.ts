/**
 * Sorts a list of distinct ranks without comparing them: it marks each in a two-level bit set and
 * reads the marks back in order. A node's rows are thus ordered in time linear in their number.
 */
export class RankSorter {
  private readonly words: Int32Array;
  /** A bit for each word that is not zero. */
  private readonly summary: Int32Array;

  constructor(mostRanks: number) {
    this.words = new Int32Array((mostRanks >> 5) + 1);
    this.summary = new Int32Array((mostRanks >> 10) + 1);
  }

  /** Sorts the first `count` of `ranks`, which are all below `bound`. */
  sort(ranks: Int32Array, count: number, bound: number): void {
    const lastBlock = bound >> 10;
    if (count * count <= 64 + 2 * lastBlock) return insertionSort(ranks, count);
    const { words, summary } = this;
    for (let i = 0; i < count; i++) {
      const rank = ranks[i];
      // Rank r is bit r % 32 of word r / 32, and word w is bit w % 32 of block w / 32. A shift takes its count modulo 32.
      words[rank >> 5] |= 1 << rank;
      summary[rank >> 10] |= 1 << (rank >> 5);
    }
    let filled = 0;
    for (let block = 0; block <= lastBlock; block++) {
      for (let marks = summary[block]; marks !== 0; marks = withoutLowestBit(marks)) {
        const word = (block << 5) | lowestBit(marks);
        for (let bits = words[word]; bits !== 0; bits = withoutLowestBit(bits))
          ranks[filled++] = (word << 5) | lowestBit(bits);
        words[word] = 0;
      }
      summary[block] = 0;
    }
  }
}

/** The position of the lowest set bit, which is the only one that a number shares with its negative. */
function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & (-bits | 0));
}

/** Subtracting 1 flips the lowest set bit and all below it. */
function withoutLowestBit(bits: number): number {
  return bits & ((bits - 1) | 0);
}

function insertionSort(ranks: Int32Array, count: number): void {
  for (let i = 1; i < count; i++) {
    const rank = ranks[i];
    let j = i;
    for (; j > 0 && ranks[j - 1] > rank; j--) ranks[j] = ranks[j - 1];
    ranks[j] = rank;
  }
}
