import { type AuditResult, type Table, toTable } from "@adm/core";
import { formatNumber, formatTable, Printable } from "@adm/core/authoring";
import type { Evaluation } from "../evaluation/evaluate";
import { MEASURES } from "./group-means";

const GAP_COLUMNS = [
  "variable",
  "group",
  "baseline",
  "measure",
  "estimate",
  "standardError",
  "lower",
  "upper",
  "pValue",
  "ksStatistic",
  "ksPValue",
  "r2",
];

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

/** The result of {@link auditGroups}. */
export class GroupAudit extends Printable implements AuditResult {
  readonly means: Table;
  readonly gaps: Table;
  readonly transitions: Table;
  readonly densities: Table;

  /** @internal */
  constructor(
    rows: Record<keyof AuditResult, object[]>,
    /** The fit over everyone, with the rows left out. */
    readonly overall: Evaluation,
    /** Where the standard errors come from, and any warnings. They print with the audit. */
    readonly notes: readonly string[],
  ) {
    super();
    this.means = toTable(rows.means);
    this.gaps = toTable(
      rows.gaps.length > 0 ? rows.gaps : Object.fromEntries(GAP_COLUMNS.map((name) => [name, []])),
    );
    this.transitions = toTable(rows.transitions);
    this.densities = toTable(rows.densities);
  }

  override toString(): string {
    const gaps = `Gaps to the baseline group\n${sideBySide(this.gaps, ["variable", "group", "baseline"])}`;
    return [
      this.overall.toString(),
      `Predicted less actual, by group\n${sideBySide(this.means, ["variable", "group", "n"])}`,
      ...(this.gaps.rowCount > 0 ? [gaps] : []),
      this.notes.join("\n"),
    ].join("\n\n");
  }
}
