import { type Market, type RunOptions, type Table } from "@adm/core";
import {
  checked,
  DEFAULT_SEED,
  labelColumn,
  numberColumn,
  once,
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
import { type Allocation, allocationEntries, ownOptionEntries } from "../rounds/allocate";
import type { Newcomer } from "./newcomer";
import { type ChanceRow, newcomerChances } from "./newcomer-chances";
import { copiesInRun, rematch, type RematchInput } from "./rematch-task";
import { Tally } from "./tally";

/** With fewer, a chance would rest on a handful of runs. */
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
  /** A row for each choice, in the market's order. */
  readonly choices: Table<{ applicant: string } & ChanceRow>;
  /** A row for each applicant, with the chance of any place. */
  readonly applicants: Table<{ applicant: string; probability: number; standardError: number }>;
  /** Whether the cohort varied, as well as the lottery. */
  readonly resample: boolean;
  readonly #newcomerChances: () => (newcomer: Newcomer) => Table<ChanceRow>;

  /** @internal */
  constructor(
    { market, allocation, resample }: RematchInput,
    { placed, reached, runs, cutoffs }: Tally,
    readonly replicates: number,
  ) {
    super();
    this.resample = resample;
    this.#newcomerChances = once(() => newcomerChances(market, allocation, cutoffs));
    const applicant = applicantOfChoices(market);
    const errorOf = (share: number, a: number): number =>
      Math.sqrt((share * (1 - share)) / runs[a]);
    const probability = placed.map((count, c) => count / runs[applicant[c]]);
    const anywhere = new Float64Array(runs.length);
    for (let c = 0; c < placed.length; c++) anywhere[applicant[c]] += placed[c];
    const overall = anywhere.map((count, a) => count / runs[a]);
    this.choices = tableOf({
      applicant: labelColumn(applicant, market.applicantIds),
      program: labelColumn(market.program, market.programIds),
      rank: numberColumn(applicant.map((a, c) => rankOf(market, a, c))),
      probability: numberColumn(probability),
      standardError: numberColumn(probability.map((share, c) => errorOf(share, applicant[c]))),
      reachesCutoff: numberColumn(reached.map((count, c) => count / runs[applicant[c]])),
    });
    this.applicants = tableOf({
      applicant: labelColumn(
        runs.map((_, a) => a),
        market.applicantIds,
      ),
      probability: numberColumn(overall),
      standardError: numberColumn(overall.map(errorOf)),
    });
  }

  /**
   * The chances of someone who is not in the cohort, at each choice of their list. It compares them
   * with the cutoffs of the runs already made, so it is quick enough for an applicant's page.
   *
   * @example
   * chances.chancesOf({ score: 52.5, list: ["law", "nursing"] });
   */
  chancesOf(newcomer: Newcomer): Table<ChanceRow> {
    return this.#newcomerChances()(newcomer);
  }

  override toString(): string {
    const varied = this.resample ? "lotteries and resampled cohorts" : "lotteries";
    return `Admission probabilities from ${plural(this.replicates, "run")} over ${varied}\n${String(this.choices)}`;
  }
}

/** The runs asked for, or the few more that it takes until one counts for every applicant. */
function runsNeeded(input: RematchInput, asked: number): number {
  let waiting = [...input.market.applicantIds.keys()];
  let runs = 0;
  for (; waiting.length > 0; runs++) {
    const copies = copiesInRun(input, runs);
    waiting = waiting.filter((a) => copies[a] !== 1);
  }
  return Math.max(asked, runs);
}

/**
 * Each applicant's chance at each choice, by running the mechanism many times, each with a new
 * lottery and a resampled cohort (Agarwal and Somaini, "Demand Analysis Using Strategic Reports").
 * It follows the market's quotas, and any mechanism and rounds that `allocate` takes. A run counts
 * for the applicants who are drawn exactly once, so that nobody competes with a copy of themselves.
 *
 * @example
 * const { choices } = await admissionProbabilities(market, { replicates: 500 });
 */
export async function admissionProbabilities(
  market: Market,
  options: AdmissionProbabilitiesOptions = {},
): Promise<AdmissionProbabilities> {
  requireMarket(market, "admissionProbabilities");
  const entries = {
    replicates: v.optional(wholeNumber(FEWEST_REPLICATES, MOST_REPLICATES), 200),
    resample: v.optional(v.boolean(), true),
    ...allocationEntries(),
    ...runEntries(),
  };
  const schema = optionsSchema({ ...ownOptionEntries(options, entries), ...entries });
  const {
    replicates,
    resample,
    seed = DEFAULT_SEED,
    signal,
    onProgress,
    executor,
    ...allocation
  } = checked(schema, options, "admissionProbabilities");
  const input = { market, allocation: allocation as Allocation, resample, seed };
  const count = runsNeeded(input, replicates);
  const tally = new Tally(market);
  await runReplicates(
    "admission probabilities",
    {
      task: rematch,
      reference: { module: "@adm/matching/tasks", export: "rematch" },
      input,
      count,
    },
    (result) => tally.add(result),
    { signal, onProgress, executor },
  );
  return new AdmissionProbabilities(input, tally, count);
}
