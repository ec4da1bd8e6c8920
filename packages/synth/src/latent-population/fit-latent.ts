import { createRandom, type LongCallOptions, type Random, type Seed, Table } from "@adm/core";
import { labelColumn, numberColumn, pacer } from "@adm/core/authoring";
import { clamp, tally } from "@adm/core/numeric";
import { encodeFeatures, learnFeatures, type Term } from "../factorization/features";
import { lengthsOf } from "../lists/lists";
import { type RankingOptions, rankingSettings } from "../ranking/options";
import { featureVectors, trainRanker } from "../ranking/train-ranker";
import type { TrainedRanker } from "../ranking/trainer";
import { factorColumns } from "../ranking/utilities";
import { calibrate } from "./calibrate-lists";
import { type ColumnModel, fitColumn } from "./column-model";
import { countDemand, type Demand } from "./demand";
import { fitOrder } from "./fit-order";
import { CLUSTER, LIST_LENGTH } from "../lists/generated";
import type { Order } from "./latent-lists";
import { clusterLabels, drawLatents, type LatentModel, sidesOf, withTastes } from "./latent-model";
import { findTypes } from "./list-types";
import { fitPriority, type PriorityModel } from "./priority";
import { learnReach, strengthsOf } from "./reach";
import {
  KEYS,
  otherColumns,
  type ReadCohort,
  readPrograms,
  takeApplicants,
} from "../lists/read-cohort";
import { findRestrictions, mayListIn } from "./restrictions";
import type { Sides, Training } from "./stage";
import { borrowLuck, favoritesOf, typeGaussians } from "./type-gaussians";

/** A type has at least this many people, as a multiple of `minCount`. */
const LEAST_TYPE = 4;
/** By default the models learn from at most this many applicants, with about this many choices in all or for each program. */
const MOST_APPLICANTS = 30_000;
const CHOICES = { all: 200_000, each: 100 };
/** By default the ranking machine visits about this many choices, in 8 to 30 epochs. */
const VISITED_CHOICES = 1_200_000;

/** How a population is learned without formal privacy. */
export interface LatentSettings extends LongCallOptions {
  /** The applicants' columns that describe them, and so not their ids. */
  readonly described: readonly string[];
  readonly categorical: readonly string[];
  readonly ranking: RankingOptions;
  readonly clusters: readonly number[];
  readonly trainingSize?: number;
  readonly minCount: number;
  readonly seed: Seed;
}

/** A program that few listed would carry their traces, so it keeps only what its attributes predict. */
function forgetRare({ ranker, expected }: TrainedRanker, rare: readonly boolean[]): void {
  const { factors, vectors, biases } = ranker;
  rare.forEach((isRare, j) => {
    if (!isRare) return;
    vectors.set(expected.vectors.subarray(j * factors, (j + 1) * factors), j * factors);
    biases[j] = expected.biases[j];
  });
}

/** The applicants that the models learn from: all, or a random part of a large cohort. */
function trainingPeople(
  { size, lists }: ReadCohort,
  programs: number,
  wanted: number | undefined,
  random: Random,
): Int32Array {
  const enough = Math.ceil(
    (Math.max(CHOICES.all, CHOICES.each * programs) * size) / lists.program.length,
  );
  const count = wanted ?? Math.min(MOST_APPLICANTS, enough);
  return random.permutation(size).slice(0, count).sort();
}

/** The models of the applications' columns and of the outcomes, and each applicant's luck in each outcome. */
async function fitColumns(
  { choices, outcomes: rows, size }: ReadCohort,
  sides: Sides,
  trained: TrainedRanker,
  training: Training,
): Promise<Pick<LatentModel, "applications" | "outcomes"> & { luck: Float64Array[] }> {
  const applications: ColumnModel[] = [];
  for (const name of choices.columns)
    applications.push((await fitColumn(choices, name, sides, training)).model);
  const outcomes: ColumnModel[] = [];
  const luck: Float64Array[] = [];
  for (const name of rows?.columns ?? []) {
    const fitted = await fitColumn(
      rows!,
      name,
      withTastes(sides, trained.ranker, trained.draws),
      training,
    );
    outcomes.push(fitted.model);
    luck.push(fitted.luck ?? new Float64Array(size).fill(NaN));
  }
  borrowLuck(luck, training.random);
  return { applications, outcomes, luck };
}

