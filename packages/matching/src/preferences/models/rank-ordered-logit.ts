import { AdmError, type ColumnName, type Data, type Loader } from "@adm/core";
import { checked, loaderOf } from "@adm/core/authoring";
import { defineKind, type ModelKind } from "@adm/core/model";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { capOption } from "../portfolio/portfolio";
import { CHOICE_MODEL, ChoiceFit, restoreChoiceParts } from "./choice-fit";
import { availableOption } from "../design/menus";
import { readChoices } from "../design/read-choices";
import {
  type ChoiceModelOptions,
  choiceModelSchema,
  type ChoiceSettings,
  fitChoices,
} from "./fit-choices";
import { orderAmongListed, truthTelling } from "../logit/list-assumptions";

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

type Settings = ChoiceSettings & RankOrderedLogitOptions & { readonly outside: boolean };

const CALLER = "rankOrderedLogit";

function settingsSchema(): v.GenericSchema<unknown, Settings> {
  return choiceModelSchema({
    person: v.optional(v.string()),
    unlisted: v.optional(v.picklist(["worse", "ignored"]), "worse"),
    outside: v.optional(v.boolean(), false),
    cap: v.optional(capOption()),
    available: availableOption(),
  });
}

function fitLists(
  data: Data | MarketData,
  formula: string,
  settings: Settings,
  rowWeights?: Float64Array,
): ChoiceFit {
  const { outside, person, cluster = person } = settings;
  const truthful = settings.unlisted === "worse";
  if (outside && !truthful) {
    const message = `${CALLER}: the order of the listed says nothing about the outside option, so "outside" needs unlisted: "worse".`;
    throw new AdmError("invalid-option", message);
  }
  const choices = readChoices(data, formula, { ...settings, caller: CALLER, rowWeights });
  const assumption = truthful ? truthTelling(choices, outside) : orderAmongListed(choices);
  const parts = fitChoices(CALLER, choices, assumption, settings, {
    assumption: truthful ? "truth-telling" : "order-among-listed",
    outside,
    tastes: "independent",
    person,
    // A resample must keep each person's rows together.
    options: person === undefined ? undefined : { ...settings, cluster, onProgress: undefined },
  });
  return new ChoiceFit(choiceModelKind, parts);
}

/** How choice models are opened and refitted, also by a worker. */
export const choiceModelKind: ModelKind<ChoiceFit> = /* @__PURE__ */ defineKind({
  kind: CHOICE_MODEL,
  reference: { module: "@adm/matching/tasks", export: "choiceModelKind" },
  fit(data, { formula, options }, { weights }) {
    if ("person" in options) return fitLists(data, formula, options as Settings, weights);
    const message = `Only a choice model of one table can be refitted on resampled rows. For a cohort, use "cluster" for the errors and holdOutApplicants to validate.`;
    throw new AdmError("invalid-option", message);
  },
  open: (saved) => new ChoiceFit(choiceModelKind, restoreChoiceParts(saved, settingsSchema())),
});

/** Opens a choice model that `toJSON()` saved, from the object or its JSON text. */
export const loadChoiceModel: Loader<ChoiceFit> = /* @__PURE__ */ loaderOf([choiceModelKind]);

/**
 * Estimates preferences from ranked lists, by the rank-ordered logit of Beggs, Cardell and Hausman
 * ("Assessing the Potential Demand for Electric Cars").
 *
 * `data` is either one table with a row for each person and option, where a blank rank means not
 * listed, or a cohort's `{ applicants, programs, applications }`. On a cohort the formula may mix the
 * applicants' and the programs' columns, and no row is built for each pair.
 *
 * Both assumptions about a list are biased when people leave out what they cannot get. For such lists use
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
  return fitLists(data, formula, checked(settingsSchema(), options, CALLER));
}
