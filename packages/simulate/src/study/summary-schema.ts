import type { PlacementFigures, PolicySummary, StudyEffect, StudySummary } from "@adm/core";
import { finiteNumber, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";

function rangeOr(number: v.GenericSchema<number>): v.GenericSchema<PlacementFigures["placed"]> {
  const range = v.pipe(
    v.object({ least: number, most: number }),
    v.check(({ least, most }) => least <= most, "a range ends before it starts."),
  );
  return v.union([number, range]);
}

function figuresSchema(): v.GenericSchema<PlacementFigures> {
  const count = rangeOr(wholeNumber());
  const change = {
    winners: count,
    losers: count,
    unchanged: count,
    newlyPlaced: count,
    newlyUnplaced: count,
  };
  return v.object({
    placed: count,
    unplaced: count,
    ranks: v.array(count),
    rankSum: count,
    envious: count,
    change: v.optional(v.object(change)),
    outcomes: v.array(v.nullable(finiteNumber())),
  });
}

function effectSchema(): v.GenericSchema<StudyEffect> {
  const interval = v.object({ lower: finiteNumber(), upper: finiteNumber() });
  return v.object({
    measure: v.picklist([
      "placed",
      "firstChoice",
      "meanRank",
      "envious",
      "winners",
      "losers",
      "netWinners",
      "outcome",
    ]),
    outcome: v.optional(v.string()),
    group: v.optional(v.object({ grouping: v.string(), level: v.string() })),
    estimate: rangeOr(finiteNumber()),
    lottery: interval,
    cohort: interval,
    noise: finiteNumber(0),
    verdict: v.picklist(["real", "this-cohort", "noise", "none"]),
  });
}

function policySchema(): v.GenericSchema<PolicySummary> {
  const [count, text] = [rangeOr(wholeNumber()), v.string()];
  const gap = v.object({
    gap: finiteNumber(0, 1),
    highest: text,
    lowest: text,
    exact: v.boolean(),
  });
  const program = v.object({
    program: text,
    name: v.optional(text),
    seats: wholeNumber(),
    admitted: count,
    cutoff: v.nullable(finiteNumber()),
    turnover: v.optional(v.object({ entered: count, left: count })),
    representation: v.optional(v.array(v.array(count))),
  });
  const crossing = v.optional(v.object({ newlyPassing: count, newlyFailing: count }));
  return v.object({
    name: text,
    rules: v.array(v.object({ label: text, text })),
    lists: v.picklist(["submitted", "truncated", "strategic"]),
    seats: wholeNumber(),
    fullPrograms: count,
    everyone: figuresSchema(),
    groups: v.array(v.array(figuresSchema())),
    parity: v.array(v.nullable(v.object({ placed: gap, firstChoice: gap }))),
    lotterySeats: count,
    quotas: v.array(v.object({ quota: text, admitted: count })),
    programs: v.array(program),
    cutoffStep: finiteNumber(0),
    flows: v.array(v.object({ from: v.nullable(text), to: v.nullable(text), people: count })),
    passMarks: v.array(
      v.object({ column: text, passMark: finiteNumber(), passing: count, crossing }),
    ),
    effects: v.array(effectSchema()),
  });
}

/** Whether the lists that a report reads side by side have the same lengths and names. */
function isAligned({ policies, groupings, outcomes, rankBands }: StudySummary): boolean {
  const byGroup = (lists: readonly (readonly unknown[])[], mayBeEmpty = false): boolean =>
    lists.length === groupings.length &&
    lists.every(
      ({ length }, g) => length === groupings[g].levels.length || (mayBeEmpty && length === 0),
    );
  const fits = (
    { everyone, groups, parity, programs, effects }: PolicySummary,
    k: number,
  ): boolean =>
    byGroup(groups) &&
    parity.length === groupings.length &&
    [everyone, ...groups.flat()].every(
      ({ ranks, change, outcomes: means }) =>
        ranks.length === rankBands.length &&
        means.length === outcomes.length &&
        !change === (k === 0),
    ) &&
    programs.length === policies[0].programs.length &&
    programs.every(
      ({ program, representation }, p) =>
        program === policies[0].programs[p].program &&
        (!representation || byGroup(representation, true)),
    ) &&
    effects.every(
      ({ measure, outcome }) =>
        measure !== "outcome" || outcomes.some(({ name }) => name === outcome),
    );
  return (
    policies.every(fits) &&
    outcomes.every(({ extrapolated }) => !extrapolated || extrapolated.length === policies.length)
  );
}

/** The schema of a saved study's content. */
export function summarySchema(): v.GenericSchema<StudySummary> {
  const [count, text] = [rangeOr(wholeNumber()), v.string()];
  const levels = v.array(v.object({ level: text, applicants: count }));
  const kind = v.picklist([
    "generated",
    "disclosure",
    "blank-cells",
    "edited-lists",
    "truncated-lists",
    "strategic-lists",
    "predicted-scores",
    "predicted-outcomes",
    "extrapolation",
    "lottery",
    "mechanism",
  ]);
  const summary: v.GenericSchema<StudySummary> = v.object({
    generated: v.boolean(),
    provenance: v.object({ digest: text, seed: v.union([v.number(), text]), version: text }),
    minimumCount: wholeNumber(1),
    applicants: count,
    applications: wholeNumber(),
    programCount: wholeNumber(),
    rankBands: v.pipe(v.array(text), v.nonEmpty()),
    groupings: v.array(
      v.object({ name: text, columns: v.array(text), levels, incomplete: v.boolean() }),
    ),
    policies: v.pipe(v.array(policySchema()), v.nonEmpty()),
    official: v.optional(v.object({ offers: count, reproduced: count })),
    outcomes: v.array(
      v.object({
        name: text,
        better: v.picklist(["higher", "lower"]),
        extrapolated: v.nullable(v.array(count)),
      }),
    ),
    uncertainty: v.optional(v.object({ replicates: wholeNumber(1), level: finiteNumber(0, 1) })),
    notices: v.array(v.object({ kind, text })),
  });
  return v.pipe(
    summary,
    v.check(isAligned, "its policies, groups, programs and outcomes do not agree."),
  );
}