/** The demand of the whole cohort, whose applicants have these terms, and the model of their priorities. */
async function fitDemand(
  whole: ReadCohort,
  terms: readonly Term[],
  seats: Float64Array,
  training: Training,
): Promise<{ demand: Demand; priority?: PriorityModel }> {
  const fitted = await fitPriority(
    whole.choices,
    terms,
    { people: whole.size, programs: seats.length },
    training,
  );
  const priorities = fitted?.priorities ?? new Float64Array(whole.size);
  return {
    demand: countDemand(whole.lists, { terms, priorities }, seats, training.minCount),
    priority: fitted?.model,
  };
}

/**
 * The pipeline of the Norwegian simulator: types of applicant, a ranking machine, machines for the
 * columns and outcomes, and a Gaussian for what is left of each type's people. It returns the model,
 * and the applicants with their list length and type, for a synthesizer to learn.
 */
export async function fitLatent(
  whole: ReadCohort,
  programs: Table,
  settings: LatentSettings,
): Promise<{ model: LatentModel; applicants: Table }> {
  const { minCount, described, categorical, signal, onProgress } = settings;
  const random = createRandom(settings.seed, "population");
  const training = { minCount, random, signal, onProgress };
  const P = programs.rowCount;
  const some = trainingPeople(whole, P, settings.trainingSize, random);
  const leastSize = (LEAST_TYPE * minCount * whole.size) / some.length;
  const types = await findTypes(whole.lists, P, {
    ...training,
    counts: settings.clusters,
    leastSize,
  });
  const everyone = new Table(
    [
      ...whole.attributes.columns,
      [LIST_LENGTH, numberColumn(lengthsOf(whole.lists))],
      [CLUSTER, labelColumn(types.type, clusterLabels(types.count))],
    ],
    whole.attributes.source,
  );
  const cohort = takeApplicants({ ...whole, attributes: everyone }, some);
  const { lists, choices, attributes: applicants } = cohort;
  const type = some.map((i) => types.type[i]);

  const features = {
    applicantFeatures: learnFeatures(
      applicants,
      [...described, LIST_LENGTH, CLUSTER],
      minCount,
      categorical,
    ),
    programFeatures: learnFeatures(programs, otherColumns(programs, ["program"]), 2, categorical),
  };
  const sides = sidesOf(features, applicants, programs);
  const restrictions = findRestrictions(
    [applicants, described],
    [programs, otherColumns(programs, KEYS.programs)],
    choices,
    minCount,
  );
  const mayList = mayListIn(restrictions, applicants);
  const epochs = clamp(Math.round(VISITED_CHOICES / lists.program.length), 8, 30);
  const trained = await trainRanker({
    lists,
    items: P,
    personTerms: sides.applicants,
    itemTerms: sides.programs,
    mayList,
    ...rankingSettings({ ...settings.ranking, epochs: settings.ranking.epochs ?? epochs }),
    ...training,
  });
  const { ranker, draws } = trained;
  const rare = Array.from(tally(lists.program, P), (count) => count < minCount);
  forgetRare(trained, rare);
  const { luck, ...columns } = await fitColumns(cohort, sides, trained, training);
  const components = typeGaussians(
    [...factorColumns(draws, ranker.factors), ...luck],
    type,
    types.count,
  );
  const allTerms = encodeFeatures(features.applicantFeatures, everyone);
  const { demand, priority } = await fitDemand(
    whole,
    allTerms,
    readPrograms(programs).seats,
    training,
  );

  const step = pacer(training, "lists", 2);
  const explained = featureVectors(ranker, sides.applicants, cohort.size);
  const reach = learnReach(choices, explained, ranker, rare);
  const listing = { ranker, reach, pulls: { explained: 1, strength: 0, lean: 0 } };
  const known = { explained, own: draws, strength: strengthsOf(reach.direction, explained) };
  let order: Order = new Float64Array(0);
  for (order of fitOrder(listing, known, lists, rare, random)) await step(0);
  const tastes = { ...known, own: drawLatents(components, type, ranker.factors, random).own };
  const rounds = calibrate(listing, order, tastes, { real: lists, demand, mayList }, random);
  while (!rounds.next().done) await step(1);
  await step(2);

  const favorites = favoritesOf(choices, type, types.count, P, minCount);
  const learned = { order, demand, priority, restrictions, favorites, components };
  return { model: { kind: "latent", ...features, ...listing, ...learned, ...columns }, applicants };
}
