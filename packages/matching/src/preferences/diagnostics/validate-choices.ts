import { AdmError, type Seed, type Table, take } from "@adm/core";
import {
  checked,
  drawsById,
  formatNumber,
  optionsSchema,
  plural,
  Printable,
  seedOption,
} from "@adm/core/authoring";
import { levelOption, logistic, mean, sequence, standardDeviation } from "@adm/core/numeric";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { applicantOfChoices } from "../../allocation/market/market-tables";
import { readCohort, readPairs } from "../design/cohort";
import { forRevealedPairs, readBundles } from "../models/revealed-pairs";
import { MeanUtility, type UtilityModel, utilityModelSchema } from "../models/utility-model";

/** The choices valued at a time, which bounds the memory that their columns take. */
const CHUNK = 250_000;

type Tables = Record<"applicants" | "programs" | "applications", Table>;

/**
 * Splits a cohort's applicants at random, by the seed and their ids. Both parts keep every program
 * and all its seats, so give `stabilityLogit` the whole market's `cutoff` and `placements`.
 *
 * @example
 * const { training, heldOut } = holdOutApplicants(cohort, { share: 0.2 });
 * validateChoices(heldOut, twoDimensionalLogit(training, formula));
 */
export function holdOutApplicants(
  cohort: MarketData,
  options: { readonly share?: number; readonly seed?: Seed } = {},
): { training: Tables; heldOut: Tables } {
  const schema = optionsSchema({
    share: v.optional(levelOption().wrapped, 0.2),
    seed: seedOption(),
  });
  const { share, seed } = checked(schema, options, "holdOutApplicants");
  const { market, space } = readCohort(cohort);
  const draws = drawsById(market.applicantIds, seed, "held out");
  const { applicant } = readPairs(cohort.applications, "applications", market);
  const [training, heldOut] = [false, true].map((isHeld) => ({
    applicants: take(
      space.applicants,
      sequence(draws.length).filter((a) => draws[a] < share === isHeld),
    ),
    programs: space.programs,
    applications: take(
      cohort.applications,
      sequence(applicant.length).filter((row) => draws[applicant[row]] < share === isHeld),
    ),
  }));
  return { training, heldOut };
}

/** How well a model orders the choices on lists. Each figure is a mean over applicants. */
export class ChoiceValidation extends Printable {
  /** The applicants with a pair to compare. */
  readonly applicants: number;
  /** The share of pairs that the model puts in the listed order, where a tie counts half. Chance gives 0.5. */
  readonly accuracy: number;
  readonly standardError: number;
  /** Minus the log of the chance that the model gives a pair's order. Chance gives 0.693. */
  readonly logLoss: number;

  constructor(
    readonly pairs: number,
    accuracies: Float64Array,
    losses: Float64Array,
  ) {
    super();
    this.applicants = accuracies.length;
    this.accuracy = mean(accuracies);
    this.standardError = standardDeviation(accuracies) / Math.sqrt(accuracies.length);
    this.logLoss = mean(losses);
  }

  override toString(): string {
    const [accuracy, error] = [this.accuracy, this.standardError].map((share) =>
      formatNumber(100 * share, 3),
    );
    return `On ${plural(this.pairs, "pair")} of ${plural(this.applicants, "applicant")}, the model has ${accuracy}% in the listed order (standard error ${error}). Log loss: ${formatNumber(this.logLoss, 4)}, against 0.6931 by chance.`;
  }
}

/**
 * Scores a model on lists that it was not fitted to, by the order of their pairs: all pairs for
 * independent taste shocks, and those within a school or a major for two-dimensional ones.
 * A good score shows that the model predicts lists, not that its estimates are unbiased.
 */
export function validateChoices(cohort: MarketData, model: UtilityModel): ChoiceValidation {
  const caller = "validateChoices";
  const plain = checked(utilityModelSchema(), model, caller);
  const { market, space } = readCohort(cohort, plain.pairs);
  const { listStart, program } = market;
  const utility = new MeanUtility(plain, space, caller);
  const applicant = applicantOfChoices(market);
  const values = new Float64Array(program.length);
  for (let from = 0; from < values.length; from += CHUNK)
    values.set(
      utility.of(
        utility.rows(applicant.subarray(from, from + CHUNK), program.subarray(from, from + CHUNK)),
      ),
      from,
    );
  const bundles = typeof plain.tastes === "object" ? readBundles(space, plain.tastes) : undefined;
  const valueOf = new Float64Array(market.programIds.length);
  const [accuracies, losses]: number[][] = [[], []];
  let [pairs, right, loss] = [0, 0, 0];
  const score = (higher: number, lower: number): void => {
    const gap = valueOf[higher] - valueOf[lower];
    right += (Math.sign(gap) + 1) / 2;
    loss += Math.max(-gap, 0) - Math.log(logistic(Math.abs(gap)));
  };
  for (let a = 0; a + 1 < listStart.length; a++) {
    const list = program.subarray(listStart[a], listStart[a + 1]);
    for (let at = 0; at < list.length; at++) valueOf[list[at]] = values[listStart[a] + at];
    [right, loss] = [0, 0];
    const count = forRevealedPairs(bundles, list, score);
    if (count === 0) continue;
    pairs += count;
    accuracies.push(right / count);
    losses.push(loss / count);
  }
  if (pairs === 0)
    throw new AdmError(
      "not-identified",
      `${caller}: no list has two programs that can be compared.`,
    );
  return new ChoiceValidation(pairs, new Float64Array(accuracies), new Float64Array(losses));
}
