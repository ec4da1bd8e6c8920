import * as v from "valibot";
import { AdmError } from "../errors/adm-error";
import { checked, finiteNumber, oneOrMany, optionsSchema } from "../errors/checked";
import { unknownName } from "../errors/suggest";
import type { EstimateRow, Estimates } from "../interfaces/model";
import { formatTable } from "../table/format-table";
import { Printable } from "../printing/printable";
import { toTable } from "../table/data";
import type { Table } from "../table/table";
import { filter } from "../table/verbs";
import { cholesky, solveLower } from "../numeric/cholesky";
import { fTail, tCdf, tQuantile } from "../numeric/distributions";
import { levelOption } from "../numeric/level-option";
import { diagonal, dot, multiply } from "../numeric/matrix";
import { sandwich } from "../numeric/sandwich";

/** Coefficients and their covariance, as plain data. */
export interface EstimateParts {
  readonly terms: readonly string[];
  readonly estimates: Float64Array;
  /** Row-major, in the order of `terms`. */
  readonly covariance: Float64Array;
  /** Of the t distribution behind intervals and p-values; `Infinity`, the default, for the normal. */
  readonly degreesOfFreedom?: number;
}

/** A term that is 0, or a weighted sum of terms that equals a value, by default 0. */
export type Hypothesis =
  string | { readonly terms: Readonly<Record<string, number>>; readonly equals?: number };

/** A joint test in its F form. With infinite `df2`, `statistic × df1` is the usual chi-square. */
export interface WaldTest {
  readonly statistic: number;
  readonly df1: number;
  readonly df2: number;
  readonly pValue: number;
}

/** The schema entries of saved {@link EstimateParts}; the constructor checks their lengths. */
export function estimateEntries(): {
  [Key in keyof EstimateParts]-?: v.GenericSchema<NonNullable<EstimateParts[Key]>>;
} {
  return {
    terms: v.array(v.string()),
    estimates: v.instance(Float64Array),
    covariance: v.instance(Float64Array),
    degreesOfFreedom: v.pipe(v.number(), v.minValue(1)),
  };
}

/** The term of that name, or else the terms of a factor of that name; none if there is neither. */
export function termsNamed(terms: readonly string[], name: string): string[] {
  if (terms.includes(name)) return [name];
  return terms.filter((term) => term.replace(/\[.*?\](?=:|$)/g, "") === name);
}

/** A table of estimates as text, without the rows of the `withheld` terms; empty if none is left. */
export function formatEstimates(
  table: Table,
  withheld: readonly string[],
  mostRows?: number,
): string {
  const hidden = new Set(withheld);
  // A model with several equations puts their names in front, as in "class[2]:gpa".
  const isShown = (term: string): boolean =>
    !hidden.has(term) && !hidden.has(term.slice(term.indexOf(":") + 1));
  const shown = filter(table, (row) => isShown(String(row.term)));
  return shown.rowCount > 0 ? formatTable(shown, mostRows) : "";
}

/** Standard errors, intervals, p-values and Wald tests from coefficients and their covariance. */
export class ParametricEstimates extends Printable implements Estimates, EstimateParts {
  readonly terms: readonly string[];
  readonly estimates: Float64Array;
  readonly covariance: Float64Array;
  readonly degreesOfFreedom: number;
  readonly coefficients: Readonly<Record<string, number>>;
  readonly standardErrors: Readonly<Record<string, number>>;
  /** The terms that rest on fewer than 5 rows. Printing leaves their estimates out. */
  readonly withheld: readonly string[];

  constructor(parts: EstimateParts & { readonly withheld?: readonly string[] }) {
    super();
    const { terms, estimates, covariance, degreesOfFreedom = Infinity } = parts;
    this.withheld = parts.withheld ?? [];
    if (estimates.length !== terms.length || covariance.length !== terms.length ** 2)
      throw new AdmError("invalid-saved", "The terms, estimates and covariance differ in size.");
    this.terms = terms;
    this.estimates = estimates;
    this.covariance = covariance;
    this.degreesOfFreedom = degreesOfFreedom;
    const byTerm = (values: Float64Array): Record<string, number> =>
      Object.freeze(Object.fromEntries(terms.map((term, j) => [term, values[j]])));
    this.coefficients = byTerm(estimates);
    this.standardErrors = byTerm(diagonal(covariance, terms.length).map(Math.sqrt));
  }

  /** A row for each term: `term`, `estimate`, `standardError`, `statistic`, `pValue`, `lower`, `upper`. */
  tidy(options: { readonly level?: number } = {}): Table<EstimateRow> {
    const { level } = checked(optionsSchema({ level: levelOption() }), options, "tidy");
    const df = this.degreesOfFreedom;
    const estimate = this.estimates;
    const standardError = Float64Array.from(this.terms, (term) => this.standardErrors[term]);
    const statistic = estimate.map((value, j) => value / standardError[j]);
    const critical = -tQuantile((1 - level) / 2, df);
    return toTable({
      term: this.terms,
      estimate,
      standardError,
      statistic,
      pValue: statistic.map((t) => 2 * tCdf(-Math.abs(t), df)),
      lower: estimate.map((value, j) => value - critical * standardError[j]),
      upper: estimate.map((value, j) => value + critical * standardError[j]),
    });
  }

  /**
   * Tests that all the hypotheses hold. The name of a factor stands for all its levels.
   *
   * @example
   * fit.wald(["gpa", "track"]).pValue;
   * fit.wald({ terms: { math: 1, language: -1 } }); // the two slopes are equal
   */
  wald(hypotheses: Hypothesis | readonly Hypothesis[]): WaldTest {
    const sum = optionsSchema({
      terms: v.record(v.string(), finiteNumber()),
      equals: v.optional(finiteNumber()),
    });
    const schema = v.pipe(oneOrMany<Hypothesis>(v.union([v.string(), sum])), v.minLength(1));
    const sums = checked(schema, hypotheses, "wald").flatMap((each) =>
      typeof each === "string"
        ? this.termsNamed(each).map((term) => ({ terms: { [term]: 1 }, equals: 0 }))
        : each,
    );
    const size = this.terms.length;
    const rows = new Float64Array(sums.length * size);
    sums.forEach(({ terms }, row) => {
      for (const [name, weight] of Object.entries(terms))
        for (const term of this.termsNamed(name))
          rows[row * size + this.terms.indexOf(term)] = weight;
    });
    const factor = cholesky(sandwich(rows, this.covariance, size), sums.length);
    if (factor.dropped.length > 0) {
      const cause =
        "one follows from the others, or there are too few clusters or rows for so many";
      throw new AdmError("not-identified", `wald: the hypotheses cannot be tested: ${cause}.`);
    }
    const gaps = multiply(rows, this.estimates, size).map((at, j) => at - (sums[j].equals ?? 0));
    const z = solveLower(factor, gaps);
    const [df1, df2] = [sums.length, this.degreesOfFreedom];
    const statistic = dot(z, z) / df1;
    return { statistic, df1, df2, pValue: fTail(statistic, df1, df2) };
  }

  private termsNamed(name: string): readonly string[] {
    const found = termsNamed(this.terms, name);
    if (found.length > 0) return found;
    throw unknownName("wald: there is no term", name, this.terms);
  }

  /** The rows of `tidy()`, without the withheld terms. */
  toJSON(): object {
    return {
      estimates: this.tidy()
        .toRows()
        .filter(({ term }) => !this.withheld.includes(term)),
    };
  }

  override toString(): string {
    return formatEstimates(this.tidy(), this.withheld);
  }
}
