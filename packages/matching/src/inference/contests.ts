/** How far, in standard deviations of the first term, two scores may cross and still count as tied. */
export const TIED = 1e-4;

/** Those whom one pool admitted, in rows `from` up to `split`, and those it refused, from there up to `to`. */
export interface Contest {
  readonly from: number;
  readonly split: number;
  readonly to: number;
}

/**
 * The comparisons that one point scheme must explain. A row's score is `base + terms · w`, where
 * `base` is the term that sets the scale and `w` holds the weights of the other `size` terms.
 */
export class Contests {
  constructor(
    readonly list: readonly Contest[],
    readonly base: Float64Array,
    /** Row-major. */
    readonly terms: Float64Array,
    readonly size: number,
    /** Room for a score for each row. */
    readonly scores: Float64Array,
  ) {}

  /** The same rows, for some of the contests. */
  only(list: readonly Contest[]): Contests {
    return new Contests(list, this.base, this.terms, this.size, this.scores);
  }

  /** Scores a contest's rows, and returns those of the lowest admitted and the highest refused. */
  score({ from, split, to }: Contest, w: Float64Array): [lowest: number, highest: number] {
    const { base, terms, size, scores } = this;
    let lowest = from;
    let highest = split;
    for (let row = from; row < to; row++) {
      let score = base[row];
      for (let j = 0; j < size; j++) score += terms[row * size + j] * w[j];
      scores[row] = score;
      if (row < split) {
        if (score < scores[lowest]) lowest = row;
      } else if (score > scores[highest]) highest = row;
    }
    return [lowest, highest];
  }

  /** The least lead, over all contests, of the lowest admitted on the highest refused. */
  leastLead(w: Float64Array): number {
    return this.list.reduce((least, contest) => {
      const [lowest, highest] = this.score(contest, w);
      return Math.min(least, this.scores[lowest] - this.scores[highest]);
    }, Infinity);
  }

  /** The fewest rows of a contest without which some cutoff would part the admitted from the refused. */
  contradictions(contest: Contest, w: Float64Array): number {
    const [lowest, highest] = this.score(contest, w);
    if (this.scores[lowest] >= this.scores[highest] - TIED) return 0;
    const admitted = this.scores.slice(contest.from, contest.split).sort();
    const refused = this.scores.slice(contest.split, contest.to).sort();
    let fewest = admitted.length;
    for (let below = 0, beaten = 0; below < admitted.length; below++) {
      while (beaten < refused.length && refused[beaten] <= admitted[below] + TIED) beaten++;
      fewest = Math.min(fewest, below + refused.length - beaten);
    }
    return fewest;
  }
}
