import {
  type Column,
  createRandom,
  type LongCallOptions,
  type Random,
  type Seed,
  Table,
} from "@adm/core";
import { gather, labelColumn, numberColumn, pacer } from "@adm/core/authoring";
import { mean, tally } from "@adm/core/numeric";
import { learnFeatures } from "../factorization/features";
import { lengthsOf } from "../lists/lists";
import type { Component } from "../mixture/component";
import { assignComponents } from "../mixture/em";
import { selectMixture } from "../mixture/select-mixture";
import { type RankingOptions, rankingSettings } from "../ranking/options";
import { featureVectors, type TrainedRanker, trainRanker } from "../ranking/train-ranker";
import { factorColumns } from "../ranking/utilities";
import { calibrate } from "./calibrate-lists";
import { type ColumnModel, fitColumn } from "./column-model";
import { fitOrder } from "./fit-order";
import { CLUSTER, LIST_LENGTH } from "../lists/generated";
import type { Order } from "./latent-lists";
import { clusterLabels, drawLatents, type LatentModel, sidesOf, withTastes } from "./latent-model";
import { learnReach, strengthsOf } from "./reach";
import { KEYS, otherColumns, type ReadCohort } from "../lists/read-cohort";

/** The mixture is chosen on at most this many applicants. */
const MIXTURE_POINTS = 20_000;

/** How a population is learned without formal privacy. */
export interface LatentSettings extends LongCallOptions {
  /** The applicants' columns that describe them, and so not their ids. */
  readonly described: readonly string[];
  readonly categorical: readonly string[];
  readonly ranking: RankingOptions;
  readonly clusters: readonly number[];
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

/** Counts by program, where the rare ones all have their mean. */
function pooled(counts: Float64Array, rare: readonly boolean[]): Float64Array {
  const typical = mean(counts.filter((_, j) => rare[j]));
  return counts.map((count, j) => (rare[j] ? typical : count));
}

/** Gives those who have no outcomes the luck of someone who has, so that all can join the mixture. */
function borrowLuck(luck: readonly Float64Array[], random: Random): void {
  const hasAny = (i: number): boolean => luck.some((column) => !Number.isNaN(column[i]));
  const donors = Array.from(luck[0]?.keys() ?? []).filter(hasAny);
  for (let i = 0; i < luck[0]?.length; i++) {
    const donor = hasAny(i) ? i : donors[random.integer(donors.length)];
    for (const column of luck)
      column[i] = Number.isFinite(column[donor]) ? column[donor] : random.normal();
  }
}

async function fitClusters(
  points: Float64Array[],
  settings: LatentSettings,
  random: Random,
): Promise<{ components: readonly Component[]; cluster: Int32Array }> {
  const { signal, onProgress, clusters, minCount } = settings;
  const some = random.permutation(points[0].length).subarray(0, MIXTURE_POINTS);
  const leastSize = Math.max(minCount, 2 * points.length);
  const search = {
    components: clusters,
    leastSize,
    starts: 2,
    tolerance: 4e-3,
    random,
    signal,
    onProgress,
  };
  const { components } = (
    await selectMixture(
      points.map((column) => gather(column, some)),
      search,
    )
  ).best;
  return { components, cluster: assignComponents(points, components, random) };
}

/**
 * The pipeline of the Norwegian simulator: a ranking machine, machines for the columns and outcomes,
 * and a mixture over what is left of each person. It returns the model, and the applicants with their
 * list length and cluster, for a synthesizer to learn.
 */
export async function fitLatent(
  cohort: ReadCohort,
  programs: Table,
  settings: LatentSettings,
): Promise<{ model: LatentModel; applicants: Table }> {
  const { lists, size, choices } = cohort;
  const { minCount, categorical, signal, onProgress } = settings;
  const random = createRandom(settings.seed, "population");
  const training = { minCount, random, signal, onProgress };
  const columns: [string, Column][] = [
    ...cohort.attributes.columns,
    [LIST_LENGTH, numberColumn(lengthsOf(lists))],
  ];
  const applicants = new Table(columns, cohort.attributes.source);
  const features = {
    applicantFeatures: learnFeatures(
      applicants,
      [...settings.described, LIST_LENGTH],
      minCount,
      categorical,
    ),
    programFeatures: learnFeatures(
      programs,
      otherColumns(programs, KEYS.programs.slice(0, 1)),
      2,
      categorical,
    ),
  };
  const sides = sidesOf(features, applicants, programs);
  const trained = await trainRanker({
    lists,
    items: programs.rowCount,
    personTerms: sides.applicants,
    itemTerms: sides.programs,
    ...rankingSettings(settings.ranking),
    ...training,
  });
  const { ranker, draws } = trained;
  const listings = tally(lists.program, programs.rowCount);
  const rare = Array.from(listings, (count) => count < minCount);
  forgetRare(trained, rare);

  const applications: ColumnModel[] = [];
  for (const name of choices.columns)
    applications.push((await fitColumn(choices, name, sides, training)).model);
  const outcomes: ColumnModel[] = [];
  const luck: Float64Array[] = [];
  for (const name of cohort.outcomes?.columns ?? []) {
    const fitted = await fitColumn(
      cohort.outcomes!,
      name,
      withTastes(sides, ranker, draws),
      training,
    );
    outcomes.push(fitted.model);
    luck.push(fitted.luck ?? new Float64Array(size).fill(NaN));
  }
  borrowLuck(luck, random);
  const { components, cluster } = await fitClusters(
    [...factorColumns(draws, ranker.factors), ...luck],
    settings,
    random,
  );

  const step = pacer(training, "lists", 2);
  const explained = featureVectors(ranker, sides.applicants, size);
  const reach = learnReach(choices, explained, ranker, rare);
  const listing = { ranker, reach, pulls: { explained: 1, strength: 0, lean: 0 } };
  const known = { explained, own: draws, strength: strengthsOf(reach.direction, explained) };
  let order: Order = new Float64Array(0);
  for (order of fitOrder(listing, known, lists, rare, random)) await step(0);
  const firsts = tally(
    lists.program,
    rare.length,
    new Float64Array(choices.position).map((at) => Number(at === 0)),
  );
  const wanted = { listed: pooled(listings, rare), first: pooled(firsts, rare) };
  const tastes = { ...known, own: drawLatents(components, cluster, ranker.factors, random).own };
  const rounds = calibrate(listing, order, tastes, lists, wanted, random);
  while (!rounds.next().done) await step(1);
  await step(2);
  return {
    model: { kind: "latent", ...features, ...listing, order, components, applications, outcomes },
    applicants: new Table(
      [...columns, [CLUSTER, labelColumn(cluster, clusterLabels(components.length))]],
      applicants.source,
    ),
  };
}
