import { AdmError, type Data, type PlacementValues, toTable, type WelfareUnit } from "@adm/core";
import {
  checked,
  formatTable,
  optionsSchema,
  Printable,
  quote,
  tableOfRows,
} from "@adm/core/authoring";
import {
  clamp,
  levelOption,
  mean,
  normalQuantile,
  quantiles,
  sequence,
  standardDeviation,
} from "@adm/core/numeric";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import * as v from "valibot";
import type { MarketData } from "../../allocation/market/create-market";
import { readAllocation } from "../../allocation/audit/official-seating";
import { valuesAt } from "../../allocation/market/market-tables";
import { deferredAcceptance } from "../../allocation/mechanisms/deferred-acceptance";
import { readCohort, requireSeats } from "../design/cohort";
import { MeanUtility, type UtilityModel, utilityModelSchema } from "../models/utility-model";
import { welfareUnit } from "../models/welfare-unit";
import { frequencies } from "./list-profiles";

const CALLER = "valuePlacements";
const BINS = 30;

/** One year's cohort and where it was placed. */
export interface PlacedYear extends MarketData {
  /** What to call the year. */
  readonly year: string | number;
  /** `applicant` and `program`. By default deferred acceptance runs on the applications. */
  readonly placements?: Data;
}

/** The result of {@link valuePlacements}. */
export class ValuedPlacements extends Printable implements PlacementValues {
  constructor(
    readonly unit: WelfareUnit,
    readonly table: PlacementValues["table"],
    readonly distribution: PlacementValues["distribution"],
  ) {
    super();
  }

  override toString(): string {
    return `The mean utility of a placement, and its change in ${this.unit.name}:\n${formatTable(this.table)}`;
  }
}

function utilitiesOf(
  year: PlacedYear,
  model: UtilityModel,
): { values: Float64Array; unplaced: number } {
  const cohort = readCohort(year, model.pairs);
  if (!year.placements) requireSeats(cohort, CALLER);
  const program = year.placements
    ? readAllocation(cohort.market, year.placements)
    : deferredAcceptance(cohort.market).program;
  const placed = sequence(program.length).filter((a) => program[a] >= 0);
  const utility = new MeanUtility(model, cohort.space, CALLER);
  const values = utility.of(utility.rows(placed, valuesAt(program, placed)));
  if (placed.length > 0 && values.every(Number.isFinite))
    return { values, unplaced: program.length - placed.length };
  const cause =
    placed.length > 0
      ? "a term of the model is not finite for some placements"
      : "nobody is placed";
  throw new AdmError("invalid-data", `${CALLER}: in ${quote(year.year)} ${cause}.`);
}

/**
 * Values several years' real placements at one model's estimates, as Ekbatani does for the years
 * before and after Iran raised its cap. It uses the mean utility of the placed, since nobody's own
 * taste shocks are seen. The errors take the estimates as known, and other changes between the years count too.
 *
 * @example
 * valuePlacements([{ year: 2012, ...before }, { year: 2013, ...after }], fit).table;
 */
export function valuePlacements(
  years: readonly PlacedYear[],
  model: UtilityModel,
  options: { readonly unit?: string; readonly level?: number } = {},
): ValuedPlacements {
  checked(
    v.pipe(v.array(v.looseObject({ year: v.union([v.string(), v.number()]) })), v.minLength(1)),
    years,
    CALLER,
  );
  const given = checked(
    optionsSchema({ unit: v.optional(v.string()), level: levelOption() }),
    options,
    CALLER,
  );
  const plain = checked(utilityModelSchema(), model, CALLER);
  const unit = welfareUnit(years[0], plain, given.unit);
  const valued = years.map((year) => ({ year: String(year.year), ...utilitiesOf(year, plain) }));
  const variance = (values: Float64Array): number => standardDeviation(values) ** 2 / values.length;
  const first = valued[0].values;
  const critical = normalQuantile((1 + given.level) / 2);
  const rows = valued.map(({ year, values, unplaced }, k) => {
    const change = (mean(values) - mean(first)) / unit.utility;
    const standardError =
      k === 0 ? 0 : Math.sqrt(variance(values) + variance(first)) / unit.utility;
    const [lower, upper] = [change - critical * standardError, change + critical * standardError];
    return {
      year,
      placed: values.length,
      unplaced,
      utility: mean(values),
      change,
      standardError,
      lower,
      upper,
    };
  });
  // The outer bins take the tails, and a bin of under 5 is left out, so that no one person's value shows.
  const all = Float64Array.from(valued.flatMap(({ values }) => [...values]));
  const tail = clamp(FEWEST_PEOPLE / all.length, 0.005, 0.5);
  const [least, most] = quantiles(all, [tail, 1 - tail]);
  const width = (most - least) / BINS || 1;
  const distribution = valued.flatMap(({ year, values }) => {
    const counts = frequencies(
      values.map((value) => Math.min(Math.max(Math.floor((value - least) / width), 0), BINS - 1)),
    );
    return counts.flatMap((count, bin) =>
      count > 0 && count < FEWEST_PEOPLE
        ? []
        : { year, utility: least + (bin + 0.5) * width, share: count / values.length },
    );
  });
  return new ValuedPlacements(
    unit,
    toTable(rows),
    tableOfRows(["year", "utility", "share"], distribution),
  );
}
