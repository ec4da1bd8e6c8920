// Each column in a few groups, for plots. No label is a value that only a few people have.
import { type SyntheticAssessment, toTable } from "@adm/core";
import { formatNumber } from "@adm/core/authoring";
import { countBelow, quantiles } from "@adm/core/numeric";
import { calendarFor } from "../layout/layout";
import { type Aligned, filled, LEAST_SHOWN, REAL } from "./aligned-columns";
import { commonestLevels, grouped, type Grouped, keepingLevels, sharesOf } from "./shapes";

const MOST_GROUPS = 10;

function levelGroups(column: Aligned, labels: readonly string[]): [Grouped, string[]] {
  const kept = commonestLevels(column)
    .filter(([, rows]) => rows >= LEAST_SHOWN)
    .slice(0, MOST_GROUPS)
    .map(([code]) => code);
  return [keepingLevels(column, kept), [...kept.map((code) => labels[code]), "(other)"]];
}

function numberGroups(column: Aligned): [Grouped, string[]] {
  const values = filled(column.parts[REAL]);
  const tail = Math.max(0.005, LEAST_SHOWN / values.length);
  if (tail >= 0.5) return [grouped(column, 1, () => 0), ["(any)"]];
  const [low, high] = quantiles(values, [tail, 1 - tail]);
  const whole = values.every(Number.isInteger);
  const rough = Math.max((high - low) / MOST_GROUPS, whole ? 1 : 0) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const width = power * [1, 2, 5, 10].find((multiple) => multiple * power >= rough * (1 - 1e-9))!;
  const first = Math.floor(low / width);
  const edges = Array.from({ length: Math.floor(high / width) - first + 1 }, (_, k) =>
    Number(((first + k) * width).toPrecision(15)),
  );
  const calendar = calendarFor(column.format);
  const write = (edge: number): string =>
    calendar?.write(edge).slice(0, 19) ?? formatNumber(edge, 8);
  const labels = edges.map((edge) => (whole && width === 1 ? write(edge) : `from ${write(edge)}`));
  return [
    grouped(column, edges.length + 1, (value) => countBelow(edges, value, true)),
    [`under ${write(edges[0])}`, ...labels],
  ];
}

/** The share of each level or range of each column, in the real and the generated table. */
export function distributionsOf(columns: readonly Aligned[]): SyntheticAssessment["distributions"] {
  return toTable(
    columns.flatMap((column) => {
      const [groups, labels] = column.labels
        ? levelGroups(column, column.labels)
        : numberGroups(column);
      const [real, generated] = sharesOf(groups);
      const rows = ["(missing)", ...labels].map((value, k) => ({
        column: column.name,
        value,
        real: real[k],
        generated: generated[k],
      }));
      return [...rows.slice(1), rows[0]].filter((row) => row.real + row.generated > 0);
    }),
  );
}
