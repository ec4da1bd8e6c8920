import { checked } from "@adm/core/authoring";
import type { MarketData } from "../../allocation/market/create-market";
import { ChoiceFit } from "./choice-fit";
import { cohortChoices } from "../design/cohort-choices";
import { readRankedCohort } from "../design/read-choices";
import type { Assumption } from "../logit/choice-likelihood";
import { SharedSides } from "../logit/shared-sides";
import { type ChoiceModelOptions, choiceModelSchema, fitChoices } from "./fit-choices";
import { choiceModelKind, type PersonColumn } from "./rank-ordered-logit";
import { dimensionEntries, type Dimensions, readBundles } from "./revealed-pairs";

/** Options of {@link twoDimensionalLogit}. One person's pairs overlap, so `vcov` is `"robust"` by default. */
export interface TwoDimensionalOptions<Name extends string = string>
  extends ChoiceModelOptions<Name>, Dimensions {}

/**
 * Estimates the two-dimensional model of Ekbatani's "Cost of Strategic Play in Centralized School
 * Choice Mechanisms", in which an applicant has one taste shock for each major and one for each school.
 *
 * It solves the paper's moment equalities: over the {@link revealedPairs}, the gap between the order
 * seen and its logistic probability is uncorrelated with each term. That holds if whether two
 * programs are both listed does not depend on the taste shocks for them. {@link preferenceBounds} uses the
 * inequalities, which need no such assumption.
 *
 * @example
 * twoDimensionalLogit(cohort, "rank ~ distance + selectivity + major + major:gender");
 */
export function twoDimensionalLogit<D extends MarketData>(
  cohort: D,
  formula: string,
  options: TwoDimensionalOptions<PersonColumn<D>> = {},
): ChoiceFit {
  const caller = "twoDimensionalLogit";
  const given = checked(choiceModelSchema(dimensionEntries()), options, caller);
  const lists = readRankedCohort(cohort, formula, given.pairs);
  const tastes = { major: given.major, school: given.school };
  const bundles = readBundles(lists.space, tastes);
  const choices = cohortChoices(lists, formula, { ...given, caller });
  const pairs = new SharedSides(bundles.major, bundles.school);
  const assumption: Assumption = {
    longestMenu: choices.longestMenu,
    menu: choices.list,
    ignoresMenu: true,
    add(person, _, to, weight) {
      const list = choices.list(person);
      to.addPairs(list, pairs.of(list), weight);
      return pairs.count;
    },
  };
  const about = { assumption: "two-dimensional", outside: false, tastes } as const;
  const parts = fitChoices(
    caller,
    choices,
    assumption,
    { ...given, vcov: given.vcov ?? "robust" },
    about,
  );
  return new ChoiceFit(choiceModelKind, parts);
}
