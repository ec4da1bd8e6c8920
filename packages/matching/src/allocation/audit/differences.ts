import type { Market, Matching, Reason, Table } from "@adm/core";
import { labelColumn, numberColumn, plural, quote, tableOf, textColumn } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import { rankOf } from "../market/market-tables";
import type { Seating } from "../results/as-run";
import { trackColumn } from "../results/columns";
import { decidingLine } from "../results/explain";
import { type Line, sentence } from "../results/sentences";
import { type Standing, standingOf } from "../results/standing";

/**
 * Why an official result differs from ours.
 *
 * - A {@link Reason} such as `"ineligible"`, `"tier"` or `"score"`: officially the applicant has a
 *   place that this rule or cutoff denies them.
 * - `"passed over"`, `"empty seat"`: officially they lack a place that the rules give them.
 * - `"not listed"`: the official place is not on their list.
 * - `"over seats"`: the program officially admits more than its seats.
 * - `"mechanism"`: their priority was enough, but our mechanism did not give them the place.
 * - `"knock-on"`: both results follow the rules here, and the difference comes from others'.
 */
export type Cause =
  Exclude<Reason, "admitted"> | "not listed" | "over seats" | "mechanism" | "knock-on";

/** An applicant whose official result is not ours. */
export type DifferenceRow = {
  applicant: string;
  official: string | null;
  officialTrack?: string | null;
  officialRank: number | null;
  ours: string | null;
  ourTrack?: string | null;
  ourRank: number | null;
  cause: Cause;
  /** The program at which the cause lies. */
  at: string;
  explanation: string;
};

interface Finding {
  readonly cause: Cause;
  readonly p: number;
  readonly text: string;
}

/** Reasons that no other applicant's result can change. */
const ABSOLUTE: readonly Reason[] = ["list cap", "past guarantee", "ineligible", "no seats"];

/** A submitted choice's number in the lists as they were run. */
function asRunChoice({ origin, market }: Standing, a: number, c: number): number {
  return origin ? origin.indexOf(c, market.listStart[a]) : c;
}

/** Why we do not give applicant `a` their official place, which `line` refuses. */
function whyNotOurs(ours: Standing, official: Standing, a: number, line: Line): Finding {
  const { market } = ours;
  const p = market.program[line.c];
  const text = `Officially at ${quote(market.programIds[p])}. Under the rules: ${sentence(ours, a, line)}`;
  const cause = line.reason as Cause;
  if (cause === "passed over" || cause === "empty seat") return { cause: "mechanism", p, text };
  if (line.k < 0 || ABSOLUTE.includes(line.reason)) return { cause, p, text };
  if (official.admittedAt[p] > Math.max(market.seats[p], ours.admittedAt[p])) {
    const over = `It officially admits ${official.admittedAt[p]} to ${plural(market.seats[p], "seat")}.`;
    return { cause: "over seats", p, text: `${text} ${over}` };
  }
  const jumped = official.bestRefused[official.poolOf(a)] > official.scoreOf(a);
  if (jumped || ["lottery", "tie", "ceiling", "shared cap"].includes(cause))
    return { cause, p, text };
  const freed =
    "Officially nobody with a higher priority was refused there, since those are placed elsewhere.";
  return { cause: "knock-on", p, text: `${text} ${freed}` };
}

/** Why the official allocation does not give applicant `a` our place, their submitted choice `c`. */
function whyNotOfficial(official: Standing, a: number, c: number): Finding {
  const line = decidingLine(official, a, asRunChoice(official, a, c));
  const p = official.market.program[line.c];
  const text = `The rules give ${quote(official.market.programIds[p])}. Officially: ${sentence(official, a, line)}`;
  const direct: readonly Reason[] = ["passed over", "empty seat", "lottery", "tie", "closed"];
  return { cause: direct.includes(line.reason) ? (line.reason as Cause) : "knock-on", p, text };
}

/** The first rule or cutoff that explains one applicant's difference. */
function find(matching: Matching, given: Seating, official: Standing, a: number): Finding {
  const p = given.program[a];
  if (p >= 0 && given.choice[a] < 0) {
    const text = `Officially at ${quote(matching.market.programIds[p])}, which is not on the list.`;
    return { cause: "not listed", p, text };
  }
  if (p >= 0) {
    const ours = standingOf(matching);
    const line = decidingLine(ours, a, asRunChoice(ours, a, given.choice[a]));
    const preferred = matching.choice[a] < 0 || given.choice[a] < matching.choice[a];
    if (preferred || line.c < ours.seating.choice[a] || ABSOLUTE.includes(line.reason))
      return whyNotOurs(ours, official, a, line);
  }
  return whyNotOfficial(official, a, matching.choice[a]);
}

/** The applicants whose official program or track is not ours. */
export function differing(ours: Matching, given: Seating): Int32Array {
  const repeats = ours.market.tracks?.repeats;
  return sequence(ours.choice.length).filter(
    (a) => ours.program[a] !== given.program[a] || (repeats && ours.choice[a] !== given.choice[a]),
  );
}

function ranksOf(market: Market, applicants: Int32Array, choice: Int32Array): Float64Array {
  return Float64Array.from(applicants, (a) => (choice[a] < 0 ? NaN : rankOf(market, a, choice[a])));
}

/** A row for each of the `applicants`, with the cause of their difference. `official` is the standing of `given`. */
export function differenceTable(
  ours: Matching,
  given: Seating,
  official: Standing,
  applicants: Int32Array,
): Table<DifferenceRow> {
  const { market } = ours;
  const findings = Array.from(applicants, (a) => find(ours, given, official, a));
  const at = (values: Int32Array): Int32Array => applicants.map((a) => values[a]);
  return tableOf({
    applicant: labelColumn(applicants, market.applicantIds),
    official: labelColumn(at(given.program), market.programIds),
    officialTrack: trackColumn(market, at(given.choice)),
    officialRank: numberColumn(ranksOf(market, applicants, given.choice)),
    ours: labelColumn(at(ours.program), market.programIds),
    ourTrack: trackColumn(market, at(ours.choice)),
    ourRank: numberColumn(ranksOf(market, applicants, ours.choice)),
    cause: textColumn(findings.map(({ cause }) => cause)),
    at: labelColumn(
      findings.map(({ p }) => p),
      market.programIds,
    ),
    explanation: textColumn(findings.map(({ text }) => text)),
  });
}
