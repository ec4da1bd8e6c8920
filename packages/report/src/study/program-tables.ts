// The report's tables about programs: movement, cutoffs and who is admitted.
import {
  countMiddle,
  formatCount,
  type PolicySummary,
  type ProgramFigures,
  type StudySummary,
} from "@adm/core";
import { formatNumber } from "@adm/core/authoring";
import type { HtmlTable } from "./html-table";
import { groupName } from "./populations";
import { percent } from "./wording";

function labelOf({ program, name }: ProgramFigures): string {
  return name ? `${name} (${program})` : program;
}

function cutoffText(cutoff: number | null): string {
  return cutoff === null ? "–" : formatNumber(cutoff, 10);
}

export function flowTable({ name, flows, programs }: PolicySummary): HtmlTable {
  const labels = new Map(programs.map((figures) => [figures.program, labelOf(figures)]));
  const label = (program: string | null): string =>
    program === null ? "No place" : (labels.get(program) ?? program);
  return {
    title: `Largest movements under “${name}”`,
    header: ["From", "To", "People"],
    rows: flows.map(({ from, to, people }) => [label(from), label(to), formatCount(people)]),
    wordColumns: 2,
  };
}

export function turnoverTable(
  { policies: [baseline] }: StudySummary,
  { name, programs }: PolicySummary,
): HtmlTable {
  const changed = programs.flatMap((figures, p) =>
    figures.turnover
      ? [{ ...figures, ...figures.turnover, before: baseline.programs[p].cutoff }]
      : [],
  );
  changed.sort(
    (a, b) =>
      countMiddle(b.entered) + countMiddle(b.left) - countMiddle(a.entered) - countMiddle(a.left),
  );
  return {
    title: `Programs whose intake changes most under “${name}”`,
    header: ["Program", "Seats", "Enter", "Leave", "Cutoff before", "Cutoff after"],
    rows: changed.map((row) => [
      labelOf(row),
      ...[row.seats, row.entered, row.left].map(formatCount),
      cutoffText(row.before),
      cutoffText(row.cutoff),
    ]),
  };
}

export function cutoffTable({ policies }: StudySummary): HtmlTable {
  const steps = [...new Set(policies.map(({ cutoffStep }) => formatNumber(cutoffStep)))].join(
    " or ",
  );
  return {
    title: "Intake and cutoff of each program",
    note: `A cutoff is the lowest score admitted, rounded down to a multiple of ${steps}. A dash means that seats are left, or that it cannot be shown. Programs that admit few people are left out.`,
    header: [
      "Program",
      ...policies.flatMap(({ name }) => [`Admitted: ${name}`, `Cutoff: ${name}`]),
    ],
    rows: policies[0].programs.map((figures, p) => [
      labelOf(figures),
      ...policies.flatMap(({ programs }) => [
        formatCount(programs[p].admitted),
        cutoffText(programs[p].cutoff),
      ]),
    ]),
  };
}

export function representationTable({ groupings, policies }: StudySummary): HtmlTable {
  const groups = groupings.flatMap(({ columns, levels }, g) =>
    columns.length > 1
      ? []
      : levels.map(({ level }, l) => ({ g, l, label: groupName(groupings[g], level) })),
  );
  const rows = policies[0].programs.flatMap((_, p) =>
    policies.flatMap(({ name, programs }) => {
      const { representation, admitted } = programs[p];
      const share = ({ g, l }: (typeof groups)[number]): string => {
        const count = representation?.[g]?.[l];
        return count === undefined ? "–" : percent(count, admitted);
      };
      return representation && groups.length > 0
        ? [[labelOf(programs[p]), name, ...groups.map(share)]]
        : [];
    }),
  );
  return {
    title: "Who the largest programs admit",
    header: ["Program", "Policy", ...groups.map(({ label }) => label)],
    rows,
    wordColumns: 2,
  };
}
