import * as v from "valibot";
import { AdmError } from "../errors/adm-error";
import { checked, optionsSchema, wholeNumber } from "../errors/checked";
import { quote } from "../errors/faults";
import type { Reference } from "../execution/reference";
import { encodeRows, type Encoding, encodingSchema, type UnseenLevels } from "../formula/encoding";
import { describeLeftOut, type LeftOut, leftOutCounts, leftOutSchema } from "../formula/left-out";
import { parseFormula } from "../formula/parse-formula";
import { FEWEST_PEOPLE } from "../formula/rare-levels";
import type { Learner, Model, Support } from "../interfaces/model";
import { plural } from "../printing/format-number";
import { Printable } from "../printing/printable";
import { save, type Saved } from "../saving/saved";
import type { Data } from "../table/data";
import type { ModelKind } from "./kind";

const MOST_NAMED = 10;

/** What every fitted model keeps of its design. */
export interface ModelParts {
  readonly encoding: Encoding;
  /** The number of rows used. */
  readonly rowCount: number;
  readonly leftOut: LeftOut;
  /** Terms left out because earlier ones explain them. */
  readonly collinear?: readonly string[];
}

/** The {@link ModelParts} of a design, without its rows. */
export function partsOf({ encoding, rowCount, leftOut }: ModelParts): ModelParts {
  return { encoding, rowCount, leftOut };
}

/** The schema entries of saved {@link ModelParts}, less `collinear`. */
export function modelEntries(): {
  encoding: v.GenericSchema<Encoding>;
  rowCount: v.GenericSchema<number>;
  leftOut: v.GenericSchema<LeftOut>;
} {
  return { encoding: encodingSchema(), rowCount: wholeNumber(1), leftOut: leftOutSchema() };
}

/** Options of a model's `save`. */
export interface SaveOptions {
  /** Saves even what rests on fewer than 5 people. The file is then as confidential as the data. */
  readonly confidential?: boolean;
}

/** Checks the options of a `save`, and says whether they ask for a confidential copy. */
export function isConfidential(options: SaveOptions): boolean {
  const schema = optionsSchema({ confidential: v.optional(v.boolean(), false) });
  return checked(schema, options, "save").confidential;
}

/** What a model prints besides its formula, rows left out and collinear terms. Empty entries are skipped. */
export interface Description {
  /** What stands before the formula, such as "OLS". */
  readonly title: string;
  /** The lines below the title. The first follows the number of rows. */
  readonly facts?: readonly string[];
  /** What stands in place of the number of rows, where they are not what the model counts. */
  readonly size?: string;
  /** Tables, each set apart by a blank line. */
  readonly body?: readonly string[];
  /** The lines before the account of what was left out, such as measures of fit. */
  readonly measures?: readonly string[];
  /** The last lines. */
  readonly notes?: readonly string[];
}

function listSome(names: readonly string[]): string {
  const more = names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : "";
  return names.slice(0, MOST_NAMED).join(", ") + more;
}

/** Refuses to save what has a level of under 5 people. `subject` opens the message. */
export function refuseRareLevels(subject: string, { rare }: Encoding): void {
  if (!rare?.names.length) return;
  const cause = `${listSome(rare.names.map(quote))} has a level with fewer than ${FEWEST_PEOPLE} people, whom the file would give away`;
  const rule = `{ pool: { ${JSON.stringify(rare.names[0].split(":")[0])}: { minimum: ${FEWEST_PEOPLE} } } }`;
  const advice = `Merge a factor's rare levels, as with ${rule}, or leave the term out; or call save({ confidential: true }) and guard the copy as you do the data.`;
  throw new AdmError("privacy", `${subject} cannot be saved: ${cause}. ${advice}`);
}

/**
 * The base of every model that is fitted from a formula. It knows the model's inputs, support and
 * rows, and it prints, saves, refits and travels to workers. A subclass adds `predict` and `toString`.
 */
