import { unknownName } from "@adm/core/authoring";
import { termsNamed } from "@adm/core/model";
import type { EstimateColumn, EstimateRow } from "./columns";

/** A cell of a regression table. */
export interface GridCell {
  readonly text: string;
  /** How many of the significance levels the estimate passes. */
  readonly stars?: number;
}

/** A row, whose first cell is its label. */
export type GridRow = readonly GridCell[];

/** A table of regressions before it has a format. */
export interface Grid {
  readonly title?: string;
  readonly header: GridRow;
  /** Groups of rows, with a rule between them. */
  readonly sections: readonly (readonly GridRow[])[];
  readonly notes: readonly string[];
}

/** The checked options of a table. */
export interface GridOptions {
  readonly title?: string;
  readonly terms?: readonly string[];
  readonly labels: Readonly<Record<string, string>>;
  readonly digits: number;
  readonly stars: readonly number[];
  readonly below: "standardError" | "interval" | "statistic" | "pValue";
  readonly level?: number;
  readonly rows: Readonly<Record<string, readonly (string | number | null)[]>>;
}

const MEASURES = [
  ["R²", "r2"],
  ["Adjusted R²", "adjustedR2"],
  ["Within R²", "withinR2"],
  ["Pseudo R²", "pseudoR2"],
  ["R¹", "r1"],
  ["Log-likelihood", "logLikelihood"],
] as const;

/** Fixed decimals, or two significant digits for a value that they would show as 0. */
function fixed(value: number | undefined, digits: number): string {
  if (value === undefined) return "";
  if (Number.isNaN(value)) return "n/a";
  if (value === 0 || Math.abs(value) >= 10 ** -digits) return value.toFixed(digits);
  return Math.abs(value) < 1e-5 ? value.toExponential(1) : value.toPrecision(2);
}

function row(label: string, texts: readonly string[]): GridRow {
  return [label, ...texts].map((text) => ({ text }));
}

/** Text with its line breaks and control characters as spaces. */
export function oneLine(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029]+/gu, " ");
}

