// A person's utility for an item is b + (v + Σ x·A) · Q: the item's bias, and the product of the
// person's vector (their own v, plus a vector A for each feature x) with the item's Q. An item's Q and
// b are in turn what its features predict, plus a part of its own.
//
// A list says little about v, so v is not fitted but drawn from its posterior under a standard normal
// prior, by Langevin steps. The shared parameters then fit people in general and not each one's noise,
// and the draws spread as tastes do, which a generated population needs.
import type { LongCallOptions, Random } from "@adm/core";
import { pacer } from "@adm/core/authoring";
import { addScaled, sum, tally } from "@adm/core/numeric";
import { addVectors, type Term } from "../factorization/features";
import { lengthsOf, type Lists } from "../lists/lists";
import { Comparisons } from "./pairs";

const ITEM_RATE = 0.25;
const FEATURE_RATE = 0.15;
const PERSON_RATE = 0.6;
/** The precisions of the priors on an item's own vector and bias, and on a feature's vector. */
const ITEM_PENALTY = 8;
const BIAS_PENALTY = 0.5;
const FEATURE_PENALTY = 10;
const START_SPREAD = 0.2;
const PERSONS_PER_PAUSE = 2048;
/** Early epochs visit this many persons, who are enough to find the shape of the vectors. */
const WARM_UP_PERSONS = 30_000;
const FULL_EPOCHS = 6;
const STEPS = 2;

/** The shared parameters of a ranking machine. Vectors lie one after another. */
export interface Ranker {
  readonly factors: number;
  /** For each term of the persons, a vector for each level. */
  readonly features: readonly Float64Array[];
  readonly vectors: Float64Array;
  readonly biases: Float64Array;
}

/** What a ranking machine learns from, and how. */
export interface RankerTraining extends LongCallOptions {
  readonly lists: Lists;
  readonly items: number;
  readonly personTerms: readonly Term[];
  readonly itemTerms: readonly Term[];
  /** The weight of the choice at each rank, from 1. */
  readonly confidence: (rank: number) => number;
  readonly factors: number;
  readonly epochs: number;
  readonly random: Random;
}

/** A trained machine with each person's own vector: its posterior mean, and one draw. */
export interface TrainedRanker {
  readonly ranker: Ranker;
  readonly means: Float64Array;
  readonly draws: Float64Array;
  /** The vectors and biases that the items' features alone predict. */
  readonly expected: Pick<Ranker, "vectors" | "biases">;
}

/** Each person's vector from features alone. */
export function featureVectors(
  { factors, features }: Ranker,
  terms: readonly Term[],
  count: number,
): Float64Array {
  const out = new Float64Array(count * factors);
  terms.forEach((term, t) => addVectors(term, features[t], factors, out));
  return out;
}

/** What a ridge regression on the terms predicts of `size` numbers for each item, by backfitting. */
function explain(
  terms: readonly Term[],
  targets: Float64Array,
  size: number,
  trust: Float64Array,
): Float64Array {
  const fitted = new Float64Array(targets.length);
  const constant: Term = { width: 1, values: trust.map(() => 1) };
  const all = [constant, ...terms];
  const slopes = all.map(({ width }) => new Float64Array(width * size));
  for (let sweep = 0; sweep < 3; sweep++) {
    all.forEach((term, t) => {
      const pull = slopes[t].map((slope) => -2 * slope);
      const curvature = new Float64Array(term.width).fill(2);
      for (let j = 0; j < trust.length; j++) {
        const [level, x] = term.codes ? [term.codes[j], 1] : [0, term.values[j]];
        if (level < 0) continue;
        curvature[level] += trust[j] * x * x;
        for (let f = 0; f < size; f++)
          pull[level * size + f] += trust[j] * x * (targets[j * size + f] - fitted[j * size + f]);
      }
      const steps = pull.map((each, at) => each / curvature[Math.floor(at / size)]);
      addScaled(slopes[t], steps, 1);
      addVectors(term, steps, size, fitted);
    });
  }
  return fitted;
}

