import type { Data, Learner, Model, Reference, RunOptions, Saved, Seed, Support } from "@adm/core";
import { plural, Printable, save, wholeNumber } from "@adm/core/authoring";
import {
  describeLeftOut,
  type Design,
  encodeRows,
  type Encoding,
  encodingSchema,
  type LeftOut,
  leftOutCounts,
  leftOutSchema,
  parseFormula,
  type UnseenLevels,
} from "@adm/core/formula";
import * as v from "valibot";

/** A formula and its options: all that a refit needs. */
export interface Specification<Settings> {
  readonly formula: string;
  readonly options: Settings;
}

/** What every lasso and forest keeps of its training. */
export interface FormulaParts<Settings> {
  readonly encoding: Encoding;
  readonly settings: Settings;
  readonly rowCount: number;
  readonly leftOut: LeftOut;
}

export function partsOf<Settings>(design: Design, settings: Settings): FormulaParts<Settings> {
  return {
    encoding: design.encoding,
    settings,
    rowCount: design.rowCount,
    leftOut: design.leftOut,
  };
}

/** The schema entries of saved {@link FormulaParts}, less the settings. */
export function formulaEntries(): {
  [Key in Exclude<keyof FormulaParts<never>, "settings">]: v.GenericSchema<
    FormulaParts<never>[Key]
  >;
} {
  return { encoding: encodingSchema(), rowCount: wholeNumber(1), leftOut: leftOutSchema() };
}

/** Parts what is fitted, which is saved, from how the call is run, which is not. */
export function splitOptions<Settings extends object>(
  options: Settings & RunOptions,
): { settings: Settings; run: RunOptions } {
  const { signal, onProgress, executor, ...settings } = options;
  return { settings: settings as Settings, run: { signal, onProgress, executor } };
}

/** A learner that workers can rebuild through the export `name` of this package's tasks. */
export function formulaLearner<Settings extends { readonly seed: Seed }, Fitted extends Model>(
  name: string,
  specification: Specification<Settings>,
  fit: (
    data: Data,
    specification: Specification<Settings>,
    run: RunOptions,
    refit: { readonly weights?: Float64Array },
  ) => Promise<Fitted>,
): Learner<Fitted> {
  const { formula, options } = specification;
  return {
    fit: (data, { weights, seed = options.seed } = {}) =>
      fit(data, { formula, options: { ...options, seed } }, {}, { weights }),
    reference: { module: "@adm/regression/tasks", export: name, input: specification },
  };
}

/** What the lasso and the forest share. */
export abstract class FormulaModel<Parts extends FormulaParts<unknown>, Self extends Model>
  extends Printable
  implements Model
{
  abstract readonly kind: string;
  readonly formula: string;
  readonly outcome: string;
  readonly inputs: readonly string[];
  readonly support: Support;
  /** The number of rows used. */
  readonly rowCount: number;
  readonly leftOut: LeftOut;
  readonly learner: Learner<Self>;

  constructor(
    protected readonly parts: Parts,
    learnerOf: (specification: Specification<Parts["settings"]>) => Learner<Self>,
  ) {
    super();
    const { formula, others, support } = parts.encoding;
    const parsed = parseFormula(formula, others);
    this.formula = formula;
    this.outcome = parsed.outcome.name;
    this.inputs = parsed.inputs;
    this.support = support;
    this.rowCount = parts.rowCount;
    this.leftOut = parts.leftOut;
    this.learner = learnerOf({ formula, options: parts.settings });
  }

  /** A prediction for each row: NaN where an input is missing, and an average one for an unseen level. */
  abstract predict(data: Data): Float64Array;

  /** The rows of new data whose levels training did not see. */
  unseenLevels(data: Data): readonly UnseenLevels[] {
    return encodeRows(this.parts.encoding, data).unseen;
  }

  /** How a worker obtains this model. */
  get reference(): Reference {
    return { module: "@adm/regression", export: "loadModel", input: this.toJSON() };
  }

  /** The model as plain JSON, for `loadModel`. */
  toJSON(): Saved {
    return save(this.kind, 1, { ...this.parts, leftOut: leftOutCounts(this.leftOut) });
  }

  protected describe(name: string, ...lines: string[]): string {
    const rows = `${plural(this.rowCount, "row")}. ${describeLeftOut(this.leftOut)}`.trimEnd();
    return [`${name}: ${this.formula}`, rows, ...lines].filter(Boolean).join("\n");
  }
}
