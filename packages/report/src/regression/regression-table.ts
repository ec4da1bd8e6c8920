import { AdmError, type ErrorMeasure, Table } from "@adm/core";
import {
  checked,
  finiteNumber,
  oneOrMany,
  optionsSchema,
  Printable,
  quote,
  requireKnown,
  wholeNumber,
} from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import { columnsOf, isAudit, isSource, MEASURE_LABELS, type RegressionSource } from "./columns";
import { asHtml, asMarkdown, asText } from "./formats";
import { type Grid, gridOf } from "./grid";
import { asLatex } from "./latex";

/** Options of {@link regressionTable}. */
export interface RegressionTableOptions {
  /** A caption above the table. */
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
  /** The confidence level of intervals, 0.95 by default. Audits and tables of effects keep their own. */
  readonly level?: number;
  /** Further rows by label, with a value for each column, such as an out-of-sample R². */
  readonly rows?: Readonly<Record<string, readonly (string | number | null)[]>>;
  /** For audits, the one grouping to show; all by default. */
  readonly variable?: string;
  /** For audits, the measures that get a column; all four by default. */
  readonly measures?: ErrorMeasure | readonly ErrorMeasure[];
}

/** Regressions side by side, in four formats. It prints as its text. */
export class RegressionTable extends Printable {
  /** Plain text with aligned columns. */
  readonly text: string;
  /** A Markdown table, then its notes. */
  readonly markdown: string;
  /** A `<table>` element that needs no style sheet. */
  readonly html: string;
  /** A `table` environment, which needs the booktabs package. Scripts other than Latin and Greek need XeTeX or LuaTeX; pdfTeX shows their code points. */
  readonly latex: string;

  /** @internal */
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

function refuse(option: string, message: string): never {
  throw new AdmError("invalid-option", `regressionTable, ${quote(option)}: ${message}`);
}

/**
 * Sets estimates side by side, as journals do. It takes parametric fits, tables with `term`,
 * `estimate` and `standardError` such as partial effects, and audits. Each quantile level gets a
 * column, and so does each measure of an audit. Sources in an array are numbered, and those in an
 * object go by their keys.
 *
 * @example
 * regressionTable({ Plain: plain, Schools: withSchools }, { labels: { gpa: "GPA" } }).latex;
 * regressionTable(audit, { variable: "gender" }).text;
 */
export function regressionTable(
  models:
    RegressionSource | readonly RegressionSource[] | Readonly<Record<string, RegressionSource>>,
  options: RegressionTableOptions = {},
): RegressionTable {
  const given: unknown = isSource(models) || models instanceof Table ? [models] : models;
  const source = v.custom<RegressionSource>(
    isSource,
    "expected a fit that has estimates, an audit, or a table with term, estimate and standardError.",
  );
  const named = Array.isArray(given)
    ? Object.fromEntries(given.map((each, at) => [`(${at + 1})`, each]))
    : given;
  const some = v.pipe(v.record(v.string(), source), v.minEntries(1, "give at least one fit."));
  const sources = Object.entries(checked(some, named, "regressionTable")).map(
    ([name, each]) => [Array.isArray(given) ? undefined : name, each] as const,
  );
  const measures = Object.keys(MEASURE_LABELS) as ErrorMeasure[];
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
    level: v.optional(levelOption().wrapped),
    rows: v.optional(
      v.record(v.string(), v.array(v.nullable(v.union([v.string(), v.number(), v.nan()])))),
      {},
    ),
    variable: v.optional(v.string()),
    measures: v.optional(v.pipe(oneOrMany(v.picklist(measures)), v.minLength(1)), measures),
  });
  const settings = checked(schema, options, "regressionTable");
  const { variable, level, rows } = settings;
  const variables = sources.flatMap(([, each]) =>
    isAudit(each) ? Array.from(each.means.column("variable"), String) : [],
  );
  if (variable !== undefined)
    requireKnown('regressionTable, "variable": no audit has', [variable], variables);
  const columns = columnsOf(sources, settings);
  if (level !== undefined && columns.some((column) => column.hasOwnLevel))
    refuse("level", "audits and tables of effects keep the level that they were computed at.");
  for (const [name, values] of Object.entries(rows))
    if (values.length !== columns.length)
      refuse("rows", `give ${quote(name)} one value for each of the ${columns.length} columns.`);
  return new RegressionTable(gridOf(columns, settings));
}
