import {
  AdmError,
  type ColumnName,
  type ComparisonResult,
  type Data,
  type Model,
  type RegressionSummary,
  toTable,
} from "@adm/core";
import {
  checked,
  formatNumber,
  formatTable,
  optionsSchema,
  Printable,
  quote,
} from "@adm/core/authoring";
import * as v from "valibot";
import { densityRows } from "../distributions/density";
import { Evaluation, measuresOf, notesOf } from "./evaluate";
import {
  checkModel,
  type ScoredRows,
  scoreRows,
  scoringEntries,
  type ScoringOptions,
  tableFor,
} from "./scored-rows";

const MOST_TERMS_SHOWN = 30;
const MEASURES = { n: "N", r2: "R²", rmse: "RMSE", mae: "MAE", rankDeviation: "Rank deviation" };

/** A model with rows of its own, as in a robustness check on a subsample. */
export interface ComparedModel {
  readonly model: Model;
  readonly training?: Data;
  readonly test?: Data;
}

/** Options of {@link compareModels}. */
export interface CompareModelsOptions<Name extends string = string> extends ScoringOptions<Name> {
  /** The rows that the models were fitted on, to score them in sample too. */
  readonly training?: Data;
}

/** One model's scores. */
export interface ModelScores {
  readonly name: string;
  readonly model: Model;
  readonly training?: Evaluation;
  readonly test: Evaluation;
}

/** The result of {@link compareModels}. It prints with a column for each model. */
export class ModelComparison extends Printable implements ComparisonResult {
  readonly table: ComparisonResult["table"];

  /** @internal */
  constructor(
    readonly models: readonly ModelScores[],
    readonly densities: ComparisonResult["densities"],
  ) {
    super();
    this.table = toTable(
      (["training", "test"] as const).flatMap((sample) =>
        models.flatMap(({ name, [sample]: scores }) =>
          scores ? { model: name, sample, ...measuresOf(scores) } : [],
        ),
      ),
    );
  }

  /** The scores and densities. Each model saves on its own. */
  toJSON(): object {
    return { table: this.table, densities: this.densities };
  }

  override toString(): string {
    const lines = [...this.termLines(), ...this.scoreLines("training"), ...this.scoreLines("test")];
    const headers = [" ", ...this.models.map(({ name }) => name)];
    const cells = (j: number): string[] => lines.map((line) => line[j] ?? "");
    const table = toTable(Object.fromEntries(headers.map((header, j) => [`${header} `, cells(j)])));
    const notes = this.models.flatMap(({ name, test }) =>
      notesOf(test).map((note) => `${name}, out of sample: ${note}`),
    );
    return [formatTable(table, Infinity), ...notes].join("\n");
  }

  private termLines(): string[][] {
    const fits = this.models.map(({ model }) => {
      const {
        coefficients = {},
        standardErrors = {},
        withheld = [],
      } = model as Partial<RegressionSummary>;
      const cell = ([term, error]: [string, number]): [string, string] => [
        term,
        `${formatNumber(coefficients[term], 3)} (${formatNumber(error, 2)})`,
      ];
      const shown = Object.entries(standardErrors).filter(([term]) => !withheld.includes(term));
      return new Map(shown.map(cell));
    });
    const terms = [...new Set(fits.flatMap((fit) => [...fit.keys()]))];
    const lines = terms
      .slice(0, MOST_TERMS_SHOWN)
      .map((term) => [term, ...fits.map((fit) => fit.get(term) ?? "")]);
    return terms.length > MOST_TERMS_SHOWN
      ? [...lines, [`… ${terms.length - MOST_TERMS_SHOWN} more`]]
      : lines;
  }

  private scoreLines(sample: "training" | "test"): string[][] {
    if (!this.models.some((scores) => scores[sample])) return [];
    const lines = Object.entries(MEASURES).map(([key, label]) => [
      `  ${label}`,
      ...this.models.map(({ [sample]: scores }) =>
        scores ? formatNumber(scores[key as keyof typeof MEASURES], 3) : "",
      ),
    ]);
    return [[sample === "training" ? "In sample" : "Out of sample"], ...lines];
  }
}

function hasOwnRows(entry: Model | ComparedModel): entry is ComparedModel {
  return typeof entry === "object" && entry !== null && "model" in entry && !("predict" in entry);
}

/**
 * Scores any models side by side, in and out of sample. Models that share a data set are scored on
 * the rows that all of them predict, so that none gains by skipping hard cases.
 *
 * @example
 * console.log(compareModels({ gpaOnly, withSchools, forest }, nextYear, { training, within: "year" }));
 */
export function compareModels<D extends Data>(
  models: Readonly<Record<string, Model | ComparedModel>> | readonly (Model | ComparedModel)[],
  test: D,
  options: CompareModelsOptions<ColumnName<D>> = {},
): ModelComparison {
  const schema = optionsSchema({ ...scoringEntries(), training: v.optional(v.unknown()) });
  const settings = checked(schema, options, "compareModels");
  const entries = Object.entries(models ?? {}).map(([key, entry]) => {
    const name = Array.isArray(models) ? `(${Number(key) + 1})` : key;
    const own = hasOwnRows(entry) ? entry : { model: entry, training: undefined, test: undefined };
    checkModel(own.model, `compareModels, ${quote(name)}`);
    return {
      name,
      model: own.model,
      training: own.training ?? options.training,
      test: own.test ?? test,
    };
  });
  if (entries.length === 0)
    throw new AdmError("invalid-option", "compareModels: give at least one model.");
  const [inSample, outOfSample] = (["training", "test"] as const).map((sample) => {
    const scored = new Map<object, ScoredRows>();
    for (const data of new Set(entries.map((entry) => entry[sample]))) {
      if (data === undefined && sample === "training") continue;
      const sharing = entries.filter((entry) => entry[sample] === data);
      const fits = sharing.map((entry) => entry.model);
      const table = tableFor(fits, data as Data, [settings.outcome, ...settings.within]);
      scoreRows(fits, table, settings, "compareModels").forEach((rows, j) =>
        scored.set(sharing[j], rows),
      );
    }
    return entries.map((entry) => scored.get(entry));
  });
  const tested = outOfSample as ScoredRows[];
  const scores = entries.map(({ name, model }, j) => {
    return {
      name,
      model,
      training: inSample[j] && new Evaluation(inSample[j]),
      test: new Evaluation(tested[j]),
    };
  });
  const densities = tested.flatMap(({ predicted, actual }, j) =>
    densityRows(
      predicted.map((value, i) => value - actual[i]),
      { model: entries[j].name },
      true,
    ),
  );
  return new ModelComparison(scores, toTable(densities));
}
