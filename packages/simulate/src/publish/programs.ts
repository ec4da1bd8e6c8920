import type { Count, PolicySummary, ProgramFigures } from "@adm/core";
import { matchColumn, textAt } from "@adm/core/authoring";
import { isSmall, type Measure, MINIMUM_COUNT } from "../disclosure/count-table";
import type { Ledger } from "../disclosure/ledger";
import { programField } from "../disclosure/records";
import { byProgramId } from "../figures/movement";
import type { Findings } from "../study/findings";
import type { PolicyRun } from "../study/run-policy";
import type { Layout, Reader } from "./layout";
import { layOutMovement } from "./movement";
import { roundStep, roundTo, spreadOf } from "./rounding";

/** Representation is shown for this many programs, by groupings of at most this many groups. */
const REPRESENTATION = { programs: 10, levels: 6 };

/** The programs that admit enough people under some policy, largest under the baseline first. */
export function listedPrograms({ market, runs }: Findings): number[] {
  const byId = byProgramId(market.programIds);
  const { admitted } = runs[0];
  return [...market.programIds.keys()]
    .filter((p) => runs.some((run) => run.admitted[p] >= MINIMUM_COUNT))
    .sort((p, q) => admitted[q] - admitted[p] || byId(p, q));
}

function isFull({ admitted, matching }: PolicyRun, p: number): boolean {
  return admitted[p] > 0 && admitted[p] >= matching.market.seats[p];
}

/** Lays out the people at each of some programs, and then those at all the others together. */
function layOutByProgram(
  layout: Layout,
  name: string,
  policy: number,
  populations: readonly number[],
  programs: readonly number[],
  measureOf: (program: number) => Omit<Measure, "categories">,
): (ledger: Ledger, position: number, population?: number) => Count {
  const others = programs.length;
  const position = new Int32Array(layout.findings.market.programIds.length + 1).fill(others);
  position[0] = others + 1;
  programs.forEach((p, i) => (position[p + 1] = i));
  const field = programField(policy);
  return layout.table({
    name,
    policy,
    populations,
    categoryCount: others + 2,
    categoryOf: (record) => position[record[field] + 1],
    measures: [
      ...programs.map((p, i) => ({ categories: [i], compared: true, ...measureOf(p) })),
      { categories: [others], compared: true, weight: 0 },
    ],
    edits: layout.edits("program", policy),
  });
}

function layOutRepresentation(
  layout: Layout,
  policy: number,
  listed: readonly number[],
): (ledger: Ledger, position: number) => Pick<ProgramFigures, "representation"> {
  const { rows, findings } = layout;
  const chosen = findings.profiles.groupings.map(
    ({ columns }, g) => columns.length === 1 && rows.shown[g].length <= REPRESENTATION.levels,
  );
  if (!chosen.includes(true)) return () => ({});
  const populations = layout.allRows.filter(
    (row) => row > 0 && rows.populations[row].groupings.every((g) => chosen[g]),
  );
  const largest = listed.slice(0, REPRESENTATION.programs);
  const read = layOutByProgram(layout, "representation", policy, populations, largest, () => ({
    weight: 0.2,
  }));
  return (ledger, position) => {
    if (position >= largest.length) return {};
    const representation = rows.shown.map((levels, g) =>
      chosen[g] ? levels.map(({ row }) => read(ledger, position, row)) : [],
    );
    return { representation };
  };
}

/** A tenth of the spread of the admitted's scores, and never so fine that it shows a whole score. */
function cutoffStepOf({ scores }: PolicyRun): number {
  const whole = scores.every((score) => Number.isNaN(score) || Number.isInteger(score));
  return roundStep(Math.max(spreadOf(scores) / 10, whole ? 2 : 0));
}

/** A full program admits as many as it has seats, so the count of full ones must not undo a range. */
function publishFull(run: PolicyRun, listed: readonly number[], admitted: readonly Count[]): Count {
  const { seats } = run.matching.market;
  const shown = new Set(listed);
  const others = [...seats.keys()].filter((p) => !shown.has(p));
  const full = [...seats.keys()].filter((p) => isFull(run, p)).length;
  const blurred = listed.filter((p, i) => typeof admitted[i] !== "number" && isFull(run, p)).length;
  const fewElsewhere = isSmall(others.reduce((sum, p) => sum + run.admitted[p], 0));
  const doubt = blurred + (fewElsewhere ? MINIMUM_COUNT : 0);
  if (doubt === 0) return full;
  const least = roundTo(Math.max(0, full - doubt), MINIMUM_COUNT, Math.floor);
  return { least, most: roundTo(full + 1, MINIMUM_COUNT, Math.ceil) };
}

/** Lays out all that a report says of one policy's programs. */
export function layOutPrograms(
  layout: Layout,
  policy: number,
  listed: readonly number[],
): Reader<Pick<PolicySummary, "programs" | "fullPrograms" | "cutoffStep" | "flows">> {
  const { market, runs, cohort } = layout.findings;
  const { programs: table } = cohort.tables;
  const names = table.columns.get(matchColumn(table, "name") ?? "name");
  const run = runs[policy];
  const { seats } = run.matching.market;
  const readAdmitted = layOutByProgram(layout, "admitted", policy, [0], listed, (p) => ({
    // A full program whose count becomes a range loses its cutoff too.
    weight: isFull(run, p) ? 3 : 0.1,
    ceiling: seats[p],
  }));
  const readRepresentation = layOutRepresentation(layout, policy, listed);
  const readMovement = layOutMovement(layout, policy, listed);
  return (ledger) => {
    const cutoffStep = cutoffStepOf(run);
    const { turnover, flows } = readMovement(ledger);
    const admitted = listed.map((_, position) => readAdmitted(ledger, position));
    const programs = listed.map((p, position): ProgramFigures => {
      const { cutoff, among } = run.cutoffs[p];
      const safe = typeof admitted[position] === "number" && among >= MINIMUM_COUNT;
      const name = names && textAt(names, p);
      return {
        program: market.programIds[p],
        ...(name && { name }),
        seats: seats[p],
        admitted: admitted[position],
        cutoff: safe && !Number.isNaN(cutoff) ? roundTo(cutoff, cutoffStep, Math.floor) : null,
        ...(turnover.has(p) && { turnover: turnover.get(p) }),
        ...readRepresentation(ledger, position),
      };
    });
    return { programs, fullPrograms: publishFull(run, listed, admitted), cutoffStep, flows };
  };
}
