import { type Data, type Table, toTable } from "@adm/core";
import { formatNumber, formatTable, plural } from "@adm/core/authoring";
import { evaluateOutcome, visitRows } from "@adm/core/formula";
import { type ModelKind, ParametricModel } from "@adm/core/model";
import { logistic } from "@adm/core/numeric";
import { type Layout, missingColumn, savedLayout } from "../fitting/layout";
import { MixtureLikelihood } from "./likelihood";
import type { MixtureEstimates } from "./mixture-errors";
import { readSuccesses, readTrials } from "./read-trials";

/** The best fit with one number of components. */
export type Candidate = {
  readonly components: number;
  readonly logLikelihood: number;
  readonly parameters: number;
  readonly bic: number;
  /** How many starts came within 0.01 of this likelihood. */
  readonly startsAtBest: number;
};

/** A mixture as plain data. */
export interface MixtureParts extends MixtureEstimates {
  readonly layout: Layout;
  readonly trials: number | string;
  readonly unit: number;
  readonly chosen: Candidate;
  readonly candidates: readonly Candidate[];
}

/** The names of the parameters: `logit[k]` for each class, then `class[k]:term` from class 2 on. */
export function parameterNames(components: number, terms: readonly string[]): string[] {
  const numbers = Array.from({ length: components }, (_, k) => k + 1);
  return [
    ...numbers.map((k) => `logit[${k}]`),
    ...numbers.slice(1).flatMap((k) => terms.map((term) => `class[${k}]:${term}`)),
  ];
}

/** A row's likeliest `class`, and its chance of each as `class1`, `class2` and so on. */
export type ClassRow = Record<`class${number | ""}`, number | null>;

/**
 * The result of `binomialMixture`. Classes are numbered from 1, in rising order of success. Among the
 * coefficients, `logit[k]` is the logit of class k's success, and `class[k]:math` moves its log-odds against
 * class 1. In `wald`, `"class:math"` stands for that term in every class.
 */
export class BinomialMixture extends ParametricModel {
  readonly kind = "binomial-mixture";
  /** The terms of the formula that were estimated. Each has a coefficient in every class but the first. */
  override readonly terms: readonly string[];
  readonly components: number;
  readonly logLikelihood: number;
  readonly bic: number;
  /** A row for each class: `class`, `successProbability`, its `standardError`, and its mean `share`. */
  readonly classes: Table<{
    class: number;
    successProbability: number;
    standardError: number | null;
    share: number;
  }>;
  /** A row for each number of components tried: `logLikelihood`, `parameters`, `bic`, `startsAtBest`. */
  readonly selection: Table<Candidate>;
  /** What a reader of the estimates must know, in sentences. Printing shows them. */
  readonly notes: readonly string[];
  readonly #parts: MixtureParts;
  readonly #options: object;

  /** @internal */
  constructor(kind: ModelKind, parts: MixtureParts, options: object) {
    const { layout, chosen, estimates, covariance, trials } = parts;
    const terms = parameterNames(chosen.components, layout.terms);
    const otherInputs = typeof trials === "string" ? [trials] : [];
    super(kind, { ...layout, terms, estimates, covariance }, options, otherInputs);
    this.#parts = parts;
    this.#options = options;
    this.terms = layout.terms;
    this.components = chosen.components;
    this.logLikelihood = chosen.logLikelihood;
    this.bic = chosen.bic;
    this.notes = parts.notes;
    this.selection = toTable(parts.candidates);
    const theta = estimates.subarray(0, this.components).map(logistic);
    this.classes = toTable({
      class: theta.map((_, k) => k + 1),
      successProbability: theta,
      standardError: theta.map(
        (each, k) => each * (1 - each) * this.standardErrors[`logit[${k + 1}]`],
      ),
      share: parts.meanShares,
    });
  }

  /** Each row's expected outcome. */
  predict(data: Data): Float64Array {
    const { estimates, trials, unit } = this.#parts;
    const { priors } = this.weigh(data);
    const sizes = readTrials(data, trials, priors[0].length);
    const theta = estimates.subarray(0, this.components).map(logistic);
    return sizes.map(
      (size, row) =>
        unit * size * priors.reduce((rate, prior, k) => rate + prior[row] * theta[k], 0),
    );
  }

  /** Each row's chance of each class from its terms alone: the likeliest `class`, then `class1`, `class2` and so on. */
  shares(data: Data): Table<ClassRow> {
    return classTable(this.weigh(data).priors);
  }

  /** The same given the row's outcome too. */
  posterior(data: Data): Table<ClassRow> {
    const { trials, unit } = this.#parts;
    const y = evaluateOutcome(this.outcome, data);
    const sizes = readTrials(data, trials, y.length);
    return classTable(
      this.weigh(
        data,
        readSuccesses(toTable(data, { only: [this.outcome] }), this.outcome, y, sizes, unit),
        sizes,
      ).posteriors,
    );
  }

  override toString(): string {
    const facts = `${plural(this.components, "class", "classes")}; log-likelihood ${formatNumber(this.logLikelihood, 7)}; BIC ${formatNumber(this.bic, 7)}`;
    const selection = this.selection.rowCount > 1 ? formatTable(this.selection) : "";
    const body = [formatTable(this.classes), this.estimatesText(60), selection];
    return this.describe({ title: "Binomial mixture", facts: [facts], body, notes: this.notes });
  }

  protected override content(): object {
    const layout = savedLayout(this.#parts.layout);
    return { formula: this.formula, options: this.#options, ...this.#parts, layout };
  }

  private weigh(data: Data, y?: Float64Array, trials?: Float64Array): MixtureLikelihood {
    const p = this.terms.length;
    const x = visitRows(
      this.#parts.layout,
      data,
      (rows) => missingColumn(rows * p),
      (row, i, out) => out.set(row, i * p),
    );
    const none = new Float64Array(x.length / p);
    const likelihood = new MixtureLikelihood(
      { rows: { x, n: none.length, p }, y: y ?? none, trials: trials ?? none, w: none },
      this.components,
    );
    likelihood.weigh(this.#parts.estimates);
    // With one class no term enters the share, so a missing one must be carried over.
    for (const [first] of [likelihood.priors, likelihood.posteriors])
      for (let i = 0; i < first.length; i++) first[i] += 0 * x[i * p];
    return likelihood;
  }
}

function classTable(chances: readonly Float64Array[]): Table<ClassRow> {
  const likeliest = chances[0].map((first, row) =>
    Number.isNaN(first)
      ? NaN
      : 1 + chances.reduce((best, each, k) => (each[row] > chances[best][row] ? k : best), 0),
  );
  return toTable({
    class: likeliest,
    ...Object.fromEntries(chances.map((each, k) => [`class${k + 1}`, each])),
  });
}
