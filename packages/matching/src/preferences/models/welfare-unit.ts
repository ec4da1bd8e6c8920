import { AdmError, type WelfareUnit } from "@adm/core";
import {
  checked,
  formatNumber,
  numberColumn,
  numbersOf,
  quote,
  suggest,
  withColumn,
} from "@adm/core/authoring";
import { parseFormula } from "@adm/core/formula";
import { mean, sequence, standardDeviation } from "@adm/core/numeric";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { readCohort } from "../design/cohort";
import { MeanUtility, type UtilityModel, utilityModelSchema } from "./utility-model";

/**
 * What one more unit of a disliked column, such as a kilometer of `distance` or a unit of fees,
 * costs in utility. Dividing a gain in utility by it gives the gain in that unit.
 *
 * It is the model's slope, averaged over the applicants at their first choices. If utility does not
 * fall with the column, there or at the column's least value, the conversion would mislead and is refused.
 *
 * @param unit - A column, or `"utility"`. By default it is `distance`, taken as kilometers, if the model has it.
 */
export function welfareUnit(cohort: MarketData, model: UtilityModel, unit?: string): WelfareUnit {
  const caller = "welfareUnit";
  const plain = checked(utilityModelSchema(), model, caller);
  const usual = parseFormula(plain.formula).inputs.includes("distance") ? "distance" : "utility";
  const column = checked(v.optional(v.string(), usual), unit, caller);
  if (column === "utility") return { name: column, utility: 1 };
  const { market, space } = readCohort(cohort, plain.pairs);
  const utility = new MeanUtility(plain, space, caller);
  if (!utility.inputs.includes(column)) {
    const message = `Welfare cannot be given in ${quote(column)}: the model does not use it. ${suggest(column, utility.inputs)}`;
    throw new AdmError("invalid-option", message);
  }
  const { listStart, program, programIds } = market;
  const everyone = sequence(market.applicantIds.length);
  const applicants =
    program.length > 0 ? everyone.filter((a) => listStart[a] < listStart[a + 1]) : everyone;
  // Before anyone has a list, the programs take turns.
  const rows = utility.rows(
    applicants,
    applicants.map((a) => program[listStart[a]] ?? a % programIds.length),
  );
  const values = numbersOf(rows, column);
  const step = 1e-6 * (standardDeviation(values) || 1);
  const utilityAt = (moved: Float64Array): number =>
    mean(utility.of(withColumn(rows, column, numberColumn(moved))));
  const costAt = (from: Float64Array): number =>
    (utilityAt(from) - utilityAt(from.map((value) => value + step))) / step;
  const cost = costAt(values);
  const least = Math.min(
    cost,
    costAt(values.slice().fill(values.reduce((a, b) => Math.min(a, b), Infinity))),
  );
  if (least > 0) return { name: column === "distance" ? "km" : column, utility: cost };
  const message = `Welfare cannot be given in ${quote(column)}: in this model applicants do not dislike it (one more unit adds ${formatNumber(-least, 3)} to utility). Choose another unit, or "utility".`;
  throw new AdmError("not-identified", message);
}
