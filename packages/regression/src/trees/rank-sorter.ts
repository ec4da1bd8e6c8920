/**
 * Sorts ranks without comparing them: it marks each in a two-level bit set and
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

  /** Marks a rank, and says whether it is new. */
  add(rank: number): boolean {
    // Rank r is bit r % 32 of word r / 32, and word w is bit w % 32 of block w / 32. A shift takes its count modulo 32.
    const before = this.words[rank >> 5];
    const after = before | (1 << rank);
    this.words[rank >> 5] = after;
    this.summary[rank >> 10] |= 1 << (rank >> 5);
    return after !== before;
  }

  /** Writes the marked ranks, which are all below `bound`, to `ranks`. It unmarks them and returns their number. */
  readInOrder(ranks: Int32Array, bound: number): number {
    const { words, summary } = this;
    let filled = 0;
    for (let block = 0, lastBlock = bound >> 10; block <= lastBlock; block++) {
      for (let marks = summary[block]; marks !== 0; marks = withoutLowestBit(marks)) {
        // A block has 32 words and a word 32 ranks, so each shift by 5 goes one level down.
        const word = (block << 5) | lowestBit(marks);
        let bits = words[word];
        words[word] = 0;
        do {
          ranks[filled++] = (word << 5) | lowestBit(bits);
          bits = withoutLowestBit(bits);
        } while (bits !== 0);
      }
      summary[block] = 0;
    }
    return filled;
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
