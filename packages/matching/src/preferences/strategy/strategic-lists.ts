import { AdmError, type Data, type RunOptions, type Seed, Table, toTable } from "@adm/core";
import {
  checked,
  finiteNumber,
  labelColumn,
  oneOrMany,
  optionsSchema,
  plural,
  Printable,
  quote,
  runEntries,
  runReplicates,
  seedOption,
} from "@adm/core/authoring";
import * as v from "valibot";
import { type AdmissionBeliefs, beliefsOption } from "../beliefs/beliefs";
import type { MarketData } from "../../allocation/market/create-market";
import { type Admissions, admissionsOption, capOption } from "../portfolio/portfolio";
import { type CohortLists, nationalRanks, readCohort } from "../design/cohort";
import { availableOption } from "../design/menus";
import type { PersonColumn } from "../models/rank-ordered-logit";
import { type UtilityModel, utilityModelSchema } from "../models/utility-model";
import { BATCH, bestLists, type BestListsInput, type ListBatch } from "./best-lists-task";
import {
  type PersonalUtilities,
  personalUtilities,
  type UtilityFunction,
} from "./personal-utilities";
import { usualBeliefs } from "./usual-beliefs";

const CALLER = "strategicLists";
const MOST_CHOICES = 100_000_000;
const MOST_CAPS = 100;

/** How applicants choose their lists. */
export interface StrategyOptions<Name extends string = string> {
  /** A fitted choice model, your own {@link UtilityModel}, or a function of the two rows. */
  readonly utilities: UtilityModel | UtilityFunction;
  /**
   * The chances of admission. By default the ranks that the cohort's own lists would have admitted
   * stand in for last year's.
   */
  readonly beliefs?: AdmissionBeliefs;
  /**
   * The applicants' column of national ranks, where 1 is the best. By default it is `nationalRank`,
   * or else the order of the applications' scores, if each applicant has only one.
   */
  readonly examRank?: Name;
  /**
   * The utility of getting in nowhere. By default it is 0 for a function and for a model that has an
   * outside option, and otherwise each applicant's average over all programs.
   */
  readonly outside?: number;
  /** How applicants think that their admissions go together; `"independent"` by default. */
  readonly admissions?: Admissions;
  /** What each application costs, in utility; 0 by default. */
  readonly cost?: number;
  /** The programs open to each applicant: a condition, or a table of `applicant` and `program`. */
  readonly available?: string | Data;
  /** Taste shocks depend on the seed and the applicant's id alone, so every cap sees the same. */
  readonly seed?: Seed;
}

/** Options of {@link strategicLists}. */
export interface StrategicListsOptions<Name extends string = string>
  extends StrategyOptions<Name>, RunOptions {
  /** One cap or several; `Infinity` is no cap. */
  readonly caps: number | readonly number[];
}

/** What {@link strategyEntries} gives. */
export type StrategyEntries = {
  [Key in keyof StrategyOptions]-?: Key extends "admissions" | "cost" | "seed" | "utilities"
    ? v.GenericSchema<unknown, NonNullable<StrategyOptions[Key]>>
    : v.OptionalSchema<v.GenericSchema<unknown, StrategyOptions[Key]>, undefined>;
};

/** The schema of a `caps` option. */
export function capsOption(): v.GenericSchema<unknown, number[]> {
  const areDistinct = v.check(
    (caps: number[]) => new Set(caps).size === caps.length,
    "a cap is given twice.",
  );
  return v.pipe(oneOrMany(capOption()), v.minLength(1), v.maxLength(MOST_CAPS), areDistinct);
}

/** The schema entries of {@link StrategyOptions}, for studies that pass them on. */
export function strategyEntries(): StrategyEntries {
  return {
    utilities: v.lazy((given) =>
      typeof given === "function" ? v.custom<UtilityFunction>(() => true) : utilityModelSchema(),
    ),
    beliefs: v.optional(beliefsOption()),
    examRank: v.optional(v.string()),
    outside: v.optional(finiteNumber()),
    admissions: admissionsOption(),
    cost: v.optional(finiteNumber(0), 0),
    available: v.optional(availableOption()),
    seed: seedOption(),
  };
}

/** One choice on a best list. */
export type ListRow = Record<"applicant" | "program", string> &
  Record<"rank" | "score" | "utility" | "chance", number>;

/** Every applicant's best list under each of some caps. */
export class StrategicLists extends Printable {
  readonly caps: readonly number[];
  /** The national rank of each applicant, in the order of the applicants' table. */
  readonly ranks: Float64Array;
  private lookUp?: {
    utilities: PersonalUtilities;
    applicants: Map<string, number>;
    programs: Map<string, number>;
  };
  private last?: { applicant: number; utilities: Float64Array };

  /** @internal */
  constructor(
    private readonly cohort: CohortLists,
    private readonly input: BestListsInput,
    private readonly batches: readonly ListBatch[][],
    /** The beliefs that the applicants held. */
    readonly beliefs: AdmissionBeliefs,
  ) {
    super();
    this.caps = input.caps;
    this.ranks = input.ranks;
  }

