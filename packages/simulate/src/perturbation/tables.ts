import { type AnyRow, type Cell, type Table, toTable } from "@adm/core";
import { DEVIATION, FIGURES, LOSER, NEW_SEAT, SHIFT, WINNER } from "./replicate";
import type { Subset } from "./sample";

/** One setting's labels, and for each figure of each subset its mean and the half-width of its band. */
export interface Outcome {
  readonly labels: Readonly<Record<string, Cell>>;
  readonly means: Float64Array;
  readonly margins?: Float64Array;
}

/** The noise at which the exam errs as much as the prediction. Where that is off the grid, `note` says on which side. */
export type BreakEvenRow = {
  scenario: string;
  biasScale: number;
  measure: string;
  sigma: number | null;
  lower: number | null;
  upper: number | null;
  note: string | null;
};

type Row = Record<string, Cell>;

function rowOf(
  { labels, means, margins }: Outcome,
  { kind, by, label, size }: Subset,
  subset: number,
  seats: boolean,
): Row {
  const banded = (figure: number, [name, lower, upper]: string[], scale = 1, least = 0): Row => {
    const at = subset * FIGURES + figure;
    const mean = scale * means[at];
    if (!margins) return { [name]: mean };
    return {
      [name]: mean,
      [lower]: Math.max(least, mean - scale * margins[at]),
      [upper]: mean + scale * margins[at],
    };
  };
  return {
    ...labels,
    ...(kind === "group" && { by, group: label, size }),
    ...(kind === "quartile" && { quartile: label, size }),
    ...(kind !== "all" && banded(SHIFT, ["rankShift", "shiftLower", "shiftUpper"], 1, -1)),
    ...banded(DEVIATION, ["rankDeviation", "lower", "upper"]),
    ...(seats && banded(NEW_SEAT, ["seatsChanged", "seatsLower", "seatsUpper"], size)),
    ...(seats && {
      winners: means[subset * FIGURES + WINNER],
      losers: means[subset * FIGURES + LOSER],
    }),
  };
}

/** A row for each outcome and each subset of one kind. */
export function subsetTable<Typed extends AnyRow>(
  outcomes: readonly Outcome[],
  subsets: readonly Subset[],
  kind: Subset["kind"],
  seats: boolean,
): Table<Typed> {
  return toTable(
    outcomes.flatMap((outcome) =>
      subsets.flatMap((subset, at) =>
        subset.kind === kind ? [rowOf(outcome, subset, at, seats)] : [],
      ),
    ),
  ) as Table as Table<Typed>;
}

/** Where a curve first reaches the target, between its grid points; NaN if that is off the grid. */
function crossing(curve: readonly Row[], column: string, target: number): number {
  const [sigmas, values] = ["sigma", column].map((name) =>
    curve.map((row) => Number(row[name] ?? NaN)),
  );
  const k = values.findIndex((value) => value >= target);
  if (k <= 0) return k === 0 && sigmas[0] === 0 ? 0 : NaN;
  return (
    sigmas[k - 1] +
    ((sigmas[k] - sigmas[k - 1]) * (target - values[k - 1])) / (values[k] - values[k - 1])
  );
}

/** For each curve of `points` rows and each measure, the noise at which the exam errs as much as the prediction. */
export function breakEvenOf(
  table: Table,
  points: number,
  prediction: { rankDeviation?: number; seatsChanged?: number } = {},
): Table<BreakEvenRow> {
  const rows = table.toRows();
  const curves = Array.from({ length: rows.length / points }, (_, k) =>
    rows.slice(k * points, (k + 1) * points),
  );
  const measures = [
    ["rankDeviation", "lower", "upper"],
    ["seatsChanged", "seatsLower", "seatsUpper"],
  ] as const;
  return toTable(
    curves.flatMap((curve) =>
      measures.flatMap(([measure, lower, upper]) => {
        const target = prediction[measure];
        if (target === undefined) return [];
        const [{ scenario, biasScale, [measure]: first }] = curve;
        const sigma = crossing(curve, measure, target);
        const offGrid =
          Number(first) >= target
            ? "the prediction does better at every sigma tried"
            : "the exam does better at every sigma tried";
        const note = Number.isNaN(sigma) ? offGrid : null;
        return {
          scenario: String(scenario),
          biasScale: Number(biasScale),
          measure,
          sigma,
          lower: crossing(curve, upper, target),
          upper: crossing(curve, lower, target),
          note,
        };
      }),
    ),
  );
}
