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
      words[rank >> 5] |= 1 << rank;
      summary[rank >> 10] |= 1 << (rank >> 5);
    }
    let filled = 0;
    for (let block = 0; block <= lastBlock; block++) {
      for (let marks = summary[block]; marks !== 0; marks &= (marks - 1) | 0) {
        const word = (block << 5) | (31 - Math.clz32(marks & (-marks | 0)));
        let bits = words[word];
        words[word] = 0;
        do ranks[filled++] = (word << 5) | (31 - Math.clz32(bits & (-bits | 0)));
        while ((bits &= (bits - 1) | 0) !== 0);
      }
      summary[block] = 0;
    }
  }
}

function insertionSort(ranks: Int32Array, count: number): void {
  for (let i = 1; i < count; i++) {
    const rank = ranks[i];
    let j = i;
    for (; j > 0 && ranks[j - 1] > rank; j--) ranks[j] = ranks[j - 1];
    ranks[j] = rank;
  }
}
