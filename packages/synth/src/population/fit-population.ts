import {
  AdmError,
  type LongCallOptions,
  type Seed,
  select,
  type Synthesizer,
  type Table,
} from "@adm/core";
import {
  checked,
  oneOrMany,
  optionsSchema,
  plural,
  throwIfCancelled,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import { personWeights, roleOf } from "../layout/roles";
import { rankingEntries, type RankingOptions } from "../ranking/options";
import { fitSynthesizer } from "../synthesizer/fit-synthesizer";
import {
  checkMethod,
  type Settings,
  synthesizerEntries,
  type SynthesizerOptions,
} from "../synthesizer/options";
import { fitLatent } from "../latent-population/fit-latent";
import { fitMarginal } from "../private-population/fit-marginal";
import { CLUSTER, LIST_LENGTH } from "../lists/generated";
import { Population } from "./population";
import { type Headed, openTables, type PopulationData, readCohort } from "../lists/read-cohort";

const MOST_PROGRAMS = 100_000;
/** The fewest applicants with a list, as a multiple of `minCount`. */
const FEWEST_APPLICANTS = 10;

/** What {@link SynthesizerFitter} is told beside the table. */
export interface FitterOptions extends LongCallOptions {
  /** The columns that hold categories, whatever they look like. */
  readonly categorical: readonly string[];
  /** The seed of the population's fit. */
  readonly seed: Seed;
}

/**
 * Fits a synthesizer to a table of the applicants. It has their attributes without ids, the number
 * `(list length)` and the label `(cluster)`. Samples must have the same columns.
 */
export type SynthesizerFitter = (
  applicants: Table,
  options: FitterOptions,
) => Synthesizer | Promise<Synthesizer>;

/**
 * Options of {@link fitPopulation}. Those of `fitSynthesizer` apply to the applicants' attributes,
 * and `categorical` to the programs' too. A private fit's `domain` needs `rank` (its `max` is the
 * longest list) and every column that is generated, of all three confidential tables.
 */
export interface PopulationOptions extends Omit<SynthesizerOptions, "person" | "maxRows"> {
  /** Without privacy: how the ranking machine trains. */
  readonly ranking?: RankingOptions;
  /** Without privacy: the numbers of types of applicant from which held-out lists choose. 1 to 24 by default. */
  readonly clusters?: number | readonly number[];
  /** Without privacy: the most applicants that the models learn from, picked at random. By default 30,000, or fewer where lists are long. Demand is counted on all. */
  readonly trainingSize?: number;
  /** Without privacy: fits a synthesizer of your own to the applicants, in place of `method`. */
  readonly synthesizer?: SynthesizerFitter;
}

type Given = Omit<Settings, "person" | "maxRows"> & {
  readonly ranking: RankingOptions;
  readonly clusters: readonly number[];
  readonly synthesizer?: SynthesizerFitter;
  readonly trainingSize?: number;
};

async function fitPlainly(
  tables: Headed,
  { ranking, clusters, trainingSize, synthesizer: fitOwn, ...settings }: Given,
): Promise<Population> {
  const cohort = readCohort(tables);
  const { attributes } = cohort;
  const listing = new Set(cohort.choices.applicant).size;
  if (listing < FEWEST_APPLICANTS * settings.minCount)
    throw new AdmError(
      "invalid-data",
      `fitPopulation needs at least ${plural(FEWEST_APPLICANTS * settings.minCount, "applicant")} with a list, but got ${listing}.`,
    );
  const weights = personWeights(attributes, undefined);
  const described = attributes.columnNames.filter(
    (name) => roleOf(attributes, name, settings, weights, settings.minCount).kind !== "id",
  );
  const { model, applicants } = await fitLatent(cohort, tables.programs, {
    ...settings,
    ranking,
    clusters,
    trainingSize,
    described,
  });
  const ofPrograms = (name: string): boolean =>
    tables.programs.columns.has(name) && !attributes.columns.has(name);
  const categorical = [...settings.categorical.filter((name) => !ofPrograms(name)), CLUSTER];
  const { seed, signal, onProgress } = settings;
  const synthesizer = fitOwn
    ? await fitOwn(select(applicants, [...described, LIST_LENGTH, CLUSTER]), {
        categorical,
        seed,
        signal,
        onProgress,
      })
    : await fitSynthesizer<Table>(applicants, { ...settings, categorical });
  if (typeof synthesizer?.sample !== "function")
    throw new AdmError(
      "invalid-option",
      'fitPopulation: "synthesizer" must return an object with sample(n, options).',
    );
  return new Population({
    synthesizer,
    model,
    programs: tables.programs,
    size: cohort.size,
    privacy: "none",
  });
}

/**
 * Learns from one year's confidential applications to generate whole cohorts on which policy studies
 * give about the same answers: applicants, their ranked lists, scores, and outcomes.
 *
 * With `privacy: "none"` it follows the design of the Norwegian admissions simulator: a ranking machine,
 * factorization machines for outcomes, a Gaussian for each cluster of applicants, and a synthesizer
 * of attributes and cluster. That has no formal guarantee. With `{ epsilon, delta, domain }` all of it
 * comes from noisy marginals, and is differentially private for each applicant.
 *
 * @example
 * const population = await fitPopulation({ applicants, programs, applications, outcomes }, { privacy: "none" });
 * const cohort = population.sample(180_000);
 */
export async function fitPopulation(
  data: PopulationData,
  options: PopulationOptions,
): Promise<Population> {
  const schema = v.omit(
    optionsSchema({
      ...synthesizerEntries(),
      trainingSize: v.optional(wholeNumber(1000)),
      synthesizer: v.optional(v.function()),
      ranking: v.optional(optionsSchema(rankingEntries()), {}),
      clusters: v.optional(
        v.pipe(oneOrMany(wholeNumber(1, 200)), v.minLength(1)),
        Array.from({ length: 24 }, (_, k) => k + 1),
      ),
    }),
    ["person", "maxRows"],
  );
  const given = checked(
    schema,
    { privacy: undefined, ...(options as object) },
    "fitPopulation",
  ) as Given;
  const { privacy } = given;
  throwIfCancelled(given.signal);
  checkMethod(given, "fitPopulation");
  if (given.synthesizer && privacy !== "none")
    throw new AdmError(
      "privacy",
      'fitPopulation cannot vouch for the privacy of your own synthesizer. Use privacy "none".',
    );
  if (given.synthesizer && given.method)
    throw new AdmError(
      "invalid-option",
      'fitPopulation takes "method" or "synthesizer", not both.',
    );
  const tables = openTables(data, privacy !== "none");
  if (tables.programs.rowCount > MOST_PROGRAMS)
    throw new AdmError(
      "limit-exceeded",
      `fitPopulation takes at most ${plural(MOST_PROGRAMS, "program")}, but got ${tables.programs.rowCount}.`,
    );
  if (privacy === "none") return fitPlainly(tables, given);
  const { budget, ...parts } = await fitMarginal(tables, privacy, given);
  return new Population({ ...parts, programs: tables.programs, privacy: budget.guarantee });
}
