import { type ColumnName, type Data, type Model, type ScoreRow, toTable } from "@adm/core";
import { checked, formatTable, optionsSchema, plural, Printable } from "@adm/core/authoring";
import { describeLeftOut, type LeftOut, leftOutCounts } from "@adm/core/formula";
import { crossProduct, mean, rankDeviation, sumOfSquares } from "@adm/core/numeric";
import { ranksWithin } from "./group-ranks";
import {
  checkModel,
  type ScoredRows,
  scoreRows,
  scoringEntries,
  type ScoringOptions,
  tableFor,
} from "./scored-rows";

/** How well predictions match actual values. */
export class Evaluation extends Printable {
  /** The number of rows scored. */
  readonly n: number;
  /** 1 less the squared error over the variance of these rows; below 0 if their mean does better. */
  readonly r2: number;
  /** The R² that shifting and scaling the predictions would reach. NaN if either side is constant. */
  readonly squaredCorrelation: number;
  readonly rmse: number;
  readonly mae: number;
  /** The mean of predicted less actual. */
  readonly bias: number;
  /** The mean distance between a person's predicted and actual rank: 0 at best, and ⅓ for chance. */
  readonly rankDeviation: number;
  readonly leftOut: LeftOut;
  /** The scored rows that got the pooled or the average effect for a level that training did not see. */
  readonly unseen: number;

  /** @internal */
  constructor({ actual, predicted, start, leftOut, unseen }: ScoredRows) {
    super();
    const errors = predicted.map((value, i) => value - actual[i]);
    const squares = sumOfSquares(errors, 0);
    const centers = [mean(actual), mean(predicted)];
    const [total, shared, , spread] = crossProduct([actual, predicted], { centers });
    const varies = (values: Float64Array): boolean => values.some((value) => value !== values[0]);
    this.n = actual.length;
    this.r2 = varies(actual) ? 1 - squares / total : NaN;
    this.squaredCorrelation =
      varies(actual) && varies(predicted) ? (shared / total) * (shared / spread) : NaN;
    this.rmse = Math.sqrt(squares / this.n);
    this.mae = mean(errors.map(Math.abs));
    this.bias = mean(errors);
    this.rankDeviation = rankDeviation(ranksWithin(actual, start), ranksWithin(predicted, start));
    this.leftOut = leftOut;
    this.unseen = unseen;
  }

  /** The measures, without anything about single rows. */
  toJSON(): object {
    const { squaredCorrelation, unseen } = this;
    return {
      ...measuresOf(this),
      squaredCorrelation,
      leftOut: leftOutCounts(this.leftOut),
      unseen,
    };
  }

  override toString(): string {
    return [formatTable(toTable([measuresOf(this)])), ...notesOf(this)].join("\n");
  }
}

/** The figures of an evaluation that tables show. */
export function measuresOf({ n, r2, rmse, mae, bias, rankDeviation }: Evaluation): ScoreRow {
  return { n, r2, rmse, mae, bias, rankDeviation };
}

/** Sentences on the rows that were left out or had an unseen level. */
export function notesOf({ leftOut, unseen }: Evaluation): string[] {
  const standIn = `${plural(unseen, "row")} with a level that has no effect of its own got the pooled or average effect.`;
  return [describeLeftOut(leftOut), unseen > 0 ? standIn : ""].filter(Boolean);
}

/**
 * Scores any model on some rows: on its training rows for the in-sample fit, and on others for
 * the out-of-sample fit.
 *
 * @example
 * evaluate(fit, nextYear).rankDeviation;
 * evaluate(fit, pastYears, { within: "year" });
 */
export function evaluate<D extends Data>(
  model: Model,
  data: D,
  options: ScoringOptions<ColumnName<D>> = {},
): Evaluation {
  checkModel(model, "evaluate");
  const settings = checked(optionsSchema(scoringEntries()), options, "evaluate");
  const table = tableFor([model], data, [settings.outcome, ...settings.within]);
  return new Evaluation(scoreRows([model], table, settings, "evaluate")[0]);
}
