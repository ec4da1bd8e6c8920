// Reads earlier years' cutoffs or admits, and sums them up as each program's thresholds.
import { AdmError, type Table } from "@adm/core";
import {
  faultAt,
  Faults,
  groupRows,
  levelsOf,
  numbersOf,
  quote,
  type RowGroups,
} from "@adm/core/authoring";
import { mean, runningTotals, sum, sumOfSquares } from "@adm/core/numeric";
import { type BeliefScale, type Curves, positionOn } from "./chances";

/** How far a cutoff's rank is thought to move in a year, where the history cannot say: about a fifth. */
const USUAL_UNCERTAINTY = 0.2;
/** More admits than this are summed up by as many quantiles, where they are blurred anyway. */
const MOST_THRESHOLDS = 20;

export function refusal(message: string): AdmError {
  return new AdmError("invalid-option", `admissionBeliefs: ${message}`);
}

function looksLikeRanks(column: string, values: Float64Array): boolean {
  if (/rank/i.test(column)) return true;
  const isScoreName = /^cutoff$|score|point|grade|mark|gpa|exam/i.test(column);
  return !isScoreName && values.every((value) => !(value % 1));
}

/** The scale of a column. Ranks and scores run opposite ways, so one that could be either is refused. */
export function scaleOf(
  column: string,
  values: Float64Array,
  { first, scale }: { readonly first?: "lowest" | "highest"; readonly scale?: "log" | "linear" },
): BeliefScale {
  if (first === undefined && !looksLikeRanks(column, values))
    throw refusal(
      `${quote(column)} could hold scores or national ranks. Give first: "highest" for scores, or first: "lowest" for ranks.`,
    );
  if (first !== "highest") return scale === "linear" ? "rank" : "log rank";
  if (scale === "log") throw refusal(`the "log" scale is for ranks only.`);
  return "score";
}

/** The rows of each program, and each row's position on the scale: NaN if open, and −∞ if it had no seats. */
export function readHistory(
  table: Table,
  column: string,
  values: Float64Array,
  scale: BeliefScale,
): { programs: readonly string[]; groups: RowGroups; positions: Float64Array } {
  if (table.columns.has("quota") && new Set(levelsOf(table, "quota").codes).size > 1)
    throw refusal("the history has several quotas, whose cutoffs differ. Filter it to one.");
  const { codes, labels } = levelsOf(table, "program");
  const seats = table.columns.has("seats") ? numbersOf(table, "seats") : undefined;
  const [least, kind] =
    scale === "score" ? [-Infinity, "score must be finite"] : [0, "rank must be a number above 0"];
  const faults = new Faults();
  const positions = values.map((value, row) => {
    if (codes[row] < 0) faults.add(faultAt(table, "program", row, "it is blank."));
    if (value <= least || value === Infinity)
      faults.add(faultAt(table, column, row, `a ${kind}, not ${value}.`));
    return Number.isNaN(value) && seats?.[row] === 0 ? -Infinity : positionOn(scale, value);
  });
  faults.throwIfAny();
  return { programs: labels, groups: groupRows(codes, labels.length), positions };
}

/** Each program's known positions, ascending, and its share of blanks. A year without seats counts only alone. */
function pastOf(
  { start, rows }: RowGroups,
  positions: Float64Array,
): { known: Float64Array; open: number }[] {
  return Array.from({ length: start.length - 1 }, (_, j) => {
    const all = Float64Array.from(rows.subarray(start[j], start[j + 1]), (row) => positions[row]);
    const own = all.filter((position) => position !== -Infinity);
    const known = own.filter((position) => !Number.isNaN(position)).sort();
    return { known, open: own.length > 0 ? 1 - known.length / own.length : 0 };
  });
}

/** How far a new cutoff lies from the mean of the earlier ones, by its own noise and the mean's. */
function yearlySpread(years: readonly Float64Array[]): number | undefined {
  const repeated = years.filter(({ length }) => length > 1);
  const squares = repeated.map((own) => sumOfSquares(own, mean(own)) * (1 + 1 / own.length));
  const freedom = sum(repeated.map(({ length }) => length - 1));
  return freedom > 0 ? Math.sqrt(sum(squares) / freedom) : undefined;
}

export function curvesOf(
  from: Curves["from"],
  scale: BeliefScale,
  groups: RowGroups,
  positions: Float64Array,
  given?: number,
): Curves {
  const past = pastOf(groups, positions);
  const uncertainty =
    given ??
    (from === "cutoffs" ? yearlySpread(past.map(({ known }) => known)) : undefined) ??
    (scale === "log rank" ? USUAL_UNCERTAINTY : undefined);
  if (uncertainty === undefined)
    throw refusal(
      `give the "uncertainty" of a ${scale}, or several years of cutoffs to estimate it from.`,
    );
  const thresholds = past.map(({ known }) => {
    if (from === "cutoffs") return known.length > 0 ? [mean(known)] : [];
    if (known.length <= MOST_THRESHOLDS || uncertainty === 0) return [...known];
    return Array.from(
      { length: MOST_THRESHOLDS },
      (_, k) => known[Math.floor(((k + 0.5) * known.length) / MOST_THRESHOLDS)],
    );
  });
  return {
    from,
    scale,
    start: Int32Array.from(runningTotals([0, ...thresholds.map(({ length }) => length)])),
    thresholds: new Float64Array(thresholds.flat()),
    open: Float64Array.from(past, ({ open }) => open),
    uncertainty,
  };
}
