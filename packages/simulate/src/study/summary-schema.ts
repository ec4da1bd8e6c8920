import type {
  Phrase,
  PhraseValue,
  PlacementFigures,
  PolicySummary,
  StudyCausalOutcome,
  StudyEffect,
  StudyEstimate,
  StudyNotice,
  StudySummary,
} from "@adm/core";
import { finiteNumber, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import { isWholeInFormat1 } from "./whole-in-format-1";

function rangeOr(number: v.GenericSchema<number>): v.GenericSchema<PlacementFigures["placed"]> {
  const range = v.pipe(
    v.object({ least: number, most: number }),
    v.check(({ least, most }) => least <= most, "a range ends before it starts."),
  );
  return v.union([number, range]);
}

function estimateSchema(): v.GenericSchema<StudyEstimate | null> {
  return v.nullable(v.object({ value: finiteNumber(), margin: finiteNumber(0) }));
}

function causalSchema(): v.GenericSchema<StudyCausalOutcome> {
  const [count, number] = [wholeNumber(), finiteNumber()];
  const interval = { lower: number, upper: number };
  const change = v.object({ entering: count, leaving: count, change: number, ...interval });
  const policy = { policy: v.string(), movers: count, identified: count };
  return v.object({
    name: v.string(),
    programCount: count,
    estimate: number,
    ...interval,
    level: finiteNumber(0, 1),
    doubtful: v.boolean(),
    policies: v.array(v.object({ ...policy, everyone: change, groups: v.array(v.array(change)) })),
  });
}

function phraseSchema(): v.GenericSchema<Phrase> {
  const value: v.GenericSchema<PhraseValue> = v.lazy(() =>
    v.union([v.string(), v.array(value), phrase, rangeOr(finiteNumber())]),
  );
  const phrase = v.object({ key: v.string(), values: v.optional(v.record(v.string(), value)) });
  return phrase;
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
    meanRank: v.optional(estimateSchema()),
    envious: count,
    change: v.optional(v.object(change)),
    outcomes: v.array(v.nullable(finiteNumber())),
    outcomeMargins: v.optional(v.array(finiteNumber(0))),
    intake: v.optional(count),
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
    verdict: v.picklist(["real", "this-cohort", "noise", "none", "untested", "unclear"]),
  });
}

function policySchema(): v.GenericSchema<PolicySummary> {
  const [count, text] = [rangeOr(wholeNumber()), v.string()];
  const gap = v.object({
    gap: finiteNumber(0, 1),
    highest: v.nullable(text),
    lowest: v.nullable(text),
    exact: v.boolean(),
    margin: v.optional(finiteNumber(0)),
  });
  const program = v.object({
    program: text,
    name: v.optional(text),
    seats: wholeNumber(),
    admitted: count,
    cutoff: v.nullable(finiteNumber()),
    tier: v.optional(text),
    closed: v.optional(v.literal(true)),
    turnover: v.optional(v.object({ entered: count, left: count })),
    representation: v.optional(v.array(v.array(count))),
  });
  const crossing = v.optional(v.object({ newlyPassing: count, newlyFailing: count }));
  return v.object({
    name: text,
    rules: v.array(v.object({ label: text, text, phrases: v.optional(v.array(phraseSchema())) })),
    lists: v.picklist(["submitted", "truncated", "strategic"]),
    seats: wholeNumber(),
    fullPrograms: count,
    everyone: figuresSchema(),
    groups: v.array(v.array(figuresSchema())),
    parity: v.array(v.nullable(v.object({ placed: gap, firstChoice: gap }))),
    segregation: v.optional(v.array(estimateSchema())),
    displacements: v.optional(
      v.array(v.array(v.object({ displaced: text, by: text, people: finiteNumber(0) }))),
    ),
    lotterySeats: count,
    aboveSeats: v.optional(wholeNumber()),
    splitFamilies: v.optional(wholeNumber()),
    closedPrograms: v.optional(wholeNumber()),
    quotas: v.array(v.object({ quota: text, seats: v.optional(wholeNumber()), admitted: count })),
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
    { everyone, groups, parity, segregation, displacements, programs, effects }: PolicySummary,
    k: number,
  ): boolean =>
    byGroup(groups) &&
    [parity, segregation ?? parity, displacements ?? parity].every(
      ({ length }) => length === groupings.length,
    ) &&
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

/** How many entries the lists in a value have, at any depth. */
export function countItems(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const own = Array.isArray(value) ? value.length : 0;
  return Object.values(value).reduce((items: number, part) => items + countItems(part), own);
}

/** The schema of a saved study's content. Format 2 is blurred, and adds to format 1 what is optional here. */
export function summarySchema(formatVersion: 1 | 2): v.GenericSchema<StudySummary> {
  const [count, text] = [rangeOr(wholeNumber()), v.string()];
  const levels = v.array(v.object({ level: text, applicants: count }));
  const kind = text as v.GenericSchema<StudyNotice["kind"]>;
  const group = v.optional(v.object({ grouping: text, level: text }));
  const cause = v.object({ cause: text, group, people: wholeNumber() });
  const blur = v.object({
    step: wholeNumber(1),
    margin: wholeNumber(1),
    smallestGroup: wholeNumber(1),
  });
  const summary: v.GenericSchema<StudySummary> = v.object({
    blur: formatVersion === 1 ? v.optional(v.never()) : blur,
    generated: v.boolean(),
    provenance: v.object({ digest: text, seed: v.union([v.number(), text]), version: text }),
    minimumCount: wholeNumber(1),
    applicants: count,
    applications: wholeNumber(),
    programCount: wholeNumber(),
    rankBands: v.pipe(v.array(text), v.nonEmpty()),
    groupings: v.array(
      v.object({
        name: text,
        columns: v.array(text),
        programColumns: v.optional(v.array(text)),
        levels,
        incomplete: v.boolean(),
      }),
    ),
    policies: v.pipe(v.array(policySchema()), v.nonEmpty()),
    official: v.optional(
      v.object({ offers: count, reproduced: count, causes: v.optional(v.array(cause)) }),
    ),
    outcomes: v.array(
      v.object({
        name: text,
        column: v.optional(text),
        better: v.picklist(["higher", "lower"]),
        extrapolated: v.nullable(v.array(count)),
      }),
    ),
    causalOutcomes: v.optional(v.array(causalSchema())),
    uncertainty: v.optional(
      v.object({
        replicates: wholeNumber(1),
        level: finiteNumber(0, 1),
        redrawn: v.optional(v.boolean()),
      }),
    ),
    notices: v.array(v.object({ kind, text, phrase: v.optional(phraseSchema()) })),
  });
  return v.pipe(
    summary,
    v.check(isAligned, "its policies, groups, programs and outcomes do not agree."),
    v.check(
      (content) => formatVersion > 1 || !isAligned(content) || isWholeInFormat1(content),
      "one of its lists was cut short.",
    ),
  );
}
