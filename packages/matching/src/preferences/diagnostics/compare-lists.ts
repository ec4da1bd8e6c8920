import { AdmError, type Data, type ListComparison } from "@adm/core";
import {
  checked,
  formatNumber,
  formatTable,
  optionsSchema,
  Printable,
  tableOfRows,
  wholeNumber,
} from "@adm/core/authoring";
import { mean } from "@adm/core/numeric";
import * as v from "valibot";
import { valuesAt } from "../../allocation/market/market-tables";
import { type AdmissionBeliefs, beliefsOption } from "../beliefs/beliefs";
import { chanceReader } from "../beliefs/chances";
import type { MarketData } from "../../allocation/market/create-market";
import { type CohortLists, nationalRanks, readCohort } from "../design/cohort";
import { type PairColumns, pairsOption } from "../design/pair-columns";
import type { PersonColumn } from "../models/rank-ordered-logit";
import {
  frequencies,
  listLengths,
  profileRows,
  profileTable,
  usualVariables,
  valuesOfChoices,
} from "./list-profiles";

const CALLER = "compareLists";
const NAMES = ["actual", "predicted"] as const;

/** Options of {@link compareLists}. */
export interface CompareListsOptions<Name extends string = string> {
  /** The longest list allowed; by default the longest that was submitted. */
  readonly cap?: number;
  /** Adds each choice's `chance` of admission to what is compared. */
  readonly beliefs?: AdmissionBeliefs;
  /** With `beliefs`, the applicants' column of national ranks, as in `strategicLists`. */
  readonly examRank?: Name;
  /** Columns of the programs or pairs to compare; by default `distance` and `selectivity`, where they exist. */
  readonly variables?: readonly string[];
  /** Columns of an applicant and a program together, as in `rankOrderedLogit`. */
  readonly pairs?: PairColumns;
}

/** The result of {@link compareLists}. */
export class ComparedLists extends Printable implements ListComparison {
  constructor(
    readonly summary: ListComparison["summary"],
    readonly overlap: number,
    readonly sameFirst: number,
    readonly lengths: ListComparison["lengths"],
    readonly profiles: ListComparison["profiles"],
  ) {
    super();
  }

  override toString(): string {
    const [overlap, first] = [this.overlap, this.sameFirst].map((share) =>
      formatNumber(100 * share, 3),
    );
    return `${formatTable(this.summary)}\nThe predicted lists hold ${overlap}% of the actual choices, and ${first}% have the same first choice.`;
  }
}

function chancesOfChoices(
  { market }: CohortLists,
  beliefs: AdmissionBeliefs,
  ranks: Float64Array,
): Float64Array {
  const { listStart } = market;
  const positions = valuesAt(beliefs.positionsOf(market.programIds), market.program);
  const read = chanceReader(beliefs.curves);
  const chances = new Float64Array(positions.length);
  ranks.forEach((rank, a) =>
    read(rank, positions.subarray(listStart[a], listStart[a + 1]), chances.subarray(listStart[a])),
  );
  return chances;
}

function agreement(
  actual: CohortLists,
  predicted: CohortLists,
): { overlap: number; sameFirst: number } {
  const listOf = ({ market }: CohortLists, a: number): Int32Array =>
    market.program.subarray(market.listStart[a], market.listStart[a + 1]);
  const predictedFor = new Int32Array(actual.market.programIds.length).fill(-1);
  let [listing, overlap, sameFirst] = [0, 0, 0];
  actual.market.applicantIds.forEach((_, a) => {
    const [real, guess] = [listOf(actual, a), listOf(predicted, a)];
    if (real.length === 0) return;
    for (const j of guess) predictedFor[j] = a;
    listing++;
    overlap += real.filter((j) => predictedFor[j] === a).length / real.length;
    if (real[0] === guess[0]) sameFirst++;
  });
  return { overlap: overlap / listing, sameFirst: sameFirst / listing };
}

/**
 * Sets predicted lists beside those that a cohort submitted: their lengths, and how chances, distance
 * and selectivity run down them. Use it on held-out applicants, or on another year under another cap.
 * Taste shocks are drawn, so even a true model matches few single choices; judge by the patterns.
 *
 * @example
 * const lists = await strategicLists(nextYear, { caps: 150, utilities: fit, beliefs });
 * compareLists(nextYear, lists.at(150).applications, { beliefs });
 */
export function compareLists<D extends MarketData>(
  cohort: D,
  predicted: Data,
  options: CompareListsOptions<PersonColumn<D>> = {},
): ComparedLists {
  const schema = optionsSchema({
    cap: v.optional(wholeNumber(1)),
    beliefs: v.optional(beliefsOption()),
    examRank: v.optional(v.string()),
    variables: v.optional(v.array(v.string())),
    pairs: pairsOption(),
  });
  const { beliefs, examRank: rank, pairs, ...given } = checked(schema, options, CALLER);
  const actual = readCohort(cohort, pairs);
  if (actual.market.program.length === 0)
    throw new AdmError("invalid-data", `${CALLER}: the cohort has no applications.`);
  const both = [
    actual,
    readCohort(
      {
        applicants: actual.space.applicants,
        programs: actual.space.programs,
        applications: predicted,
      },
      pairs,
    ),
  ];
  const lengths = both.map(listLengths);
  const counts = lengths.map(frequencies);
  const cap = given.cap ?? counts[0].length - 1;
  const variables = (given.variables ?? usualVariables(actual)).map((name) => ({
    name,
    values: both.map((lists) => valuesOfChoices(lists, name)),
  }));
  if (beliefs) {
    const ranks = nationalRanks(actual, rank, CALLER);
    variables.unshift({
      name: "chance",
      values: both.map((lists) => chancesOfChoices(lists, beliefs, ranks)),
    });
  }
  const measures = [
    { name: "listings", values: lengths },
    { name: "full lists", values: lengths.map((each) => each.map((length) => +(length >= cap))) },
    ...variables,
  ];
  const summary = measures.map(({ name, values }) => {
    const [actual, predicted] = values.map((each) =>
      mean(each.filter((value) => !Number.isNaN(value))),
    );
    return { measure: name, actual, predicted };
  });
  const shares = NAMES.flatMap((lists, k) =>
    counts[k].flatMap((count, length) =>
      count > 0 ? { lists, length, applicants: count, share: count / lengths[k].length } : [],
    ),
  );
  const profiles = variables.flatMap(({ name, values }) =>
    NAMES.flatMap((group, k) =>
      profileRows(both[k], name, values[k], { name: group, has: () => true }),
    ),
  );
  const { overlap, sameFirst } = agreement(actual, both[1]);
  return new ComparedLists(
    tableOfRows(["measure", "actual", "predicted"], summary),
    overlap,
    sameFirst,
    tableOfRows(["lists", "length", "applicants", "share"], shares),
    profileTable(profiles),
  );
}
