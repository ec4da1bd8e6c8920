// What a study publishes: plain data, in which small numbers are already protected. A report may
// show any of it and anything computed from it.
import type { Seed } from "../random/hash";
import type { Count } from "./study-counts";
import type { StudyEffect, StudyOutcome, StudyUncertainty } from "./study-estimates";

/** A live study or a loaded one: all that a report needs. */
export interface PublishedStudy {
  readonly summary: StudySummary;
}

/** The published aggregates of a policy study. */
export interface StudySummary {
  /** Whether the cohort is generated, and so describes no real person. */
  readonly generated: boolean;
  /** What reproduces the study: a digest of its input tables, its seed and @adm/simulate's version. */
  readonly provenance: { readonly digest: string; readonly seed: Seed; readonly version: string };
  /** No figure for fewer people than this can be read or derived. */
  readonly minimumCount: number;
  readonly applicants: Count;
  readonly applications: number;
  readonly programCount: number;
  /** The names of the entries of every `ranks`, such as "1", "2", "3", "4 to 5", "6 or lower". */
  readonly rankBands: readonly string[];
  readonly groupings: readonly StudyGrouping[];
  /** The baseline comes first. */
  readonly policies: readonly PolicySummary[];
  /** How far the baseline reproduces the real offers, where they were given. */
  readonly official?: OfficialAgreement;
  readonly outcomes: readonly StudyOutcome[];
  /** How the policies' `effects` were found; absent where the study ran no replicates. */
  readonly uncertainty?: StudyUncertainty;
  readonly notices: readonly StudyNotice[];
}

/** A way of dividing applicants: by one column, or by several crossed. */
export interface StudyGrouping {
  /** Such as "gender" or "gender × income". */
  readonly name: string;
  readonly columns: readonly string[];
  /** The groups that are large enough to show. Those with a blank are the level "(blank)". */
  readonly levels: readonly { readonly level: string; readonly applicants: Count }[];
  /** Whether groups were left out, for being too small or too many. */
  readonly incomplete: boolean;
}

/** What one policy does. */
export interface PolicySummary {
  readonly name: string;
  /** The policy in words, such as `{ label: "Score", text: "0.6 * gpa + 0.4 * exam" }`. */
  readonly rules: readonly { readonly label: string; readonly text: string }[];
  /** Lists as they were given, cut short at the cap, or chosen anew by strategic applicants. */
  readonly lists: "submitted" | "truncated" | "strategic";
  readonly seats: number;
  /** Programs with seats that fill. */
  readonly fullPrograms: Count;
  readonly everyone: PlacementFigures;
  /** `groups[g][l]` is for `groupings[g].levels[l]`. */
  readonly groups: readonly (readonly PlacementFigures[])[];
  /** `parity[g]` is for `groupings[g]`; null where it shows fewer than two groups. */
  readonly parity: readonly (ParityGaps | null)[];
  /** Seats that went to one of several applicants with the same score by lottery. */
  readonly lotterySeats: Count;
  /** People admitted through each quota; empty without quotas. */
  readonly quotas: readonly { readonly quota: string; readonly admitted: Count }[];
  /** The same programs in the same order under every policy; those that admit few are left out, and most that change by few. */
  readonly programs: readonly ProgramFigures[];
  /** Cutoffs are rounded down to a multiple of this, because each is one person's score. */
  readonly cutoffStep: number;
  /** The largest movements from the baseline, largest first; empty for the baseline. */
  readonly flows: readonly ProgramFlow[];
  /** For each predicted score with a pass mark, who crosses the mark. */
  readonly passMarks: readonly PassMarkFigures[];
  /** Differences from the baseline with their intervals; empty without `uncertainty`. */
  readonly effects: readonly StudyEffect[];
}

/** How a set of applicants fares under one policy. */
export interface PlacementFigures {
  readonly placed: Count;
  readonly unplaced: Count;
  /** The placed by the rank of the choice received, as in `rankBands`; `ranks[0]` is first choices. */
  readonly ranks: readonly Count[];
  /** The sum of the ranks of the placed. Over `placed`, it is their mean rank. */
  readonly rankSum: Count;
  /** People with justified envy: a program that they prefer has a free seat or took a lower score. */
  readonly envious: Count;
  /** Against the baseline; absent for the baseline itself. */
  readonly change?: ChangeFigures;
  /** For each of `outcomes`, the rounded mean prediction among the placed; null where they are few. */
  readonly outcomes: readonly (number | null)[];
}

/** Winners and losers, judged by each applicant's own list. */
export interface ChangeFigures {
  readonly winners: Count;
  readonly losers: Count;
  readonly unchanged: Count;
  /** The winners who had no place under the baseline. */
  readonly newlyPlaced: Count;
  /** The losers who now have no place. */
  readonly newlyUnplaced: Count;
}

/** The highest rate less the lowest among a grouping's groups, from the published counts. */
export interface ParityGaps {
  readonly placed: ParityGap;
  readonly firstChoice: ParityGap;
}

/** The gap in a rate, from 0 to 1, and the levels at its two ends. */
export interface ParityGap {
  readonly gap: number;
  readonly highest: string;
  readonly lowest: string;
  /** False where it rests on the middle of a range. */
  readonly exact: boolean;
}

/** One program under one policy. */
export interface ProgramFigures {
  readonly program: string;
  /** From the programs' `name` column, if they have one. */
  readonly name?: string;
  readonly seats: number;
  readonly admitted: Count;
  /** The lowest score admitted, rounded; null where seats are left or it cannot be shown. */
  readonly cutoff: number | null;
  /** Against the baseline, for the programs whose intake changes most. */
  readonly turnover?: { readonly entered: Count; readonly left: Count };
  /** For the largest programs, the admitted by group: `[g][l]`, empty for a crossed grouping. */
  readonly representation?: readonly (readonly Count[])[];
}

/** People who are at one program under the baseline and at another under the policy; null is unplaced. */
export interface ProgramFlow {
  readonly from: string | null;
  readonly to: string | null;
  readonly people: Count;
}

/** Who crosses a pass mark when a prediction stands in for a score. */
export interface PassMarkFigures {
  readonly column: string;
  readonly passMark: number;
  /** People whose predicted score reaches the mark. */
  readonly passing: Count;
  /** Against the real score; absent where the applicants have none. */
  readonly crossing?: { readonly newlyPassing: Count; readonly newlyFailing: Count };
}

/** The baseline against the authority's own allocation. */
export interface OfficialAgreement {
  /** Real offers. */
  readonly offers: Count;
  /** The offers that the baseline makes too: the same program to the same applicant. */
  readonly reproduced: Count;
}

/** Something that a reader must know to read the figures rightly. */
export interface StudyNotice {
  readonly kind:
    | "generated"
    | "disclosure"
    | "blank-cells"
    | "edited-lists"
    | "truncated-lists"
    | "strategic-lists"
    | "predicted-scores"
    | "predicted-outcomes"
    | "extrapolation"
    | "lottery"
    | "mechanism";
  /** Whole sentences, for a reader who is no analyst. */
  readonly text: string;
}
