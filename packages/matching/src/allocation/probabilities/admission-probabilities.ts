import { type Market, type RunOptions, type Table } from "@adm/core";
import {
  checked,
  DEFAULT_SEED,
  labelColumn,
  numberColumn,
  optionsSchema,
  plural,
  Printable,
  runEntries,
  runReplicates,
  tableOf,
  wholeNumber,
} from "@adm/core/authoring";
import * as v from "valibot";
import { applicantOfChoices, rankOf } from "../market/market-tables";
import { requireMarket } from "../market/options";
import { type Allocation, allocationEntries } from "../rounds/allocate";
import { rematch } from "./rematch-task";
import { Tally } from "./tally";

/** With fewer, some applicant of a national cohort might be in no resample. */
const FEWEST_REPLICATES = 25;
const MOST_REPLICATES = 1_000_000;

/** Options of {@link admissionProbabilities}: those of `allocate`, and these. */
export interface AdmissionProbabilitiesOptions extends Allocation, RunOptions {
  /** How many times the mechanism runs; 200 by default, and at least 25. */
  readonly replicates?: number;
  /**
   * Whether each run draws its cohort from the applicants with replacement, which adds the
   * uncertainty of who else applies. True by default; with false only the lottery varies.
   */
  readonly resample?: boolean;
}

/** The chances of admission in a market. */
export class AdmissionProbabilities extends Printable {
  /**
   * A row for each choice, in the market's order: `applicant`, `program`, `rank`, the `probability`
   * of being placed there, its `standardError` from the finite number of runs (at most), and
   * `reachesCutoff`, the chance that the score is good enough there, whatever the higher choices give.
   */
  readonly choices: Table;
  /** A row for each `applicant`, with the `probability` of any place and its `standardError`. */
  readonly applicants: Table;

  constructor(
    market: Market,
    { placed, reached, copies, squaredCopies }: Tally,
    readonly replicates: number,
    readonly resample: boolean,
  ) {
    super();
    const applicant = applicantOfChoices(market);
    // Copies in one run are taken to share their fate, which can only overstate the error.
    const errorOf = (share: number, a: number): number =>
      Math.sqrt(share * (1 - share) * squaredCopies[a]) / copies[a];
    const probability = placed.map((count, c) => count / copies[applicant[c]]);
    const anywhere = new Float64Array(copies.length);
    for (let c = 0; c < placed.length; c++) anywhere[applicant[c]] += placed[c];
    const overall = anywhere.map((count, a) => count / copies[a]);
    this.choices = tableOf({
      applicant: labelColumn(applicant, market.applicantIds),
      program: labelColumn(market.program, market.programIds),
      rank: numberColumn(applicant.map((a, c) => rankOf(market, a, c))),
      probability: numberColumn(probability),
      standardError: numberColumn(probability.map((share, c) => errorOf(share, applicant[c]))),
      reachesCutoff: numberColumn(reached.map((count) => count / replicates)),
    });
    this.applicants = tableOf({
      applicant: labelColumn(
        copies.map((_, a) => a),
        market.applicantIds,
      ),
      probability: numberColumn(overall),
      standardError: numberColumn(overall.map(errorOf)),
    });
  }

  override toString(): string {
    const varied = this.resample ? "lotteries and resampled cohorts" : "lotteries";
    return `Admission probabilities from ${plural(this.replicates, "run")} over ${varied}\n${String(this.choices)}`;
  }
}

/**
 * Each applicant's chance at each choice, by running the mechanism many times, each with a new
 * lottery and a resampled cohort (Agarwal and Somaini, "Demand Analysis Using Strategic Reports").
 * It follows the market's quotas, and any mechanism and rounds that `allocate` takes.
 *
 * @example
 * const { choices } = await admissionProbabilities(market, { replicates: 500 });
 */
export async function admissionProbabilities(
  market: Market,
  options: AdmissionProbabilitiesOptions = {},
): Promise<AdmissionProbabilities> {
  requireMarket(market, "admissionProbabilities");
  const schema = optionsSchema({
    replicates: v.optional(wholeNumber(FEWEST_REPLICATES, MOST_REPLICATES), 200),
    resample: v.optional(v.boolean(), true),
    ...allocationEntries(),
    ...runEntries(),
  });
  const {
    replicates,
    resample,
    seed = DEFAULT_SEED,
    signal,
    onProgress,
    executor,
    ...allocation
  } = checked(schema, options, "admissionProbabilities");
  const tally = new Tally(market);
  await runReplicates(
    "admission probabilities",
    {
      task: rematch,
      reference: { module: "@adm/matching/tasks", export: "rematch" },
      input: { market, allocation, resample, seed },
      count: replicates,
    },
    (result) => tally.add(result),
    { signal, onProgress, executor },
  );
  return new AdmissionProbabilities(market, tally, replicates, resample);
}
