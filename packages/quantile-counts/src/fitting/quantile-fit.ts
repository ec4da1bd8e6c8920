import { AdmError, type Data, type Table, toTable } from "@adm/core";
import { plural } from "@adm/core/authoring";
import { visitRows } from "@adm/core/formula";
import { FittedModel, type ModelKind, type SaveOptions } from "@adm/core/model";
import { sum } from "@adm/core/numeric";
import { multiply, type Rows } from "../solver/rows";
import { type Layout, savedLayout } from "./layout";
import { type Level, savedLevel } from "./level";
import type { QuantileEstimates, QuantileRow } from "./quantile-estimates";
import { stackLevels } from "./stack";

/** A fit at several levels, as plain data. */
export interface QuantileParts {
  readonly layout: Layout;
  readonly levels: readonly Level[];
  /** How the standard errors were estimated, in words. */
  readonly method: string;
  readonly notes: readonly string[];
  /** In how many of the fitted rows the quantiles cross. */
  readonly crossedRows: number;
}

/** Coefficient vectors as the rows of a matrix. */
export function asRows(vectors: readonly Float64Array[]): Rows {
  const p = vectors[0].length;
  const x = new Float64Array(vectors.length * p);
  vectors.forEach((vector, k) => x.set(vector, k * p));
  return { x, n: vectors.length, p };
}

/** Whether a quantile lies above that of the next level by more than rounding. */
function crosses(lower: number, upper: number): boolean {
  return lower - upper > 1e-10 * (1 + Math.abs(lower));
}

/** How many rows have crossing quantiles, given each level's fitted values in turn. */
export function countCrossed(levels: number, fittedAt: (level: number) => Float64Array): number {
  if (levels === 1) return 0;
  let lower = fittedAt(0);
  const crossed = new Uint8Array(lower.length);
  for (let k = 1; k < levels; k++) {
    const upper = fittedAt(k);
    for (let i = 0; i < upper.length; i++) crossed[i] |= +crosses(lower[i], upper[i]);
    lower = upper;
  }
  return sum(crossed);
}

/** A fit at one or more levels τ. */
export abstract class QuantileFit<
  At extends QuantileEstimates = QuantileEstimates,
> extends FittedModel<Layout> {
  /** The terms that were estimated. */
  readonly terms: readonly string[];
  /** The fitted levels, in rising order. */
  readonly taus: readonly number[];
  readonly #parts: QuantileParts;
  readonly #options: object;
  readonly #views: At[] = [];

  /** @internal */
  constructor(
    kind: ModelKind,
    parts: QuantileParts,
    options: object,
    otherInputs?: readonly string[],
  ) {
    super(kind, parts.layout, options, otherInputs);
    this.#options = options;
    this.terms = parts.layout.terms;
    this.taus = parts.levels.map(({ tau }) => tau);
    this.#parts = parts;
  }

  protected abstract view(level: Level): At;

  /** The raw quantile at τ for a linear predictor. */
  protected abstract quantileOf(eta: number, tau: number): number;

  /** The estimates at one of the fitted levels, which are also a `Model` of that quantile. */
  at(tau: number): At {
    const k = this.taus.findIndex((each) => Math.abs(each - tau) < 1e-12);
    if (k < 0) {
      const message = `tau = ${String(tau)} was not fitted. The levels are ${this.taus.join(", ")}.`;
      throw new AdmError("invalid-option", message);
    }
    this.#views[k] ??= this.view(this.#parts.levels[k]);
    return this.#views[k];
  }

  /** The quantile at the only level, or else the median. For another, use `at(tau).predict`. */
  predict(data: Data): Float64Array {
    return this.at(this.taus.length === 1 ? this.taus[0] : 0.5).predict(data);
  }

  /** The coefficients at every level: `tau`, then the columns of `at(tau).tidy()`. */
  tidy(options?: { readonly level?: number }): Table<{ tau: number } & QuantileRow> {
    return stackLevels(this.taus, (tau) => this.at(tau).tidy(options));
  }

  /** A row for each level: `tau`, the check loss `objective`, and `r1`. */
  goodnessOfFit(): Table<{ tau: number; objective: number; r1: number }> {
    return toTable(this.#parts.levels.map(({ tau, quality }) => ({ tau, ...quality })));
  }

  /**
   * Where the fitted lines put a level's quantile above the next level's: `row` (from 0), `tau`,
   * `nextTau`, and the two raw values, `quantile` and `nextQuantile`.
   */
  crossings(
    data: Data,
  ): Table<Record<"row" | "tau" | "nextTau" | "quantile" | "nextQuantile", number>> {
    const { taus } = this;
    const betas = asRows(this.#parts.levels.map(({ estimates }) => estimates));
    const eta = new Float64Array(taus.length);
    const found = { row: [], tau: [], nextTau: [], quantile: [], nextQuantile: [] };
    const allocate = (): Record<keyof typeof found, number[]> => found;
    return toTable(
      visitRows(this.#parts.layout, data, allocate, (x, row, out) => {
        multiply(betas, x, eta);
        for (let k = 1; k < taus.length; k++) {
          const lower = this.quantileOf(eta[k - 1], taus[k - 1]);
          const upper = this.quantileOf(eta[k], taus[k]);
          if (!crosses(lower, upper)) continue;
          out.row.push(row);
          out.tau.push(taus[k - 1]);
          out.nextTau.push(taus[k]);
          out.quantile.push(lower);
          out.nextQuantile.push(upper);
        }
      }),
    );
  }

  /** What a reader of the estimates must know, in sentences. Printing shows them. */
  get notes(): readonly string[] {
    const { notes, crossedRows } = this.#parts;
    const levelsOf = new Map<string, number[]>();
    for (const tau of this.taus)
      for (const note of this.at(tau).notes)
        levelsOf.set(note, [...(levelsOf.get(note) ?? []), tau]);
    const crossing = `The fitted quantiles cross in ${plural(crossedRows, "row")}: crossings() lists them, and quantiles() puts them in order.`;
    return [
      ...notes,
      ...Array.from(levelsOf, ([note, taus]) => `tau = ${taus.join(", ")}. ${note}`),
      ...(crossedRows > 0 ? [crossing] : []),
    ];
  }

  protected override content(options: SaveOptions): object;
  protected override content(): object {
    const { layout, levels, method, notes, crossedRows } = this.#parts;
    return {
      formula: this.formula,
      options: this.#options,
      layout: savedLayout(layout),
      levels: levels.map(savedLevel),
      method,
      notes,
      crossedRows,
    };
  }

  protected describeLevels(title: string): string {
    const body = this.taus.map((tau) => this.at(tau).summary());
    return this.describe({ title, facts: [this.#parts.method], body, notes: this.notes });
  }
}

/** Sorts in place. Quantiles arrive nearly in order, which suits an insertion sort. */
export function rearrange(values: Float64Array): void {
  for (let k = 1; k < values.length; k++) {
    const value = values[k];
    let at = k;
    for (; at > 0 && values[at - 1] > value; at--) values[at] = values[at - 1];
    values[at] = value;
  }
}

/** The columns `row` and `tau` of a table with every level for each row in turn. */
export function rowsByLevels(
  rowCount: number,
  taus: readonly number[],
): { row: Float64Array; tau: Float64Array } {
  const cells = new Float64Array(rowCount * taus.length);
  return {
    row: cells.map((_, at) => Math.floor(at / taus.length)),
    tau: cells.map((_, at) => taus[at % taus.length]),
  };
}
