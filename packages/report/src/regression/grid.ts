import { AdmError, type RegressionSummary } from "@adm/core";
import { numbersOf, quote, suggest } from "@adm/core/authoring";
import { termsNamed } from "@adm/core/numeric";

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
  readonly level: number;
  readonly rows: Readonly<Record<string, readonly (string | number | null)[]>>;
}

type Named = readonly (readonly [name: string, fit: RegressionSummary])[];

const MEASURES = [
  ["R²", "r2"],
  ["Adjusted R²", "adjustedR2"],
  ["Within R²", "withinR2"],
  ["Pseudo R²", "pseudoR2"],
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

/** The two cells of each term of a fit: its estimate, and what stands below it. */
function termCells(fit: RegressionSummary, options: GridOptions): Map<string, GridCell[]> {
  const { digits, stars, below, level } = options;
  const tidy = fit.tidy({ level });
  const show = (name: string, at: number): string => fixed(numbersOf(tidy, name)[at], digits);
  const dropped = (fit.collinear ?? []).map((term): [string, GridCell[]] => [
    term,
    [{ text: "collinear" }],
  ]);
  const estimated = Array.from(
    tidy.column("term") as string[],
    (term, at): [string, GridCell[]] => [
      term,
      [
        {
          text: show("estimate", at),
          stars: stars.filter((cut) => numbersOf(tidy, "pValue")[at] < cut).length,
        },
        {
          text:
            below === "interval"
              ? `[${show("lower", at)}, ${show("upper", at)}]`
              : `(${show(below, at)})`,
        },
      ],
    ],
  );
  return new Map([...estimated, ...dropped]);
}

/** The terms to show, where the name of a factor stands for its levels. */
function chosenTerms(
  known: readonly string[],
  wanted: readonly string[] | undefined,
): readonly string[] {
  const chosen = wanted?.flatMap((name) => {
    const found = termsNamed(known, name);
    if (found.length > 0) return found;
    const message = `no model has the term ${quote(name)}. ${suggest(name, known)}`;
    throw new AdmError("invalid-option", `regressionTable, "terms": ${message}`);
  });
  return chosen ?? known;
}

/** The kind of standard errors, if all the models have the same. */
function sharedErrors(models: Named): string | undefined {
  const kinds = new Set(models.map(([, fit]) => fit.errors));
  return kinds.size === 1 ? models[0][1].errors : undefined;
}

function notesOf(models: Named, { stars, below, level }: GridOptions): string[] {
  const marks = stars
    .toSorted((a, b) => b - a)
    .map((cut, at) => `${"*".repeat(at + 1)} p < ${cut}`);
  const shown = {
    standardError: "Standard errors in parentheses.",
    statistic: "Test statistics in parentheses.",
    pValue: "p-values in parentheses.",
    interval: `${Number((100 * level).toPrecision(10))}% intervals in brackets.`,
  };
  return [
    [shown[below], marks.join(", ")].join(" ").trim(),
    ...(sharedErrors(models) ? [`Standard errors are ${sharedErrors(models)}.`] : []),
    ...models.flatMap(([name, fit]) => (fit.notes ?? []).map((note) => `${name}: ${note}`)),
  ];
}

export function gridOf(models: Named, options: GridOptions): Grid {
  const labels = new Map(Object.entries(options.labels));
  const label = (name: string): string => labels.get(name) ?? name;
  const fits = models.map(([, fit]) => fit);
  const across = (
    name: string,
    text: (fit: RegressionSummary) => string | undefined,
  ): GridRow[] => {
    const texts = fits.map((fit) => text(fit) ?? "");
    return texts.some(Boolean) ? [row(name, texts)] : [];
  };
  const cells = fits.map((fit) => termCells(fit, options));
  const terms = chosenTerms([...new Set(cells.flatMap((each) => [...each.keys()]))], options.terms);
  const effects = new Set(fits.flatMap((fit) => (fit.absorbed ?? []).map(({ name }) => name)));

  const estimates = terms.flatMap((term) =>
    [label(term), ""].map((text, line) => [
      { text },
      ...cells.map((each) => each.get(term)?.[line] ?? { text: "" }),
    ]),
  );
  const absorbed = [...effects].flatMap((effect) =>
    across(`${label(effect)} fixed effects`, (fit) =>
      fit.absorbed?.some(({ name }) => name === effect) ? "Yes" : "No",
    ),
  );
  const summary = [
    ...(sharedErrors(models) ? [] : across("Standard errors", (fit) => fit.errors)),
    ...across("Observations", (fit) => fit.rowCount?.toLocaleString("en-US")),
    ...MEASURES.flatMap(([name, key]) => across(name, (fit) => fixed(fit[key], options.digits))),
    ...Object.entries(options.rows).map(([name, values]) =>
      row(
        name,
        values.map((value) =>
          typeof value === "number"
            ? fixed(value, Number.isInteger(value) ? 0 : options.digits)
            : (value ?? ""),
        ),
      ),
    ),
  ];
  const outcomes = across("Outcome", (fit) => fit.outcome && label(fit.outcome));
  return {
    title: options.title,
    header: row(
      "",
      models.map(([name]) => name),
    ),
    sections: [outcomes, estimates, absorbed, summary].filter((rows) => rows.length > 0),
    notes: notesOf(models, options),
  };
}
