// Sets our figures beside the paper's.
import { type Estimates, type Table, toTable } from "@adm/core";
import type { GroupAudit, ModelComparison } from "@adm/regression";
import type { Published } from "./paper";

const MEASURES = ["error", "absoluteError", "rankShift", "absoluteRankShift"];
const FIELDS = new Map([
  ["gap", "estimate"],
  ["mean", "estimate"],
  ["error", "standardError"],
  ["K-S p", "ksPValue"],
  ["R²", "r2"],
]);

function short(value: number): string {
  if (Number.isInteger(value)) return String(value);
  return Math.abs(value) < 0.0005 ? value.toExponential(0) : value.toFixed(3);
}

function beside(
  headers: string[],
  paper: Published,
  ours: (row: string, column: number) => unknown,
): Table {
  const lines = Object.entries(paper).flatMap(([row, values]) =>
    ["paper", "adm"].map((source) => {
      const cells = values.map((value, column) => [
        headers[column],
        value === null ? "" : short(source === "paper" ? value : Number(ours(row, column))),
      ]);
      return { figure: source === "paper" ? row : "", source, ...Object.fromEntries(cells) };
    }),
  );
  return toTable(lines);
}

/** A table of models. Its rows are terms, or a sample and a measure of fit. */
export function modelsBeside(paper: Published, { models, table }: ModelComparison): Table {
  return beside(
    models.map(({ name }) => name),
    paper,
    (row, column) => {
      const [sample, measure] = row.split(" ");
      const scores = table.toRows().filter((each) => each.sample === sample)[column];
      if (scores) return (scores as Record<string, unknown>)[measure];
      // Our terms spell out their baseline, as in factor(track, ref = "humanities")[arts].
      const terms = Object.entries((models[column].model as Partial<Estimates>).coefficients ?? {});
      return terms.find(([term]) => term.replace(/^factor\((\w+).*\)/, "$1") === row)?.[1];
    },
  );
}

/** A table of the audits of models 1 and 5. Its rows are a group and a statistic. */
export function auditsBeside(
  paper: Published,
  audits: readonly GroupAudit[],
  variable: string,
): Table {
  const headers = ["error", "|error|", "rank", "|rank|"].flatMap((name) => [
    `${name} (1)`,
    `${name} (5)`,
  ]);
  return beside(headers, paper, (row, column) => {
    const [group, ...statistic] = row.split(" ");
    const { gaps, means } = audits[column % 2];
    // The baseline has no gap, so its row comes from the means, as a regression's constant does.
    const found: Record<string, unknown> | undefined = [...gaps.toRows(), ...means.toRows()].find(
      (each) =>
        each.variable === variable &&
        each.group === group &&
        each.measure === MEASURES[column >> 1],
    );
    return found?.[FIELDS.get(statistic.join(" ")) ?? ""];
  });
}
