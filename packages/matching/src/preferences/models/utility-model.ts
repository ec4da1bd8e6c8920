import { AdmError, type ErrorCode, type Table } from "@adm/core";
import { finiteNumber, optionsSchema, quote, suggest } from "@adm/core/authoring";
import { encodeRows, type Encoding, linearPredictor, parseFormula } from "@adm/core/formula";
import * as v from "valibot";
import { layOutOnCohort } from "../design/cohort-choices";
import { cohortDesign, coveringTable } from "../design/cohort-design";
import type { ChoiceDesign } from "../design/design";
import { type PairColumns, pairsOption } from "../design/pair-columns";
import type { PairSpace } from "../design/pair-space";

/**
 * The taste shocks, or the part of utility that no column explains, as standard Gumbel draws: one for each program
 * (`"independent"`), one for each major plus one for each school (the two columns), or `"none"`.
 */
export type Tastes = "independent" | "none" | { readonly major: string; readonly school: string };

/** What programs are worth to applicants. Every fitted choice model is one, or write your own. */
export interface UtilityModel {
  /** As in `"utility ~ distance + distance:gender + selectivity"`. */
  readonly formula: string;
  /** By term, as a fit names them. A term left out counts 0. */
  readonly coefficients: Readonly<Record<string, number>>;
  readonly pairs?: PairColumns;
  /** `"independent"` by default. */
  readonly tastes?: Tastes;
  /** Whether utility is counted from an outside option at 0. */
  readonly outside?: boolean;
  /** A fit's levels and transformations. Without it they come from the cohort. */
  readonly encoding?: Encoding;
}

export function tastesSchema(): v.GenericSchema<Tastes> {
  const two = optionsSchema({ major: v.string(), school: v.string() });
  return v.union([v.picklist(["independent", "none"]), two]);
}

/** The schema of a {@link UtilityModel}, which reads a fit as plain data. */
export function utilityModelSchema(): v.GenericSchema<unknown, UtilityModel> {
  const entries = {
    formula: v.string(),
    coefficients: v.record(v.string(), finiteNumber()),
    pairs: pairsOption(),
    tastes: v.optional(tastesSchema(), "independent"),
    outside: v.optional(v.boolean(), false),
  };
  const fitted = v.object({
    ...entries,
    encoding: v.custom<Encoding>((value) => typeof value === "object"),
  });
  return v.lazy((given) => (Object(given).encoding ? fitted : optionsSchema(entries)));
}

/** A coefficient for each term. One that names no term is an error. */
export function coefficientVector(
  terms: readonly string[],
  coefficients: UtilityModel["coefficients"],
  code: ErrorCode = "invalid-option",
): Float64Array {
  const position = new Map(terms.map((term, j) => [term, j]));
  const beta = new Float64Array(terms.length);
  for (const [term, value] of Object.entries(coefficients)) {
    const j = position.get(term);
    if (j === undefined)
      throw new AdmError(code, `The formula has no term ${quote(term)}. ${suggest(term, terms)}`);
    beta[j] = value;
  }
  return beta;
}

/** A utility model on one cohort. */
export class MeanUtility {
  readonly encoding: Encoding;
  readonly inputs: readonly string[];
  readonly beta: Float64Array;

  constructor(
    model: UtilityModel,
    readonly space: PairSpace,
    private readonly caller: string,
  ) {
    this.inputs = parseFormula(model.formula, model.encoding?.others).inputs;
    space.refuseBlanks(this.inputs, "applicant");
    space.refuseBlanks(this.inputs, "program");
    this.encoding = model.encoding ?? layOutOnCohort(space, model.formula, caller).encoding;
    this.beta = coefficientVector(encodeRows(this.encoding, []).terms, model.coefficients);
  }

  /** The model's columns for applicant `applicants[k]` at program `programs[k]`. */
  rows(applicants: Int32Array, programs: Int32Array): Table {
    return this.space.table([...new Set(["program", ...this.inputs])], applicants, programs);
  }

  /** The utility of each of those rows. A level that the fit never saw gets the average effect. */
  of(rows: Table): Float64Array {
    return linearPredictor(encodeRows(this.encoding, rows), this.beta);
  }

  /** The design over every applicant and program. */
  design(): ChoiceDesign {
    const { space, encoding, caller } = this;
    const rows = encodeRows(
      encoding,
      coveringTable(space, parseFormula(encoding.formula, encoding.others)),
    );
    const [unseen] = rows.unseen;
    if (unseen) {
      const message = `${caller}: the model has no estimate for ${quote(unseen.levels[0])} in ${quote(unseen.name)}. Fit it on data that has this level.`;
      throw new AdmError("invalid-data", message);
    }
    if (rows.missing.includes(1))
      throw new AdmError(
        "invalid-data",
        `${caller}: a term of ${quote(encoding.formula)} is not finite for some applicants or programs.`,
      );
    return cohortDesign(space, rows, encoding, false);
  }
}
