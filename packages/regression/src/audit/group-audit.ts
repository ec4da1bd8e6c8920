import { type AuditResult, type AuditTables, type Table, toTable } from "@adm/core";
import { formatNumber, formatTable, once, Printable, tableOfRows } from "@adm/core/authoring";
import { POOLED } from "@adm/core/formula";
import type { Evaluation } from "../evaluation/evaluate";
import { POOLING_NOTE } from "../preparation/small-groups";
import type { AuditRows } from "./audit-tables";
import { MEASURES } from "./group-means";

function tablesOf({ means, gaps, transitions, densities }: AuditRows): AuditTables {
  const interval = ["estimate", "standardError", "lower", "upper"] as const;
  const tests = ["pValue", "ksStatistic", "ksPValue", "r2"] as const;
  return {
    means: tableOfRows(["variable", "group", "measure", "n", ...interval], means),
    gaps: tableOfRows(["variable", "group", "baseline", "measure", ...interval, ...tests], gaps),
    transitions: tableOfRows(
      ["variable", "group", "actual", "predicted", "n", "share"],
      transitions,
    ),
    densities: tableOfRows(["variable", "group", "measure", "x", "density"], densities),
  };
}

/** A table with a row for each group and measure, as text with a column for each measure. */
function sideBySide(table: Table, labels: readonly string[]): string {
  const rows = table.toRows();
  const lines = [];
  for (let at = 0; at < rows.length; at += MEASURES.length) {
    const cells = rows
      .slice(at, at + MEASURES.length)
      .map(({ measure, estimate, standardError }) => {
        const error = standardError === null ? "" : ` (${formatNumber(Number(standardError), 2)})`;
        return [measure, formatNumber(Number(estimate), 3) + error];
      });
    lines.push(Object.fromEntries([...labels.map((label) => [label, rows[at][label]]), ...cells]));
  }
  return formatTable(toTable(lines));
}

/** The result of {@link auditGroups}. Printing it, plotting it or saving it as JSON gives `shown`. */
export class GroupAudit extends Printable implements AuditResult {
  readonly means: AuditTables["means"];
  readonly gaps: AuditTables["gaps"];
  readonly transitions: AuditTables["transitions"];
  readonly densities: AuditTables["densities"];
  readonly #shown: () => AuditTables;

  /** @internal */
  constructor(
    exact: AuditRows,
    shown: () => AuditRows,
    /** The fit over everyone, with the rows left out. */
    readonly overall: Evaluation,
    /** Where the standard errors come from, and any warnings. They print with the audit. */
    readonly notes: readonly string[],
  ) {
    super();
    const tables = tablesOf(exact);
    this.means = tables.means;
    this.gaps = tables.gaps;
    this.transitions = tables.transitions;
    this.densities = tables.densities;
    this.#shown = once(() => tablesOf(shown()));
  }

  get shown(): AuditTables {
    return this.#shown();
  }

  /** The tables of `shown`, with the overall fit and the notes. */
  toJSON(): object {
    return { ...this.shown, overall: this.overall, notes: this.notes };
  }

  override toString(): string {
    const { means, gaps } = this.shown;
    const isPooled = means.column("group").includes(POOLED);
    return [
      this.overall.toString(),
      `Predicted less actual, by group\n${sideBySide(means, ["variable", "group", "n"])}`,
      gaps.rowCount > 0 &&
        `Gaps to the baseline group\n${sideBySide(gaps, ["variable", "group", "baseline"])}`,
      [...this.notes, ...(isPooled ? [POOLING_NOTE] : [])].join("\n"),
    ]
      .filter(Boolean)
      .join("\n\n");
  }
}
