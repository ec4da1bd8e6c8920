// Types of applicant, as the latent classes of their lists: a person is of type k with chance πₖ, and
// then picks program j with chance θₖⱼ. Each person's shares rₖ in the types are updated in turn from
// counts that leave that person out (Asuncion, Welling, Smyth and Teh, "On Smoothing and Inference for
// Topic Models"). The search starts from many types, removes the one that is least missed, and keeps
// the fewest that predict held-out lists as well as any.
import type { LongCallOptions, Random } from "@adm/core";
import { pacer } from "@adm/core/authoring";
import { mean, standardDeviation, sum, tally } from "@adm/core/numeric";
import { drawWeighted } from "../layout/generator";
import { lengthsOf, type Lists } from "../lists/lists";

/** Only the top of a list is read: far down, people have used up the programs of their type. */
const TOP = 8;
const MOST_PEOPLE = 10_000;
const HELD_OUT = 0.2;
/** There is at most one type for this many people. */
const PEOPLE_PER_TYPE = 30;
const FIRST_SWEEPS = 25;
const SWEEPS = 2;
/** Each θₖ is drawn toward overall demand as by this many choices for each program. */
const PRIOR = 0.1;

/** The counts of a latent class model. Those by person and by program hold `room` numbers each, of which `count` are used. */
class LatentClasses {
  private readonly shares: Float64Array;
  private readonly choices: Float64Array;
  private readonly totals: Float64Array;
  private readonly sizes: Float64Array;
  private readonly scales: Float64Array;
  private readonly priorTotal: number;
  /** The last person's posterior shares. */
  readonly posterior: Float64Array;
  count: number;

  /** `prior` has each program's choices that every type starts with, and `people` is the number to be counted. */
  constructor(
    private readonly lists: Lists,
    private readonly prior: Float64Array,
    private readonly room: number,
    people: number,
  ) {
    this.count = room;
    this.shares = new Float64Array(people * room);
    this.choices = new Float64Array(prior.length * room);
    [this.totals, this.sizes, this.scales, this.posterior] = [0, 1, 2, 3].map(
      () => new Float64Array(room),
    );
    this.priorTotal = sum(this.prior);
  }

  /** Sets `posterior` for person `i`, who must not be in the counts, and returns the log chance of their list. */
  weigh(i: number): number {
    const { posterior, scales, choices, count, room } = this;
    const { start, program } = this.lists;
    const end = Math.min(start[i + 1], start[i] + TOP);
    let people = 0;
    for (let k = 0; k < count; k++) {
      posterior[k] = this.sizes[k] + 0.1;
      people += posterior[k];
      scales[k] = 1 / (this.totals[k] + this.priorTotal);
    }
    for (let c = start[i]; c < end; c++) {
      const from = program[c] * room;
      const prior = this.prior[program[c]];
      for (let k = 0; k < count; k++) posterior[k] *= (choices[from + k] + prior) * scales[k];
    }
    let likelihood = 0;
    for (let k = 0; k < count; k++) likelihood += posterior[k];
    for (let k = 0; k < count; k++) posterior[k] /= likelihood;
    return Math.log(likelihood / people);
  }

  /** Adds person `i`, whose shares are in `slot`, to the counts; with `sign` −1, takes them out. */
  private tally(i: number, slot: number, sign: number): void {
    const { start, program } = this.lists;
    const end = Math.min(start[i + 1], start[i] + TOP);
    for (let k = 0; k < this.count; k++) {
      const share = sign * this.shares[slot * this.room + k];
      if (share === 0) continue;
      this.sizes[k] += share;
      this.totals[k] += share * (end - start[i]);
      for (let c = start[i]; c < end; c++) this.choices[program[c] * this.room + k] += share;
    }
  }

  /** Puts each of the people in a random type. */
  scatter(people: Int32Array, random: Random): void {
    people.forEach((i, slot) => {
      this.shares[slot * this.room + random.integer(this.count)] = 1;
      this.tally(i, slot, 1);
    });
  }

