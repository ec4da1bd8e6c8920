import { type Loader, type Market, type Model, type Support, type Table, take } from "@adm/core";
import { labelsOf, matchColumn, numbersOf, optionsSchema, quote } from "@adm/core/authoring";
import { choiceTable } from "@adm/matching";
import * as v from "valibot";
import { naming } from "../inputs/naming";
import {
  isModelSource,
  modelSchema,
  type ModelSource,
  openModel,
  predictRows,
} from "./model-source";

/**
 * What to measure for each placement, alone or with the direction that is good: a model of how it turns
 * out, an effect from `admissionEffects`, or the name of a column of the applications, the applicants or the programs.
 */
export type Outcome =
  | ModelSource
  | string
  | (({ readonly model: ModelSource } | { readonly column: string }) & {
      readonly better?: "higher" | "lower";
    });

/** An outcome as its schema reads it. It has a model or a column. */
export interface OutcomeSpec {
  readonly model?: ModelSource;
  readonly column?: string;
  readonly better: "higher" | "lower";
}

/** The schema of an {@link Outcome}. */
export function outcomeSchema(): v.GenericSchema<unknown, OutcomeSpec> {
  return v.pipe(
    v.unknown(),
    v.transform((outcome) => {
      if (typeof outcome === "string") return { column: outcome };
      return isModelSource(outcome) ? { model: outcome } : outcome;
    }),
    optionsSchema({
      model: v.optional(modelSchema()),
      column: v.optional(v.string()),
      better: v.optional(v.picklist(["higher", "lower"]), "higher"),
    }),
    v.check(({ model, column }) => !model !== !column, "give either a `model` or a `column`."),
  ) as v.GenericSchema<unknown, OutcomeSpec>;
}

/** A column, read as a model that predicts it without error. */
function columnModel(column: string): Model {
  return {
    predict: (rows) => numbersOf(rows as Table, matchColumn(rows as Table, column) ?? column),
  };
}

/** 1 for each row with a number outside the training range, or a category that training never saw. */
function outsideSupport(rows: Table, support: Support): Uint8Array {
  const outside = new Uint8Array(rows.rowCount);
  for (const [name, range] of Object.entries(support)) {
    if (!rows.columns.has(name)) continue;
    if ("levels" in range) {
      const { codes, labels } = labelsOf(rows, name);
      const seen = new Set(range.levels);
      const unseen = labels.map((label) => !seen.has(label));
      for (let row = 0; row < codes.length; row++) if (unseen[codes[row]]) outside[row] = 1;
    } else {
      const values = numbersOf(rows, name);
      for (let row = 0; row < values.length; row++)
        if (values[row] < range.min || values[row] > range.max) outside[row] = 1;
    }
  }
  return outside;
}

/** Predicts one outcome from the columns of the applicant, the application and the program. */
export class OutcomePredictor {
  private readonly choices = new WeakMap<Market, Table>();

  private constructor(
    readonly name: string,
    readonly better: "higher" | "lower",
    readonly model: Model,
    /** The column that holds the outcome, where no model predicts it. */
    readonly column?: string,
  ) {}

  static async open(
    outcomes: ReadonlyMap<string, OutcomeSpec>,
    loaders?: readonly Loader<Model>[],
  ): Promise<OutcomePredictor[]> {
    const opened = [...outcomes].map(async ([name, { model, column = "", better }]) =>
      model
        ? new OutcomePredictor(name, better, await openModel(model, loaders))
        : new OutcomePredictor(name, better, columnModel(column), column),
    );
    return Promise.all(opened);
  }

  /** The prediction for every choice of a market. */
  ofChoices(market: Market): Promise<Float64Array> {
    return this.predict(this.tableOf(market));
  }

  /** Each applicant's prediction at the choice received (NaN for −1), and whether it is extrapolated. */
  async ofPlacements(
    market: Market,
    choice: Int32Array,
  ): Promise<{ values: Float64Array; outside?: Uint8Array }> {
    const rows = take(
      this.tableOf(market),
      choice.filter((c) => c >= 0),
    );
    const predictions = rows.rowCount > 0 ? await this.predict(rows) : new Float64Array(0);
    const flags = this.model.support && outsideSupport(rows, this.model.support);
    const values = new Float64Array(choice.length).fill(NaN);
    const outside = flags && new Uint8Array(choice.length);
    for (let a = 0, row = 0; a < choice.length; a++) {
      if (choice[a] < 0) continue;
      if (outside) outside[a] = flags[row];
      values[a] = predictions[row++];
    }
    return { values, outside };
  }

  private tableOf(market: Market): Table {
    const table = this.choices.get(market) ?? choiceTable(market, this.model.inputs);
    this.choices.set(market, table);
    return table;
  }

  private predict(rows: Table): Promise<Float64Array> {
    return naming(`the outcome ${quote(this.name)}`, () => predictRows(this.model, rows));
  }
}