export abstract class FittedModel<Parts extends ModelParts = ModelParts>
  extends Printable
  implements Model
{
  /** The `kind` of its saved form. */
  abstract readonly kind: string;
  readonly formula: string;
  readonly outcome: string;
  readonly inputs: readonly string[];
  readonly support: Support;
  /** The number of rows used. */
  readonly rowCount: number;
  readonly leftOut: LeftOut;
  /** Terms left out because earlier terms or the fixed effects explain them. */
  readonly collinear: readonly string[];
  /** The terms that rest on fewer than 5 rows. Printing leaves their estimates out. */
  readonly withheld: readonly string[];
  readonly #kind: ModelKind;
  readonly #parts: Parts;
  readonly #options: object;

  /** `options` are those that a refit takes, and `otherInputs` what `predict` reads besides the formula's columns. */
  constructor(kind: ModelKind, parts: Parts, options: object, otherInputs: readonly string[] = []) {
    super();
    const { encoding } = parts;
    const formula = parseFormula(encoding.formula, encoding.others);
    this.formula = encoding.formula;
    this.outcome = formula.outcome.name;
    this.inputs = [...new Set([...formula.inputs, ...otherInputs])];
    this.support = encoding.support;
    this.rowCount = parts.rowCount;
    this.leftOut = parts.leftOut;
    this.collinear = parts.collinear ?? [];
    this.withheld = encoding.rare?.terms ?? [];
    this.#kind = kind;
    this.#parts = parts;
    this.#options = options;
  }

  /** One value for each row, on the outcome's scale; NaN where an input is missing. */
  abstract predict(data: Data): Float64Array;

  /** What training fixed about the formula's columns, for `encodeRows`. */
  get encoding(): Encoding {
    return this.#parts.encoding;
  }

  /** Fits the same formula and options to other rows. */
  get learner(): Learner<this> {
    return this.#kind.learner({ formula: this.formula, options: this.#options }) as Learner<this>;
  }

  /** How a worker obtains this model: whole, as it does the data. */
  get reference(): Reference | undefined {
    const { reference } = this.#kind;
    return reference && { ...reference, method: "load", input: this.save({ confidential: true }) };
  }

  /** For each factor and fixed effect, the rows of `data` that `predict` gives a stand-in effect. */
  unseenLevels(data: Data): readonly UnseenLevels[] {
    return encodeRows(this.encoding, data).unseen;
  }

  /** The model as plain JSON, without its rows. A level that rests on fewer than 5 rows is refused. */
  save(options: SaveOptions = {}): Saved {
    const { kind, formatVersion = 1 } = this.#kind;
    if (!isConfidential(options)) refuseRareLevels(`This ${kind} model`, this.encoding);
    return save(kind, formatVersion, this.content(options));
  }

  /** What `save()` gives. `JSON.stringify` calls it. */
  toJSON(): Saved {
    return this.save();
  }

  /** The plain data that the model was made from. */
  protected get parts(): Parts {
    return this.#parts;
  }

  /** What is saved; by default the parts, without the positions of the rows left out. */
  protected content(options: SaveOptions): object;
  protected content(): object {
    return { ...this.#parts, leftOut: leftOutCounts(this.leftOut) };
  }

  /** The printed form that all models share. */
  protected describe(description: Description): string {
    const {
      title,
      facts: [first, ...facts] = [],
      body = [],
      measures = [],
      notes = [],
    } = description;
    const lines = (all: readonly (string | undefined | false)[], between: string): string =>
      all.filter(Boolean).join(between);
    const size = lines([description.size ?? plural(this.rowCount, "row"), first], "; ");
    const hidden = new Set(this.withheld);
    const collinear = this.collinear.map((term) => (hidden.has(term) ? "a rare level" : term));
    const foot = [
      ...measures,
      describeLeftOut(this.leftOut),
      collinear.length > 0 && `Left out as collinear: ${listSome(collinear)}.`,
      hidden.size > 0 &&
        `Not shown: ${plural(hidden.size, "term")} that would give away fewer than ${FEWEST_PEOPLE} rows. Merge rare levels with "pool".`,
      ...notes,
    ];
    const head = [`${title}: ${this.formula}`, size, ...facts];
    return lines([lines(head, "\n"), ...body, lines(foot, "\n")], "\n\n");
  }
}
