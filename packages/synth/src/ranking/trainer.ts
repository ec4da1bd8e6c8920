// A person's utility for an item is b + (v + Σ x·A) · Q: the item's bias, and the product of the
// person's vector (their own v, plus a vector A for each feature x) with the item's Q. An item's Q and
// b are in turn what its features predict, plus a part of its own.
//
// A list says little about v, so v is not fitted but drawn from its posterior under a standard normal
// prior, by Langevin steps. The shared parameters then fit people in general and not each one's noise,
// and the draws spread as tastes do, which a generated population needs.
import type { LongCallOptions, Random } from "@adm/core";
import { addScaled, sum, tally } from "@adm/core/numeric";
import { addVectors, type PackedTerms, packTerms, type Term } from "../factorization/features";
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
  /** Whether a person could have listed an item. Others are not compared with the listed. */
  readonly mayList?: (person: number, item: number) => boolean;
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
export class Trainer {
  readonly ranker: Ranker;
  readonly draws: Float64Array;
  expected: TrainedRanker["expected"];
  private readonly comparisons: Comparisons;
  private readonly listings: Float64Array;
  /** The sums of squared gradients, and the share of a prior that one visit bears. */
  private readonly itemSquares: Float64Array;
  private readonly biasSquares: Float64Array;
  private readonly featureSquares: Float64Array;
  private readonly featureShares: Float64Array;
  /** The vectors of all levels of all terms, which `ranker.features` divides among the terms. */
  private readonly featureVectors: Float64Array;
  private readonly rows: PackedTerms;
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
      training.mayList,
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
    this.rows = packTerms(personTerms, persons);
    const { firsts } = this.rows;
    this.featureVectors = new Float64Array(firsts[personTerms.length] * factors);
    this.ranker = {
      factors,
      features: personTerms.map((_, t) =>
        this.featureVectors.subarray(firsts[t] * factors, firsts[t + 1] * factors),
      ),
      vectors,
      biases,
    };
    this.expected = { vectors: vectors.slice(), biases: biases.slice() };
    this.draws = new Float64Array(persons * factors);
    [this.itemSquares, this.biasSquares] = [biases.map(() => 1), biases.map(() => 1)];
    [this.itemShares, this.visits] = [biases.map(() => 0), biases.map(() => 0)];
    this.featureShares = tally(this.rows.levels, firsts[personTerms.length]).map(
      (count) => 1 / Math.max(count, 1),
    );
    this.featureSquares = this.featureShares.map(() => 1);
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
    const { featureVectors } = this;
    const { levels, values } = this.rows;
    for (let at = i * personTerms.length, end = at + personTerms.length; at < end; at++) {
      const from = levels[at] * factors;
      const x = values[at];
      if (from >= 0) for (let f = 0; f < factors; f++) person[f] += x * featureVectors[from + f];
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
    const { featureVectors, featureSquares, featureShares } = this;
    const { levels, values } = this.rows;
    for (let term = i * features.length, end = term + features.length; term < end; term++) {
      const level = levels[term];
      if (level < 0) continue;
      const x = values[term];
      featureSquares[level] += x * x * gradientSquare;
      const rate = (pace * FEATURE_RATE) / Math.sqrt(featureSquares[level]);
      const shrink = Math.min(rate * FEATURE_PENALTY * featureShares[level], 1);
      for (let f = 0, at = level * factors; f < factors; f++, at++)
        featureVectors[at] += rate * x * gradient[f] - shrink * featureVectors[at];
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
