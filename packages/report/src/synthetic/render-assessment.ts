import type { Cell, PolicyFidelity, SyntheticAssessment } from "@adm/core";
import { checked, optionsSchema, plural } from "@adm/core/authoring";
import * as v from "valibot";
import { type Content, figureGrid, html, Markup, page } from "../figure";
import { htmlTable } from "../figure/table";
import {
  MEASURE_WORDS,
  plotColumnShape,
  plotNearestRecords,
  plotPairTrends,
  plotPolicyEffects,
  plotPolicyFidelity,
} from "./plots";

const MOST_COLUMN_PLOTS = 40;
const WEAKEST_PAIRS = 8;
/** Beyond sampling error, a larger share of rows nearer to the training data is called out. */
const MOST_NEARER = 0.52;

/** Options of {@link renderAssessment}. */
export interface AssessmentReportOptions {
  /** The page's heading. */
  readonly title?: string;
}

const fixed = (cell: Cell): string => (cell === null ? "–" : Number(cell).toFixed(3));
const share = (cell: Cell): string => (cell === null ? "–" : `${(100 * Number(cell)).toFixed(1)}%`);
const change = (cell: Cell): string =>
  cell === null
    ? ""
    : (Math.round(1000 * Number(cell)) / 10)
        .toLocaleString("en-US", { signDisplay: "exceptZero" })
        .replace("-", "−");
const weakestFirst = (a: Record<string, Cell>, b: Record<string, Cell>): number =>
  Number(a.score) - Number(b.score);

function copyingWarning({ closeness, rowCounts }: SyntheticAssessment): Content {
  const { copies, holdoutCopies = 0, nearerTraining = 0 } = closeness;
  const error = 1 / Math.sqrt(Math.min(5000, rowCounts.generated, rowCounts.holdout || Infinity));
  const signs = [
    nearerTraining > MOST_NEARER + error &&
      `${share(nearerTraining)} of the generated rows lie nearer to a training row than to a held-out one, where half would.`,
    copies > holdoutCopies + error &&
      `${share(copies)} of the generated rows equal a training row.`,
  ].filter(Boolean);
  return signs.length > 0 && html`<p class="warning">Possible copying. ${signs.join(" ")}</p>`;
}

function policySection(
  assessment: SyntheticAssessment,
  { table, largestGap, clearEffects, sameSign }: PolicyFidelity,
): Content {
  const rows = table.toRows();
  const signs =
    clearEffects > 0
      ? `, and ${sameSign} of ${plural(clearEffects, "clear effect")} have the same sign`
      : "";
  const effects =
    rows.some(({ realChange }) => realChange !== null) &&
    html`<br>${new Markup(plotPolicyEffects(assessment).html)}`;
  return html`<h2>Does a policy study give the same answers?</h2>
    <p>The shares placed and with first choice differ by at most ${(100 * largestGap).toFixed(1)} points${signs}.</p>
    ${figureGrid([plotPolicyFidelity(assessment)])}${effects}
    ${htmlTable({
      title: "The study, side by side",
      note: "Gaps and changes from the baseline are in percentage points. An asterisk marks a real change that is beyond chance.",
      header: [
        "Policy",
        "Group",
        "Measure",
        "Real",
        "Generated",
        "Gap",
        "Real change",
        "Generated change",
      ],
      wordColumns: 3,
      rows: rows.map((row) => [
        row.policy,
        row.group,
        MEASURE_WORDS[String(row.measure)],
        share(row.real),
        share(row.generated),
        change(row.difference),
        change(row.realChange) + (row.clear ? "*" : ""),
        change(row.generatedChange),
      ]),
    })}`;
}

function rowSection(assessment: SyntheticAssessment): Content {
  const { pairs, closeness } = assessment;
  const figures = [
    ...(pairs.rowCount > 0 ? [plotPairTrends(assessment)] : []),
    ...(closeness.distances ? [plotNearestRecords(assessment)] : []),
  ];
  const weakest = pairs.toRows().sort(weakestFirst).slice(0, WEAKEST_PAIRS);
  return (
    figures.length > 0 &&
    html`<h2>Are the rows alike?</h2>${figureGrid(figures)}
      ${htmlTable({
        title: "The weakest pairs",
        header: ["Columns", "Score", "Real association", "Generated association"],
        rows: weakest.map((pair) => [
          `${pair.first} × ${pair.second}`,
          fixed(pair.score),
          fixed(pair.real),
          fixed(pair.generated),
        ]),
      })}`
  );
}

/**
 * A result of `assessSynthetic` as one HTML page that loads nothing. It holds exact figures about the
 * real data, so it is for those who may see that data.
 *
 * @example
 * await writeFile("assessment.html", renderAssessment(await assessSynthetic(real, generated)));
 */
export function renderAssessment(
  assessment: SyntheticAssessment,
  options: AssessmentReportOptions = {},
): string {
  const schema = optionsSchema({
    title: v.optional(v.string(), "Generated data against the real data"),
  });
  const { title } = checked(schema, options, "renderAssessment");
  checked(
    v.custom((given) => "closeness" in Object(given), "expected what assessSynthetic resolves to."),
    assessment,
    "renderAssessment",
  );
  const { rowCounts, measures, columns, policies, ids } = assessment;
  const shown = columns.toRows().sort(weakestFirst).slice(0, MOST_COLUMN_PLOTS);
  const figure = (cell: Cell): string => (Number.isInteger(cell) ? String(cell) : fixed(cell));
  return page(
    title,
    html`<p class="note">${plural(rowCounts.generated, "generated row")}, ${plural(rowCounts.real, "real row")} and ${plural(rowCounts.holdout, "held-out row")}.
        ${ids.length > 0 && `Left out as ids: ${ids.join(", ")}.`}
        These checks can reveal copying, and cannot show that data is private. This page holds exact figures about the real data.</p>
      ${copyingWarning(assessment)}
      ${htmlTable({
        title: "Summary",
        header: ["Measure", "Value", "Ideal"],
        rows: measures.toRows().map((row) => [row.measure, figure(row.value), figure(row.ideal)]),
      })}
      ${policies && policySection(assessment, policies)}${rowSection(assessment)}
      <h2>Are the columns alike?</h2>
      <p class="note">The weakest come first${shown.length < columns.rowCount && `, and ${columns.rowCount - shown.length} better ones are not drawn`}.</p>
      ${figureGrid(shown.map(({ column }) => plotColumnShape(assessment, { column: String(column) })))}`,
  );
}
