import type { RegressionSummary } from "@adm/core";
import { checked, finiteNumber, optionsSchema, Printable, wholeNumber } from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import { asHtml, asLatex, asMarkdown, asText } from "./formats";
import { type Grid, gridOf } from "./grid";

/** Options of {@link regressionTable}. */
export interface RegressionTableOptions {
  readonly title?: string;
  /** The terms to show, in this order; all by default. A factor's name stands for its levels. */
  readonly terms?: readonly string[];
  /** What to call terms, outcomes and fixed effects. */
  readonly labels?: Readonly<Record<string, string>>;
  /** Decimal places, 3 by default. A value too small for them keeps two digits. */
  readonly digits?: number;
  /** The p-values that earn a star; `[0.1, 0.05, 0.01]` by default, and `[]` for none. */
  readonly stars?: readonly number[];
  /** What stands below each estimate; its standard error by default. */
  readonly below?: "standardError" | "interval" | "statistic" | "pValue";
  /** The confidence level of intervals, 0.95 by default. */
  readonly level?: number;
  /** Further rows by label, with a value for each model, such as an out-of-sample R². */
  readonly rows?: Readonly<Record<string, readonly (string | number | null)[]>>;
}

/** Regressions side by side, in four formats. It prints as its text. */
export class RegressionTable extends Printable {
  readonly text: string;
  readonly markdown: string;
  /** A `<table>` element that needs no style sheet. */
  readonly html: string;
  /** A `table` environment, which needs the booktabs package. */
  readonly latex: string;

  constructor(grid: Grid) {
    super();
    this.text = asText(grid);
    this.markdown = asMarkdown(grid);
    this.html = asHtml(grid);
    this.latex = asLatex(grid);
  }

  override toString(): string {
    return this.text;
  }
}

function isFit(value: unknown): value is RegressionSummary {
  return typeof (value as Partial<RegressionSummary> | null)?.tidy === "function";
}

/**
 * Sets the estimates of any parametric fits side by side, as journals do. Models in an array are
 * numbered, and those in an object go by their keys.
 *
 * @example
 * regressionTable({ Plain: plain, Schools: withSchools }, { labels: { gpa: "GPA" } }).latex;
 */
export function regressionTable(
  models:
    RegressionSummary | readonly RegressionSummary[] | Readonly<Record<string, RegressionSummary>>,
  options: RegressionTableOptions = {},
): RegressionTable {
  const given: unknown = isFit(models) ? [models] : models;
  const fit = v.custom<RegressionSummary>(
    isFit,
    "expected a fit that has estimates, such as that of ols.",
  );
  const named = Array.isArray(given)
    ? Object.fromEntries(given.map((each, at) => [`(${at + 1})`, each]))
    : given;
  const some = v.pipe(v.record(v.string(), fit), v.minEntries(1, "give at least one fit."));
  const fits = Object.entries(checked(some, named, "regressionTable"));
  const value = v.nullable(v.union([v.string(), v.number(), v.nan()]));
  const row = v.pipe(v.array(value), v.length(fits.length, "give one value for each model."));
  const schema = optionsSchema({
    title: v.optional(v.string()),
    terms: v.optional(v.array(v.string())),
    labels: v.optional(v.record(v.string(), v.string()), {}),
    digits: v.optional(wholeNumber(0, 15), 3),
    stars: v.optional(v.array(finiteNumber(0, 1)), [0.1, 0.05, 0.01]),
    below: v.optional(
      v.picklist(["standardError", "interval", "statistic", "pValue"]),
      "standardError",
    ),
    level: levelOption(),
    rows: v.optional(v.record(v.string(), row), {}),
  });
  return new RegressionTable(gridOf(fits, checked(schema, options, "regressionTable")));
}