/** One name for `a:b` and `b:a`. A colon inside brackets, parentheses or quotes joins nothing. */
function keyOf(term: string): string {
  const parts = term.match(/(?:"[^"]*"|`[^`]*`|\[.*?\](?=:|$)|[^:])+/g) ?? [];
  return parts.sort().join(":");
}

/** The two cells of a term: its estimate, and what stands below it. */
function estimateCells(row: EstimateRow, { digits, stars, below }: GridOptions): GridCell[] {
  const value = (name: string): number => Number(row[name] ?? NaN);
  const statistic = value("estimate") / value("standardError");
  const show = (name: string): string =>
    fixed(name === "statistic" && !(name in row) ? statistic : value(name), digits);
  // A table of known values, such as planted ones, has nothing to put below them.
  if (!("pValue" in row) && !("lower" in row) && row.standardError == null)
    return [{ text: show("estimate") }];
  return [
    { text: show("estimate"), stars: stars.filter((cut) => value("pValue") < cut).length },
    { text: below === "interval" ? `[${show("lower")}, ${show("upper")}]` : `(${show(below)})` },
  ];
}

function termCells({ rows, about }: EstimateColumn, options: GridOptions): [string, GridCell[]][] {
  const withheld = new Set(about.withheld);
  return [
    ...rows
      .filter(({ term }) => !withheld.has(String(term)))
      .map((row): [string, GridCell[]] => [String(row.term), estimateCells(row, options)]),
    ...(about.collinear ?? [])
      .filter((term) => !withheld.has(term))
      .map((term): [string, GridCell[]] => [term, [{ text: "collinear" }]]),
  ];
}

/** The terms to show, where the name of a factor stands for its levels. */
function chosenTerms(known: readonly string[], wanted?: readonly string[]): readonly string[] {
  const chosen = wanted?.flatMap((name) => {
    const found = termsNamed(known, name);
    if (found.length > 0) return found;
    const reordered = known.filter((term) =>
      [term, term.replace(/\[.*?\](?=:|$)/g, "")].map(keyOf).includes(keyOf(name)),
    );
    if (reordered.length > 0) return reordered;
    throw unknownName('regressionTable, "terms": no model has the term', name, known);
  });
  return chosen ?? known;
}

/** The kind of standard errors, if all the columns have the same. */
function sharedErrors(columns: readonly EstimateColumn[]): string | undefined {
  const kinds = new Set(columns.map(({ about }) => about.errors));
  return kinds.size === 1 ? columns[0].about.errors : undefined;
}

function notesOf(
  columns: readonly EstimateColumn[],
  names: readonly string[],
  { stars, below, level = 0.95 }: GridOptions,
): string[] {
  const marks = stars
    .toSorted((a, b) => b - a)
    .map((cut, at) => `${"*".repeat(at + 1)} p < ${cut}`);
  const shown = {
    standardError: "Standard errors in parentheses.",
    statistic: "Test statistics in parentheses.",
    pValue: "p-values in parentheses.",
    interval: columns.some((column) => column.hasOwnLevel)
      ? "Intervals in brackets."
      : `${Number((100 * level).toPrecision(10))}% intervals in brackets.`,
  };
  const own = columns.flatMap(({ about }, k) =>
    [
      ...(about.notes ?? []),
      ...(about.withheld?.length ? ["Terms that rest on fewer than 5 rows are left out."] : []),
    ].map((note) => `${names[k]}: ${note}`),
  );
  return [
    [shown[below], marks.join(", ")].join(" ").trim(),
    ...(sharedErrors(columns) ? [`Standard errors are ${sharedErrors(columns)}.`] : []),
    ...new Set(own),
  ];
}

function statisticText(value: string | number | null | undefined, digits: number): string {
  if (typeof value !== "number") return value ?? "";
  return Number.isInteger(value) ? value.toLocaleString("en-US") : fixed(value, digits);
}

export function gridOf(columns: readonly EstimateColumn[], options: GridOptions): Grid {
  const labels = new Map(Object.entries(options.labels).map(([name, text]) => [keyOf(name), text]));
  const label = (name: string): string => labels.get(keyOf(name)) ?? name;
  const names = columns.map(({ name }, k) => name ?? `(${k + 1})`);
  const across = (
    name: string,
    text: (about: EstimateColumn["about"], column: EstimateColumn) => string | undefined,
  ): GridRow[] => {
    const texts = columns.map((column) => text(column.about, column) ?? "");
    return texts.some(Boolean) ? [row(name, texts)] : [];
  };
  const named = columns.map((column) => termCells(column, options));
  const cells = named.map((terms) => new Map(terms.map(([term, both]) => [keyOf(term), both])));
  const spellings = new Map<string, string>();
  for (const [term] of named.flat())
    if (!spellings.has(keyOf(term))) spellings.set(keyOf(term), term);
  const effects = columns.flatMap(({ about }) => (about.absorbed ?? []).map(({ name }) => name));
  const statistics = columns.flatMap(({ about }) => Object.keys(about.statistics ?? {}));

  const estimates = chosenTerms([...spellings.values()], options.terms).flatMap((term) =>
    [label(term), ""].map((text, line) => [
      { text },
      ...cells.map((each) => each.get(keyOf(term))?.[line] ?? { text: "" }),
    ]),
  );
  const absorbed = [...new Set(effects)].flatMap((effect) =>
    across(`${label(effect)} fixed effects`, (about) =>
      about.absorbed?.some(({ name }) => name === effect) ? "Yes" : "No",
    ),
  );
  const { digits } = options;
  const summary = [
    ...(sharedErrors(columns) ? [] : across("Standard errors", (about) => about.errors)),
    ...across("Observations", (about) => statisticText(about.rowCount, digits)),
    ...MEASURES.flatMap(([name, key]) => across(name, (about) => fixed(about[key], digits))),
    ...[...new Set(statistics)].flatMap((name) =>
      across(label(name), (about) => statisticText(about.statistics?.[name], digits)),
    ),
    ...Object.entries(options.rows).map(([name, values]) =>
      row(
        name,
        values.map((value) => statisticText(value, digits)),
      ),
    ),
  ];
  const heading = [
    ...across("Outcome", (about) => about.outcome && label(about.outcome)),
    ...across("Quantile", (_, { part }) => part),
  ];
  return {
    title: options.title,
    header: row("", names),
    sections: [heading, estimates, absorbed, summary].filter((rows) => rows.length > 0),
    notes: notesOf(columns, names, options),
  };
}
