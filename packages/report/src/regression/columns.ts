// Fits, tables of effects and audits, each read as one or more columns of estimates.
import {
  type AuditResult,
  type Cell,
  type ErrorMeasure,
  filter,
  type RegressionSummary,
  Table,
} from "@adm/core";

/** What `regressionTable` can set: a fit, a table of estimates such as partial effects, or an audit. */
export type RegressionSource = RegressionSummary | EstimatesByLevel | Table | AuditResult;

/** A fit at several quantile levels. A hurdle model also has the logit of its zeros. */
export interface EstimatesByLevel {
  readonly taus: readonly number[];
  at(tau: number): RegressionSummary;
  readonly zero?: RegressionSummary;
  readonly notes?: readonly string[];
}

/** A term with its `estimate`, `standardError`, and any of `statistic`, `pValue`, `lower` and `upper`. */
export type EstimateRow = Readonly<Record<string, Cell | undefined>>;

/** One column of the table. */
export interface EstimateColumn {
  /** The name of its source, if that has one. */
  readonly name?: string;
  readonly rows: readonly EstimateRow[];
  readonly about: Omit<RegressionSummary, "tidy" | "coefficients" | "standardErrors">;
  /** The quantile level, or the part of a hurdle model. */
  readonly part?: string;
  /** Whether its intervals were computed earlier, at a level that the table cannot choose. */
  readonly hasOwnLevel?: boolean;
}

export const MEASURE_LABELS: Readonly<Record<ErrorMeasure, string>> = {
  error: "Error",
  absoluteError: "Absolute error",
  rankShift: "Rank shift",
  absoluteRankShift: "Absolute rank shift",
};

/** What decides the columns. */
export interface ColumnOptions {
  readonly level?: number;
  readonly measures: readonly ErrorMeasure[];
  readonly variable?: string;
}

export function isSource(value: unknown): value is RegressionSource {
  if (value instanceof Table)
    return ["term", "estimate", "standardError"].every((name) => value.columns.has(name));
  return isAudit(value) || typeof Object(value).tidy === "function";
}

export function isAudit(value: unknown): value is AuditResult {
  return Object(value).gaps instanceof Table && Object(value).means instanceof Table;
}

function fitColumn(fit: RegressionSummary, level?: number): EstimateColumn {
  return { rows: fit.tidy({ level }).toRows(), about: fit };
}

function levelColumns(fit: EstimatesByLevel, level?: number): EstimateColumn[] {
  const levels = fit.taus.map((tau, k): EstimateColumn => {
    const { rows, about } = fitColumn(fit.at(tau), level);
    const { outcome, rowCount, collinear, withheld, errors, r1, statistics } = about;
    // The whole fit's notes hold those of each level, and name it.
    const notes = k === 0 ? fit.notes : [];
    return {
      rows,
      about: { outcome, rowCount, collinear, withheld, errors, r1, statistics, notes },
      part: String(tau),
    };
  });
  return fit.zero ? [{ ...fitColumn(fit.zero, level), part: "Above 0" }, ...levels] : levels;
}

function tableColumns(table: Table): EstimateColumn[] {
  const column = (part: Table): EstimateColumn => {
    const rows = part.toRows();
    const notes = [...new Set(rows.flatMap(({ note }) => (note ? String(note) : [])))];
    return { rows, about: { notes }, hasOwnLevel: true };
  };
  if (!table.columns.has("tau")) return [column(table)];
  return [...new Set<Cell>(table.column("tau"))].map((tau) => ({
    ...column(filter(table, (row) => row.tau === tau)),
    part: String(tau),
  }));
}

/** The regression of one measure on a variable's groups: the gaps, then the baseline's mean as the constant. */
function auditColumn(audit: AuditResult, measure: ErrorMeasure, variable?: string): EstimateColumn {
  const [gaps, means] = [audit.shown.gaps, audit.shown.means].map((table): EstimateRow[] =>
    table
      .toRows()
      .filter((row) => row.measure === measure && row.variable === (variable ?? row.variable)),
  );
  const variables = [...new Set(means.map((row) => row.variable))];
  const statistics: Record<string, number> = {};
  const rows = variables.flatMap((name) => {
    const [ownGaps, ownMeans] = [gaps, means].map((all) =>
      all.filter((row) => row.variable === name),
    );
    const suffix = variables.length > 1 ? `, ${name}` : "";
    for (const { group, ksPValue } of ownGaps)
      statistics[`K-S p-value${suffix}, ${group}`] = Number(ksPValue ?? NaN);
    if (ownGaps.length > 0) statistics[`R²${suffix}`] = Number(ownGaps[0].r2 ?? NaN);
    statistics[`Observations${suffix}`] = ownMeans.reduce((total, { n }) => total + Number(n), 0);
    const baseline = ownMeans.filter(({ group }) => ownGaps.every((gap) => gap.group !== group));
    return [
      ...ownGaps.map((row) => ({ ...row, term: `${name}[${row.group}]` })),
      ...baseline.map((row) => ({ ...row, term: `Mean of ${name}[${row.group}]` })),
    ];
  });
  return { rows, about: { outcome: MEASURE_LABELS[measure], statistics }, hasOwnLevel: true };
}

/** The columns of all the sources. Those of audits come last, measure by measure, so that like stands beside like. */
export function columnsOf(
  sources: readonly (readonly [name: string | undefined, source: RegressionSource])[],
  { level, measures, variable }: ColumnOptions,
): EstimateColumn[] {
  const fits = sources.flatMap(([name, source]) => {
    if (isAudit(source)) return [];
    const columns =
      source instanceof Table
        ? tableColumns(source)
        : "taus" in source
          ? levelColumns(source, level)
          : [fitColumn(source, level)];
    return columns.map((column) => ({ ...column, name }));
  });
  const audits = measures.flatMap((measure) =>
    sources.flatMap(([name, source]) =>
      isAudit(source) ? { ...auditColumn(source, measure, variable), name } : [],
    ),
  );
  return [...fits, ...audits];
}