  /** Updates each of the people, and returns how much log-likelihood each type's removal would lose. */
  sweep(people: Int32Array): Float64Array {
    const { posterior, shares, count, room } = this;
    const losses = new Float64Array(count);
    for (let slot = 0; slot < people.length; slot++) {
      this.tally(people[slot], slot, -1);
      this.weigh(people[slot]);
      for (let k = 0; k < count; k++) {
        const share = posterior[k] < 0.002 ? 0 : posterior[k];
        shares[slot * room + k] = share;
        if (share > 0) losses[k] -= Math.log(1.0001 - share);
      }
      this.tally(people[slot], slot, 1);
    }
    // The other types share out the weight of the one removed.
    return losses.map(
      (loss, k) => loss + people.length * Math.log(1.0001 - this.sizes[k] / people.length),
    );
  }

  /** Removes type `k`, whose place the last one takes. */
  remove(k: number): void {
    const last = --this.count;
    for (const array of [this.shares, this.choices, this.totals, this.sizes])
      for (let at = 0; at < array.length; at += this.room) array[at + k] = array[at + last];
  }

  /** The model as it stands, without its people. */
  copy(): LatentClasses {
    const copy = new LatentClasses(this.lists, this.prior, this.room, 0);
    for (const name of ["choices", "totals", "sizes"] as const) copy[name].set(this[name]);
    copy.count = this.count;
    return copy;
  }
}

/** How {@link findTypes} searches. */
export interface TypeSearch extends LongCallOptions {
  /** The numbers of types to choose from. */
  readonly counts: readonly number[];
  /** The fewest people of a type. */
  readonly leastSize: number;
  readonly random: Random;
}

/** Each person's type, drawn from their posterior and numbered from the commonest, and the number of types. */
export async function findTypes(
  lists: Lists,
  programs: number,
  search: TypeSearch,
): Promise<{ type: Int32Array; count: number }> {
  const { counts, leastSize, random } = search;
  const lengths = lengthsOf(lists);
  const people = random
    .permutation(lengths.length)
    .filter((i) => lengths[i] > 0)
    .subarray(0, MOST_PEOPLE);
  const held = people.subarray(0, Math.ceil(HELD_OUT * people.length));
  const training = people.subarray(held.length);
  const most = Math.min(Math.max(...counts), Math.ceil(people.length / PEOPLE_PER_TYPE));
  const fewest = Math.min(...counts, most);
  const step = pacer(search, "types of applicant", most - fewest + 1);

  const typical = lists.program.length / programs;
  const prior = tally(lists.program, programs).map(
    (count) => (PRIOR * (count + 0.5)) / (typical + 0.5),
  );
  // Spare types at the start keep two real ones from being caught in one.
  const model = new LatentClasses(lists, prior, most > 1 ? most + 4 : 1, training.length);
  model.scatter(training, random);
  const tried: { model: LatentClasses; fits: Float64Array }[] = [];
  for (let sweeps = FIRST_SWEEPS; ; sweeps = SWEEPS) {
    let losses: Float64Array = new Float64Array(1);
    for (let sweep = 0; sweep < sweeps; sweep++) {
      losses = model.sweep(training);
      await step(Math.max(0, most - model.count));
    }
    if (model.count === fewest || (model.count <= most && counts.includes(model.count)))
      tried.push({ model: model.copy(), fits: Float64Array.from(held, (i) => model.weigh(i)) });
    if (model.count === fewest) break;
    model.remove(losses.indexOf(Math.min(...losses)));
  }
  const best = tried.reduce((a, b) => (mean(b.fits) > mean(a.fits) ? b : a));
  const isAsGood = ({ fits }: typeof best): boolean => {
    const gaps = best.fits.map((fit, k) => fit - fits[k]);
    return mean(gaps) <= (2 * standardDeviation(gaps)) / Math.sqrt(gaps.length) + 0.01;
  };
  const type = drawTypes(
    (tried.findLast(isAsGood) ?? best).model,
    lengths.length,
    leastSize,
    random,
  );
  await step(most - fewest + 1);
  return type;
}

/** Draws everyone's type, after removing any that too few would have. */
function drawTypes(
  model: LatentClasses,
  people: number,
  leastSize: number,
  random: Random,
): { type: Int32Array; count: number } {
  for (;;) {
    const type = new Int32Array(people).map((_, i) => {
      model.weigh(i);
      return drawWeighted(model.posterior, 0, model.count, 1, random);
    });
    const sizes = tally(type, model.count);
    const order = [...sizes.keys()].sort((a, b) => sizes[b] - sizes[a]);
    if (model.count === 1 || sizes[order[model.count - 1]] >= leastSize)
      return { type: type.map((k) => order.indexOf(k)), count: model.count };
    model.remove(order[model.count - 1]);
  }
}
