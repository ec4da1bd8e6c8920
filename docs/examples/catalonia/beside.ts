// Prints our figures beside the paper's.
import { type Estimates, toTable } from "@adm/core";
import { formatTable } from "@adm/core/authoring";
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

function print(
  title: string,
  headers: string[],
  paper: Published,
  ours: (row: string, column: number) => unknown,
): void {
  const lines = Object.entries(paper).flatMap(([row, values]) =>
    ["paper", "ours"].map((source) => {
      const cells = values.map((value, column) => [
        headers[column],
        value === null ? "" : short(source === "paper" ? value : Number(ours(row, column))),
      ]);
      return { figure: source === "paper" ? row : "", source, ...Object.fromEntries(cells) };
    }),
  );
  console.log(`\n${title}\n${formatTable(toTable(lines), Infinity)}`);
}

/** A table of models. Its rows are terms, or a sample and a measure of fit. */
export function printModels(
  title: string,
  paper: Published,
  { models, table }: ModelComparison,
): void {
  print(
    title,
    models.map(({ name }) => name),
    paper,
    (row, column) => {
      const [sample, measure] = row.split(" ");
      const scores = table.toRows().filter((each) => each.sample === sample)[column];
      if (scores) return scores[measure as keyof typeof scores];
      // Our terms spell out their baseline, as in factor(track, ref = "humanities")[arts].
      const terms = Object.entries((models[column].model as Partial<Estimates>).coefficients ?? {});
      return terms.find(([term]) => term.replace(/^factor\((\w+).*\)/, "$1") === row)?.[1];
    },
  );
}

/** A table of the audits of models 1 and 5. Its rows are a group and a statistic. */
export function printAudits(
  title: string,
  paper: Published,
  audits: readonly GroupAudit[],
  variable: string,
): void {
  const headers = ["error", "|error|", "rank", "|rank|"].flatMap((name) => [
    `${name} (1)`,
    `${name} (5)`,
  ]);
  print(title, headers, paper, (row, column) => {
    const [group, ...statistic] = row.split(" ");
    const { gaps, means } = audits[column % 2];
    // The baseline has no gap, so its row comes from the means, as a regression's constant does.
    const found = [...gaps.toRows(), ...means.toRows()].find(
      (each) =>
        each.variable === variable &&
        each.group === group &&
        each.measure === MEASURES[column >> 1],
    );
    return found?.[FIELDS.get(statistic.join(" ")) as keyof typeof found];
  });
}