/** Stochastic gradient ascent, with Adagrad's step for each shared vector. */
class Trainer {
  readonly ranker: Ranker;
  readonly draws: Float64Array;
  expected: TrainedRanker["expected"];
  private readonly comparisons: Comparisons;
  private readonly listings: Float64Array;
  /** The sums of squared gradients, and the share of a prior that one visit bears. */
  private readonly itemSquares: Float64Array;
  private readonly biasSquares: Float64Array;
  private readonly featureSquares: Float64Array[];
  private readonly featureShares: Float64Array[];
  private itemShares: Float64Array;
  private visits: Float64Array;
  private readonly person: Float64Array;
  private readonly gradient: Float64Array;
  pace = 1;

  constructor(private readonly training: RankerTraining) {
    const { lists, items, personTerms, itemTerms, factors, random } = training;
    const persons = lists.start.length - 1;
    const lengths = lengthsOf(lists);
    const weights = new Float64Array(
      lengths.reduce((most, length) => Math.max(most, length), 0),
    ).map((_, r) => training.confidence(r + 1));
    const upTo = [0];
    for (const weight of weights) upTo.push(upTo[upTo.length - 1] + weight / weights[0]);
    const average =
      lengths.reduce((total, length) => total + upTo[length], 0) / lists.program.length;
    this.listings = tally(lists.program, items);
    this.comparisons = new Comparisons(
      lists,
      this.listings,
      weights.map((weight) => weight / weights[0] / average),
      random,
    );
    const noise = (length: number, spread: number): Float64Array =>
      new Float64Array(length).map(() => spread * random.normal());
    const vectors = noise(items * factors, START_SPREAD / 2);
    for (const term of itemTerms)
      addVectors(
        term,
        noise(term.width * factors, START_SPREAD / Math.sqrt(itemTerms.length)),
        factors,
        vectors,
      );
    const typical = sum(this.listings) / items;
    const biases = this.listings.map((count) => Math.log((count + 0.5) / (typical + 0.5)));
    this.ranker = {
      factors,
      features: personTerms.map(({ width }) => new Float64Array(width * factors)),
      vectors,
      biases,
    };
    this.expected = { vectors: vectors.slice(), biases: biases.slice() };
    this.draws = new Float64Array(persons * factors);
    [this.itemSquares, this.biasSquares] = [biases.map(() => 1), biases.map(() => 1)];
    [this.itemShares, this.visits] = [biases.map(() => 0), biases.map(() => 0)];
    this.featureSquares = personTerms.map(({ width }) => new Float64Array(width).fill(1));
    this.featureShares = personTerms.map(({ width, codes }) =>
      codes
        ? tally(codes, width).map((count) => 1 / Math.max(count, 1))
        : Float64Array.of(1 / persons),
    );
    [this.person, this.gradient] = [new Float64Array(factors), new Float64Array(factors)];
  }

  /** Moves person `i`'s own vector `steps` times, and then the shared parameters once. */
  visit(i: number, steps: number): void {
    const { comparisons, person, gradient, draws, ranker } = this;
    const { personTerms, factors, random } = this.training;
    if (!comparisons.gather(i)) {
      for (let f = 0; f < factors; f++) draws[i * factors + f] = random.normal();
      return;
    }
    for (let f = 0; f < factors; f++) person[f] = draws[i * factors + f];
    for (let t = 0; t < personTerms.length; t++) {
      const { codes, values } = personTerms[t];
      const from = codes ? codes[i] * factors : 0;
      const x = values ? values[i] : 1;
      const own = ranker.features[t];
      if (from >= 0) for (let f = 0; f < factors; f++) person[f] += x * own[from + f];
    }
    for (let step = 1; ; step++) {
      comparisons.weigh(person, ranker.vectors, ranker.biases, gradient);
      if (step === steps) this.updateShared(i);
      const rate = PERSON_RATE / (1 + comparisons.curvature);
      // A signed random word over 2³¹ is uniform noise, scaled to keep a standard normal as it is.
      const noise = Math.sqrt(3 * rate * (2 - rate)) / 2_147_483_648;
      for (let f = 0; f < factors; f++) {
        const move = rate * (gradient[f] - draws[i * factors + f]) + noise * random.bits();
        draws[i * factors + f] += move;
        person[f] += move;
      }
      if (step === steps) return;
    }
  }

