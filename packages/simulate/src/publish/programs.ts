import type { Count, PolicySummary, ProgramFigures } from "@adm/core";
import { matchColumn, textAt } from "@adm/core/authoring";
import { quantiles, sum } from "@adm/core/numeric";
import { type CountTable, isSmall, type Measure, MINIMUM_COUNT } from "../disclosure/count-table";
import type { Ledger } from "../disclosure/ledger";
import { programField } from "../disclosure/records";
import { byProgramId } from "../figures/movement";
import type { Findings } from "../cohort/findings";
import type { PolicyRun } from "../policy/run-policy";
import type { Layout, Reader } from "./layout";
import { layOutMovement } from "./movement";
import { roundStep, roundTo } from "./rounding";

/** Representation is shown for this many programs, by groupings of at most this many groups. */
const REPRESENTATION = { programs: 10, levels: 6 };
const MOST_DELICATE = 12;

/** Whether a program's intake is small under some policy, or differs by a few between two. */
function isDelicate(runs: readonly PolicyRun[], p: number): boolean {
  return runs.some(
    ({ admitted }) =>
      isSmall(admitted[p]) || runs.some((other) => isSmall(admitted[p] - other.admitted[p])),
  );
}

/**
 * The programs to show, those with most seats first. Each admits enough people under some policy.
 * Only the largest delicate ones are shown, since each makes ranges of other figures. If the rest
 * together admit only a few, the smallest join them, so that the total does not give those away.
 */
export function listedPrograms({ market, runs }: Findings): number[] {
  const byId = byProgramId(market.programIds);
  const { admitted, matching } = runs[0];
  const { seats } = matching.market;
  const bySeats = (p: number, q: number): number => seats[q] - seats[p] || byId(p, q);
  let delicate = 0;
  const listed = [...market.programIds.keys()]
    .filter((p) => runs.some((run) => run.admitted[p] >= MINIMUM_COUNT))
    .sort(bySeats)
    .filter((p) => !isDelicate(runs, p) || delicate++ < MOST_DELICATE)
    .sort((p, q) => admitted[q] - admitted[p]);
  while (listed.length > 0 && runs.some((run) => isSmall(admittedElsewhere(run, listed))))
    listed.pop();
  // An order by the exact counts would undo their ranges.
  return listed.sort(bySeats);
}

function admittedElsewhere({ admitted }: PolicyRun, listed: readonly number[]): number {
  return listed.reduce((rest, p) => rest - admitted[p], sum(admitted));
}

function isFull({ admitted, matching }: PolicyRun, p: number): boolean {
  return admitted[p] > 0 && admitted[p] >= matching.market.seats[p];
}

/** A table of the people at each of some programs, and then of those at all the others together. */
function byProgram(
  layout: Layout,
  policy: number,
  programs: readonly number[],
  measureOf: (program?: number) => Omit<Measure, "categories">,
): Omit<CountTable, "name" | "populations"> {
  const others = programs.length;
  const position = new Int32Array(layout.findings.market.programIds.length + 1).fill(others);
  position[0] = others + 1;
  programs.forEach((p, i) => (position[p + 1] = i));
  const field = programField(policy);
  return {
    policy,
    categoryCount: others + 2,
    categoryOf: (record) => position[record[field] + 1],
    measures: [...programs, undefined].map((p, i) => ({ categories: [i], ...measureOf(p) })),
    edits: layout.edits("program", policy),
  };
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
  const read = layout.table({
    ...byProgram(layout, policy, largest, (p) => ({ weight: p === undefined ? 0 : 0.1 })),
    name: "representation",
    populations,
    // These counts change by a few people under any policy, and exact ones would cost the groups' totals.
    padded: populations,
  });
  return (ledger, position) => {
    if (position >= largest.length) return {};
    const representation = rows.shown.map((levels, g) =>
      chosen[g] ? levels.map(({ row }) => read(ledger, position, row)) : [],
    );
    return { representation };
  };
}

/** A twentieth of the cutoffs' spread, and at least five times the last digit that they are written to. */
function cutoffStepOf({ cutoffs }: PolicyRun): number {
  const known = Float64Array.from(cutoffs, ({ cutoff }) => cutoff).filter(
    (cutoff) => !Number.isNaN(cutoff),
  );
  const [lower, upper] = quantiles(known, [0.25, 0.75]);
  const digit = [1, 0.1, 0.01, 0.001].find((unit) =>
    known.every((cutoff) => Math.abs(cutoff / unit - Math.round(cutoff / unit)) < 1e-6),
  );
  return roundStep(Math.max((upper - lower) / 20 || Math.abs(upper) / 100, 5 * (digit ?? 0)));
}

/** A full program admits as many as it has seats, so the count of full ones must not undo a range. */
function publishFull(run: PolicyRun, listed: readonly number[], admitted: readonly Count[]): Count {
  const { seats } = run.matching.market;
  const full = [...seats.keys()].filter((p) => isFull(run, p)).length;
  const blurred = listed.filter((p, i) => typeof admitted[i] !== "number" && isFull(run, p)).length;
  const doubt = blurred + (isSmall(admittedElsewhere(run, listed)) ? MINIMUM_COUNT : 0);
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
  // A full program whose count becomes a range loses its cutoff too.
  const measureOf = (p?: number): Omit<Measure, "categories"> =>
    p === undefined
      ? { compared: true, weight: 0 }
      : {
          compared: true,
          weight: isFull(run, p) ? (policy === 0 ? 8 : 3) : 0.1,
          ceiling: seats[p],
        };
  const readAdmitted = layout.table({
    ...byProgram(layout, policy, listed, measureOf),
    name: "admitted",
    populations: [0],
  });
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
