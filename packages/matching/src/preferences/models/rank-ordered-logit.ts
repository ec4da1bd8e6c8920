import { AdmError, type ColumnName, type Data } from "@adm/core";
import { checked } from "@adm/core/authoring";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { capOption } from "../portfolio/portfolio";
import type { ChoiceFit } from "./choice-fit";
import { availableOption } from "../design/menus";
import { readChoices } from "../design/read-choices";
import { type ChoiceModelOptions, choiceModelSchema, fitChoices } from "../logit/fit-choices";
import { orderAmongListed, truthTelling } from "../logit/readings";

/** The columns that describe a person: those of the one table, or of a cohort's applicants. */
export type PersonColumn<D> = D extends MarketData
  ? D extends { readonly applicants: infer Applicants }
    ? ColumnName<Applicants>
    : string
  : ColumnName<D>;

/** Options of {@link rankOrderedLogit}. */
export interface RankOrderedLogitOptions<
  Name extends string = string,
> extends ChoiceModelOptions<Name> {
  /** With one table, the column that says whose option each row is. */
  readonly person?: Name;
  /**
   * `"worse"`, the default, is truth-telling: each listed option beats every unlisted one.
   * `"ignored"` uses only the order of the listed.
   */
  readonly unlisted?: "worse" | "ignored";
  /**
   * Adds the option of going nowhere, with utility 0. A list shorter than `cap` then shows that it
   * beats all the unlisted, and the intercept and a person's own columns can be estimated.
   */
  readonly outside?: boolean;
  /** The longest list allowed. Choices past it count as not listed. */
  readonly cap?: number;
  /**
   * Each person's own choice set: a condition such as `"exam >= minimum"`, or for a cohort a table of
   * `applicant` and `program`. By default it is all of a person's rows, or all programs.
   */
  readonly available?: string | Data;
}

/**
 * Estimates tastes from ranked lists, by the rank-ordered logit of Beggs, Cardell and Hausman
 * ("Assessing the Potential Demand for Electric Cars").
 *
 * `data` is either one table with a row for each person and option, where a blank rank means not
 * listed, or a cohort's `{ applicants, programs, applications }`. On a cohort the formula may mix the
 * applicants' and the programs' columns, and no row is built for each pair.
 *
 * Both readings of a list are biased when people leave out what they cannot get. For such lists use
 * {@link stabilityLogit} or {@link preferenceBounds}.
 *
 * @example
 * rankOrderedLogit(rows, "rank ~ own + platform", { person: "person" }).coefficients.own;
 * rankOrderedLogit(cohort, "rank ~ distance + distance:gender + major", { cluster: "city" });
 */
export function rankOrderedLogit<D extends Data | MarketData>(
  data: D,
  formula: string,
  options: RankOrderedLogitOptions<PersonColumn<D>> = {},
): ChoiceFit {
  const caller = "rankOrderedLogit";
  const schema = choiceModelSchema({
    person: v.optional(v.string()),
    unlisted: v.optional(v.picklist(["worse", "ignored"]), "worse"),
    outside: v.optional(v.boolean(), false),
    cap: v.optional(capOption()),
    available: availableOption(),
  });
  const given = checked(schema, options, caller);
  const { outside, person } = given;
  const truthful = given.unlisted === "worse";
  if (outside && !truthful) {
    const message = `${caller}: the order of the listed says nothing about the outside option, so "outside" needs unlisted: "worse".`;
    throw new AdmError("invalid-option", message);
  }
  const choices = readChoices(data, formula, { ...given, caller });
  return fitChoices(
    caller,
    choices,
    truthful ? truthTelling(choices, outside) : orderAmongListed(choices),
    given,
    {
      reading: truthful ? "truth-telling" : "order-among-listed",
      outside,
      tastes: "independent",
      person,
    },
  );
}
