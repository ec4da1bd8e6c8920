import type { AuditRow, AuditTables } from "@adm/core";
import { mean, sumOfSquares, tCdf, tQuantile } from "@adm/core/numeric";
import { splitValues, type Strata } from "../preparation/strata";
import type { GroupErrors } from "./audit-errors";
import { densityRows } from "../distributions/density";
import { type GroupVariable, MEASURES, type Rankings } from "./group-means";
import { kolmogorovSmirnov } from "../distributions/kolmogorov-smirnov";

/** One variable's estimates, and what its intervals need. */
export interface VariableEstimates {
  readonly variable: GroupVariable;
  readonly means: Float64Array;
  readonly errors: GroupErrors;
  /** The number of clusters that each group spans, and that all of them do. */
  readonly spans: { readonly each: readonly number[]; readonly all: number };
}

/** The share of a measure's variance that lies between the groups. */
function shareBetween(parts: readonly Float64Array[]): number {
  const sizes = Float64Array.from(parts, (part) => part.length);
  const means = Float64Array.from(parts, (part) => mean(part));
  const between = sumOfSquares(means, mean(means, sizes), sizes);
  return between / parts.reduce((total, part, g) => total + sumOfSquares(part, means[g]), between);
}

/** The rows of each of an audit's tables. */
export type AuditRows = { [Name in keyof AuditTables]: ReturnType<AuditTables[Name]["toRows"]> };

/** The rows of the tables `means` and `gaps` for one variable. */
export function estimateRows(
  { variable, means, errors, spans }: VariableEstimates,
  measures: readonly Float64Array[],
  level: number,
): Pick<AuditRows, "means" | "gaps"> {
  const { name, labels, baseline } = variable;
  const freedom = Math.max(1, spans.all - 1);
  const critical = tQuantile((1 + level) / 2, freedom);
  const interval = (
    estimate: number,
    standardError: number,
  ): Pick<AuditRow, "estimate" | "standardError" | "lower" | "upper"> => {
    return {
      estimate,
      standardError,
      lower: estimate - critical * standardError,
      upper: estimate + critical * standardError,
    };
  };
  const rows: Pick<AuditRows, "means" | "gaps"> = { means: [], gaps: [] };
  const parts = measures.map((values) => splitValues(values, variable));
  const r2 = parts.map(shareBetween);
  labels.forEach((group, g) =>
    MEASURES.forEach((measure, m) => {
      const at = 4 * g + m;
      const own = parts[m][g];
      // One cluster says nothing about how clusters vary.
      const ownError = spans.each[g] > 1 ? errors.means[at] : NaN;
      rows.means.push({
        variable: name,
        group,
        measure,
        n: own.length,
        ...interval(means[at], ownError),
      });
      if (g === baseline) return;
      const gap = means[at] - means[4 * baseline + m];
      const error = spans.each[g] > 1 && spans.each[baseline] > 1 ? errors.gaps[at] : NaN;
      const ks = kolmogorovSmirnov(own, parts[m][baseline]);
      rows.gaps.push({
        variable: name,
        group,
        baseline: labels[baseline],
        measure,
        ...interval(gap, error),
        pValue: 2 * tCdf(-Math.abs(gap / error), freedom),
        ksStatistic: ks.statistic,
        ksPValue: ks.pValue,
        r2: r2[m],
      });
    }),
  );
  return rows;
}

/** The rows of the table `densities` for one variable. */
export function groupDensityRows(
  variable: GroupVariable,
  measures: readonly Float64Array[],
  isShown: boolean,
): AuditRows["densities"] {
  const drawn = (["error", "rankShift"] as const).map((measure) => ({
    measure,
    parts: splitValues(measures[MEASURES.indexOf(measure)], variable),
  }));
  return variable.labels.flatMap((group, g) =>
    drawn.flatMap(({ measure, parts }) =>
      densityRows(parts[g], { variable: variable.name, group, measure }, isShown),
    ),
  );
}

/** Each row's class, from 0, when ranks from 0 to 1 are cut into equal parts. Ties stay together. */
export function classesOf(ranks: Float64Array, count: number): Int32Array {
  return Int32Array.from(ranks, (rank) => (Number.isNaN(rank) ? -1 : Math.floor(rank * count)));
}

/** The rows of the table `transitions` for one variable. */
export function transitionRows(
  { actualRanks, predictedRanks }: Rankings,
  { name, codes, labels }: Strata & { readonly name: string },
  size: number,
): AuditRows["transitions"] {
  const [from, to] = [classesOf(actualRanks, size), classesOf(predictedRanks, size)];
  const counts = new Int32Array(labels.length * size * size);
  const totals = new Int32Array(labels.length);
  for (let i = 0; i < codes.length; i++) {
    if (codes[i] < 0) continue;
    counts[(codes[i] * size + from[i]) * size + to[i]]++;
    totals[codes[i]]++;
  }
  return Array.from(counts, (n, at) => {
    const g = Math.floor(at / size / size);
    const [actual, predicted] = [(Math.floor(at / size) % size) + 1, (at % size) + 1];
    return { variable: name, group: labels[g], actual, predicted, n, share: n / totals[g] };
  });
}