  /**
   * The cohort with the lists under one cap. Its applications run by applicant and rank, and have a
   * `score` (minus the national rank), the `utility` above the outside option, and the `chance` believed.
   */
  at(cap: number): { applicants: Table; programs: Table; applications: Table<ListRow> } {
    const k = this.caps.indexOf(cap);
    if (k < 0)
      throw new AdmError(
        "invalid-option",
        `There are lists for the caps ${this.caps.join(", ")}, but not for ${cap}.`,
      );
    const { market, space } = this.cohort;
    const batches = this.batches.map((batch) => batch[k]);
    const start = new Int32Array(this.ranks.length + 1);
    for (const { applicants, lengths } of batches)
      for (const [at, a] of applicants.entries()) start[a + 1] = lengths[at];
    for (let a = 1; a < start.length; a++) start[a] += start[a - 1];
    const [applicant, program, rank] = [0, 1, 2].map(
      () => new Int32Array(start[this.ranks.length]),
    );
    const [score, utility, chance] = [0, 1, 2].map(() => new Float64Array(rank.length));
    for (const batch of batches) {
      let from = 0;
      for (const a of batch.applicants) {
        for (let row = start[a]; row < start[a + 1]; row++, from++) {
          applicant[row] = a;
          program[row] = batch.program[from];
          rank[row] = row - start[a] + 1;
          score[row] = -this.ranks[a];
          utility[row] = batch.utility[from];
          chance[row] = batch.chance[from];
        }
      }
    }
    const applications = new Table<ListRow>(
      [
        ["applicant", labelColumn(applicant, market.applicantIds)],
        ["program", labelColumn(program, market.programIds)],
        ...toTable({ rank, score, utility, chance }).columns,
      ],
      { name: "applications" },
    );
    return { applicants: space.applicants, programs: space.programs, applications };
  }

  /** What any program, listed or not, is worth to an applicant above the outside option; 0 for null. */
  utility(applicant: string, program: string | null): number {
    const { applicantIds, programIds } = this.cohort.market;
    const positions = (ids: readonly string[]): Map<string, number> =>
      new Map(ids.map((id, at) => [id, at]));
    this.lookUp ??= {
      utilities: personalUtilities(this.cohort, this.input, CALLER),
      applicants: positions(applicantIds),
      programs: positions(programIds),
    };
    const a = this.lookUp.applicants.get(applicant);
    if (a === undefined)
      throw new AdmError("invalid-option", `utility: there is no applicant ${quote(applicant)}.`);
    if (program === null) return 0;
    const j = this.lookUp.programs.get(program);
    if (j === undefined)
      throw new AdmError("invalid-option", `utility: there is no program ${quote(program)}.`);
    if (this.last?.applicant !== a)
      this.last = { applicant: a, utilities: this.lookUp.utilities.of(a) };
    return this.last.utilities[j];
  }

  override toString(): string {
    return `The best lists of ${plural(this.ranks.length, "applicant")} under the caps ${this.caps.join(", ")}.\n${this.beliefs}`;
  }
}

/**
 * The list that each applicant does best to submit under each cap, given their utilities and their
 * chances. The lists may hold any program, not only those in the cohort's own applications, which
 * may be empty.
 *
 * @example
 * const lists = await strategicLists(cohort, { caps: [10, 100], utilities: fit });
 * const matching = deferredAcceptance(createMarket(lists.at(10)));
 */
export async function strategicLists<D extends MarketData>(
  cohort: D,
  options: StrategicListsOptions<PersonColumn<D>>,
): Promise<StrategicLists> {
  const given = checked(
    optionsSchema({ ...strategyEntries(), ...runEntries(), caps: capsOption() }),
    options,
    CALLER,
  );
  const { utilities, outside, admissions, cost, caps, seed, available } = given;
  const pairs = typeof utilities === "function" ? {} : (utilities.pairs ?? {});
  const lists = readCohort(cohort, pairs);
  const ranks = nationalRanks(lists, given.examRank, CALLER);
  const beliefs = given.beliefs ?? usualBeliefs(lists, ranks, CALLER);
  const input: BestListsInput = {
    ...{ utilities, outside, admissions, cost, caps, seed, pairs, ranks },
    applicants: lists.space.applicants,
    programs: lists.space.programs,
    curves: beliefs.curves,
    positions: beliefs.positionsOf(lists.market.programIds),
    available:
      typeof available === "object" ? toTable(available, { name: "available" }) : available,
  };
  const batches: ListBatch[][] = [];
  let choices = 0;
  const count = Math.ceil(ranks.length / BATCH);
  const keep = (batch: ListBatch[]): void => {
    batches.push(batch);
    for (const { program } of batch) choices += program.length;
    if (choices <= MOST_CHOICES) return;
    const message = `${CALLER}: the lists pass the limit of 100 million choices over all caps. Give fewer or lower caps.`;
    throw new AdmError("limit-exceeded", message);
  };
  const reference = { module: "@adm/matching/tasks", export: "bestLists" };
  await runReplicates("lists", { task: bestLists, reference, input, count }, keep, given);
  return new StrategicLists(lists, input, batches, beliefs);
}
