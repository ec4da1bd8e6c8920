import * as v from "valibot";
import { linearPredictor } from "../formula/columns";
import { encodeRows, type Encoding, encodingSchema } from "../formula/encoding";
import type { Model, Support } from "../interfaces/model";
import type { SavedKind } from "../saving/loader";
import { restore, save, type Saved } from "../saving/saved";
import type { Data } from "../table/data";

const KIND = "linear-predictor";

/**
 * A formula's terms times their coefficients, and no more. A model that is just this offers it as its
 * `line`, so that a file in which it is nested predicts even where its own package is not at hand.
 */
export class LinearPredictor implements Model {
  readonly outcome: string;
  readonly inputs: readonly string[];
  readonly support: Support;
  readonly #encoding: Encoding;
  readonly #slopes: Float64Array;

  /** A term without a coefficient counts for nothing. */
  constructor(encoding: Encoding, coefficients: Readonly<Record<string, number>>) {
    const { formula, terms } = encodeRows(encoding, []);
    this.outcome = formula.outcome.name;
    this.inputs = formula.inputs;
    this.support = encoding.support;
    this.#encoding = encoding;
    this.#slopes = slopesFor(terms, coefficients);
  }

  predict(data: Data): Float64Array {
    return linearPredictor(encodeRows(this.#encoding, data), this.#slopes);
  }

  /** The line as plain JSON. The model that it comes from decides whether it may be saved. */
  toJSON(): Saved {
    return save(KIND, 1, { encoding: this.#encoding, slopes: this.#slopes });
  }
}

/** The coefficient of each of a design's terms, with 0 for one that was left out. */
export function slopesFor(
  terms: readonly string[],
  coefficients: Readonly<Record<string, number>>,
): Float64Array {
  return Float64Array.from(terms, (term) =>
    Object.hasOwn(coefficients, term) ? coefficients[term] : 0,
  );
}

/** How a saved {@link LinearPredictor} opens. */
export const linearPredictorKind: SavedKind<LinearPredictor> = {
  kind: KIND,
  open(saved) {
    const schema = v.pipe(
      v.object({ encoding: encodingSchema(), slopes: v.instance(Float64Array) }),
      v.check(
        ({ encoding, slopes }) => encodeRows(encoding, []).terms.length === slopes.length,
        "its coefficients do not fit its formula.",
      ),
    );
    const { encoding, slopes } = restore(saved, KIND, 1, schema);
    const { terms } = encodeRows(encoding, []);
    const coefficients = Object.fromEntries(terms.map((term, j) => [term, slopes[j]]));
    return new LinearPredictor(encoding, coefficients);
  },
};
