// Who gets in turns on how many ask for each program, how high, and who they are. Real counts already
// hold one year's chance. Drawing lists independently would add that chance a second time, and so crowd
// the market. Instead each list leans toward whatever has fallen behind its real share so far.
import { clamp, sum } from "@adm/core/numeric";
import { chanceAt, resultAt, RESULTS, UNPLACED } from "./clearing";
import { CAPS, type Demand, groupOf, listingsOf, type People, traitsOf } from "./demand";

/** The strongest lean, in log odds. */
const STRONGEST = 6;
/** Only this many places at the top of a list are reordered. */
const REORDERED = 14;
/** About how many lists are drawn for a whole cohort. */
const CANDIDATES = 70_000;
/** The lean for each person by which a count is behind: of a program's listings, places or admitted, or of a trait's results. */
const GAINS = { listed: 0.15, place: 0.45, admitted: 0.45, trait: 0.35 };

/** Compares the items drawn so far with their shares of `wanted`. */
class Tally {
  private readonly shares: Float64Array;
  private readonly gains: Float64Array;
  private readonly drawn: Float64Array;
  private total = 0;

  constructor(wanted: Float64Array, scale: number, gain: number) {
    const all = sum(wanted);
    this.shares = wanted.map((count) => count / (all || 1));
    // Large counts need less of a lean to stay in proportion.
    this.gains = wanted.map((count) => (all > 0 ? gain / (1 + Math.sqrt(count * scale) / 10) : 0));
    this.drawn = new Float64Array(wanted.length);
  }

  /** What to add to an item's utility. */
  lean(item: number): number {
    const lean = this.gains[item] * (this.total * this.shares[item] - this.drawn[item]);
    return lean > STRONGEST ? STRONGEST : lean < -STRONGEST ? -STRONGEST : lean;
  }

  add(item: number, weight = 1): void {
    this.drawn[item] += weight;
    this.total += weight;
  }
}

/** Keeps the lists of one generated cohort in step with real demand. */
export class Balance {
  /** The programs' biases with their leans toward being listed. */
  readonly biases: Float64Array;
  /** How many lists to draw for a person, of which the leans pick one. */
  readonly candidates: number;
  private turns = 0;
  private readonly levels: readonly Int32Array[];
  private readonly listed: Tally;
  private readonly places: readonly Tally[];
  /** For each clearing: the admitted by program, and the results of each level of each trait. */
  private readonly admitted: readonly Tally[];
  private readonly traits: readonly (readonly (readonly Tally[])[])[];
  /** For each clearing, the sum of the leans of the current person's levels toward each result. */
  private readonly leans = new Float64Array(CAPS.length * RESULTS);
  private readonly results = new Float64Array(RESULTS);
  private who = 0;
  /** exp(priority) of the current person. */
  private weight = 1;

  /** `scale` is the number of people over that of the real ones. */
  constructor(
    private readonly demand: Demand,
    private readonly people: People,
    private readonly plainBiases: Float64Array,
    scale: number,
  ) {
    this.biases = plainBiases.slice();
    // A small cohort has little time to make up for chance, and can afford more.
    this.candidates = clamp(Math.round(CANDIDATES / people.priorities.length), 3, 30);
    this.levels = traitsOf(people).map(({ codes }) => codes);
    this.listed = new Tally(listingsOf(demand), scale, GAINS.listed);
    this.places = demand.places.map((counts) => new Tally(counts, scale, GAINS.place));
    this.admitted = demand.clearings.map(
      ({ admitted }) => new Tally(admitted, scale, GAINS.admitted),
    );
    const byLevel = (counts: Float64Array): Tally[] =>
      Array.from(
        { length: counts.length / RESULTS },
        (_, level) =>
          new Tally(counts.subarray(level * RESULTS, (level + 1) * RESULTS), scale, GAINS.trait),
      );
    this.traits = demand.clearings.map(({ traits }) => traits.map(byLevel));
  }

  /** Prepares for the list of person `i`. */
  turnTo(i: number): void {
    const { leans, levels } = this;
    this.who = i;
    // Among many programs, one person's list moves few of the leans.
    if (this.turns++ % Math.ceil(this.biases.length / 100) === 0)
      for (let j = 0; j < this.biases.length; j++)
        this.biases[j] = this.plainBiases[j] + this.listed.lean(j);
    this.weight = Math.exp(this.people.priorities[i]);
    leans.fill(0);
    for (let k = 0; k < CAPS.length; k++)
      for (let t = 0; t < levels.length; t++) {
        if (levels[t][i] < 0) continue;
        const tally = this.traits[k][t][levels[t][i]];
        for (let r = 0; r < RESULTS; r++) leans[k * RESULTS + r] += tally.lean(r);
      }
  }

  /** Reorders the top of a list that is sorted by `utility`: each place in turn goes to the best of the programs left, with that place's lean added. */
  reorder(list: Int32Array, utility: Float64Array): void {
    const { length } = list;
    for (let place = 0; place < Math.min(length - 1, REORDERED); place++) {
      const tally = this.places[groupOf(place, length)];
      let [best, most] = [place, -Infinity];
      for (let at = place; at < length; at++) {
        // Of the last two, whichever is not chosen comes last.
        const forgone =
          place === length - 2 ? this.places[groupOf(place + 1, length)].lean(list[at]) : 0;
        const value = utility[at] + tally.lean(list[at]) - forgone;
        if (value > most) [best, most] = [at, value];
      }
      const chosen = list[best];
      list.copyWithin(place + 1, place, best)[place] = chosen;
      utility.copyWithin(place + 1, place, best);
    }
  }

  /** The lean toward the current person's having this list. With `keep`, the list is counted too. */
  weigh(list: Int32Array, keep = false): number {
    const { results, levels } = this;
    let total = 0;
    for (let at = 0; at < list.length; at++) {
      const tally = this.places[groupOf(at, list.length)];
      total += tally.lean(list[at]);
      if (keep) tally.add(list[at]);
      if (keep) this.listed.add(list[at]);
    }
    for (let k = 0; k < CAPS.length; k++) {
      const { odds } = this.demand.clearings[k];
      results.fill(0)[UNPLACED] = 1;
      for (let at = 0; at < list.length && at < CAPS[k] && results[UNPLACED] > 1e-3; at++) {
        const chance = results[UNPLACED] * chanceAt(odds[list[at]], this.weight);
        results[resultAt(at)] += chance;
        results[UNPLACED] -= chance;
        total += chance * this.admitted[k].lean(list[at]);
        if (keep) this.admitted[k].add(list[at], chance);
      }
      for (let r = 0; r < RESULTS; r++) total += results[r] * this.leans[k * RESULTS + r];
      for (let t = 0; keep && t < levels.length; t++) {
        if (levels[t][this.who] < 0) continue;
        const tally = this.traits[k][t][levels[t][this.who]];
        for (let r = 0; r < RESULTS; r++) tally.add(r, results[r]);
      }
    }
    return total;
  }
}