  private updateShared(i: number): void {
    const { person, gradient, itemSquares, biasSquares, itemShares, expected, pace } = this;
    const { items, slopes, count } = this.comparisons;
    const { vectors, biases, features, factors } = this.ranker;
    let personSquare = 0;
    let gradientSquare = 0;
    for (let f = 0; f < factors; f++) {
      personSquare += (person[f] * person[f]) / factors;
      gradientSquare += (gradient[f] * gradient[f]) / factors;
    }
    for (let c = 0; c < count; c++) {
      const j = items[c];
      const slope = slopes[c];
      this.visits[j]++;
      itemSquares[j] += slope * slope * personSquare;
      biasSquares[j] += slope * slope;
      const rate = (pace * ITEM_RATE) / Math.sqrt(itemSquares[j]);
      const shrink = Math.min(rate * ITEM_PENALTY * itemShares[j], 1);
      for (let f = 0, at = j * factors; f < factors; f++, at++)
        vectors[at] += rate * slope * person[f] - shrink * (vectors[at] - expected.vectors[at]);
      const pull = slope - BIAS_PENALTY * itemShares[j] * (biases[j] - expected.biases[j]);
      biases[j] += (pace * ITEM_RATE * pull) / Math.sqrt(biasSquares[j]);
    }
    for (let t = 0; t < features.length; t++) {
      const { codes, values } = this.training.personTerms[t];
      const level = codes ? codes[i] : 0;
      if (level < 0) continue;
      const x = values ? values[i] : 1;
      const own = features[t];
      this.featureSquares[t][level] += x * x * gradientSquare;
      const rate = (pace * FEATURE_RATE) / Math.sqrt(this.featureSquares[t][level]);
      const shrink = Math.min(rate * FEATURE_PENALTY * this.featureShares[t][level], 1);
      for (let f = 0, at = level * factors; f < factors; f++, at++)
        own[at] += rate * x * gradient[f] - shrink * own[at];
    }
  }

  /** Ends an epoch that visited this share of the persons: refits what the items' features predict. */
  settle(share: number): void {
    const { itemTerms, factors } = this.training;
    const trust = this.listings.map((count) => (count + 0.1) / (count + 10));
    this.expected = {
      vectors: explain(itemTerms, this.ranker.vectors, factors, trust),
      biases: explain(
        itemTerms,
        this.ranker.biases,
        1,
        trust.map(() => 1),
      ),
    };
    this.itemShares = this.visits.map((count) => share / Math.max(count, 1));
    this.visits.fill(0);
  }
}

/** Trains a ranking machine on lists, of which at least one is not empty. */
export async function trainRanker(training: RankerTraining): Promise<TrainedRanker> {
  const { epochs, random } = training;
  const trainer = new Trainer(training);
  const persons = training.lists.start.length - 1;
  const everyone = random.permutation(persons);
  const means = new Float64Array(trainer.draws.length);
  const averaged = Math.ceil(
    persons > WARM_UP_PERSONS ? Math.min(epochs, FULL_EPOCHS) / 2 : epochs / 2,
  );
  const step = pacer(training, "ranking epoch", epochs);
  for (let epoch = 0; epoch < epochs; epoch++) {
    const left = epochs - epoch;
    const count = left > FULL_EPOCHS ? Math.min(persons, WARM_UP_PERSONS) : persons;
    const order = random.permutation(count);
    trainer.pace = Math.min(1, (3 * left) / epochs);
    for (let done = 0; done < count; done++) {
      trainer.visit(everyone[order[done]], left === FULL_EPOCHS ? 4 : STEPS);
      if (done % PERSONS_PER_PAUSE === 0) await step(epoch);
    }
    trainer.settle(count / persons);
    if (left <= averaged)
      for (let at = 0; at < means.length; at++) means[at] += trainer.draws[at] / averaged;
  }
  await step(epochs);
  return { ranker: trainer.ranker, means, draws: trainer.draws, expected: trainer.expected };
}
