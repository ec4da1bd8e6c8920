// A study's aggregates as plain data. The public ones are blurred already, so that a report may show
// any of them and anything computed from them. The internal ones have the same shape, and are exact.
import type { Seed } from "../random/hash";
import type { Phrase } from "./phrases";
import type { StudyCausalOutcome } from "./study-causal";
import type { Count } from "./study-counts";
import type { StudyEffect, StudyEstimate, StudyOutcome, StudyUncertainty } from "./study-estimates";
import type { ProgramFigures, ProgramFlow } from "./study-programs";

/** A live study or a loaded one: all that a report needs. */
export interface PublishedStudy {
  readonly summary: StudySummary;
  /** The same figures, exact. A loaded study has none. */
  readonly internal?: StudySummary;
}

/** How the counts of a public summary are blurred. */
export interface StudyBlur {
  /** Every count is a multiple of this. */
  readonly step: number;
  /** All but about one count in 100,000 are within this many people of the truth. */
  readonly margin: number;
  /** Groups whose published size is below this are pooled. */
  readonly smallestGroup: number;
}

/** The aggregates of a policy study. */
export interface StudySummary {
  /** Absent in an internal summary, and in a study saved in format 1, whose counts are exact or ranges. */
  readonly blur?: StudyBlur;
  /** Set in an internal summary, which can describe single people. */
  readonly confidential?: true;
  /** Whether the cohort is generated, and so describes no real person. */
  readonly generated: boolean;
  /** What reproduces the study: a digest of its input tables, its seed and @adm/simulate's version. */
  readonly provenance: { readonly digest: string; readonly seed: Seed; readonly version: string };
  /** No count can be shown to lie above 0 and below this. */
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
  /** The outcomes that are effects of admission; absent if there are none. */
  readonly causalOutcomes?: readonly StudyCausalOutcome[];
  /** How the policies' `effects` were found; absent where the study ran no replicates. */
  readonly uncertainty?: StudyUncertainty;
  readonly notices: readonly StudyNotice[];
}

/** A way of dividing applicants: by one column, or by several crossed. */
export interface StudyGrouping {
  /** Such as "gender" or "gender × income". */
  readonly name: string;
  readonly columns: readonly string[];
  /** Those of the columns that belong to the programs, and so describe each applicant's first choice. */
  readonly programColumns?: readonly string[];
  /**
   * The groups that are large enough to show. Those with a blank are the level "(blank)", and the
   * small ones together are "(other)".
   */
  readonly levels: readonly { readonly level: string; readonly applicants: Count }[];
  /** Whether some people are in no group that is shown. */
  readonly incomplete: boolean;
}

/** One rule of a policy, in English and as phrases for other languages. */
export interface StudyRule {
  /** The kind of rule, such as "Score". */
  readonly label: string;
  /** What the policy says. */
  readonly text: string;
  /** The label, and then each clause of the text. Absent in a study saved in format 1. */
  readonly phrases?: readonly Phrase[];
}

/** What one policy does. */
export interface PolicySummary {
  readonly name: string;
  /** The policy in words, such as `{ label: "Score", text: "0.6 * gpa + 0.4 * exam" }`. */
  readonly rules: readonly StudyRule[];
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
  /** `segregation[g]` is the dissimilarity index of `groupings[g]` across programs, from 0 to 1. */
  readonly segregation?: readonly (StudyEstimate | null)[];
  /** `displacements[g]` says who takes whose seats among the groups of `groupings[g]`, most first. */
  readonly displacements?: readonly (readonly Displacement[])[];
  /** Seats that went to one of several applicants with the same score by lottery. */
  readonly lotterySeats: Count;
  /** People placed beyond a program's seats, where a guarantee, a twin or a tie allows that. */
  readonly aboveSeats?: number;
  /** Families with members placed at different schools, where any policy says who is a sibling. */
  readonly splitFamilies?: number;
  /** Programs that do not open, where the policy has a minimum enrollment. */
  readonly closedPrograms?: number;
  /** The seats set aside for each quota, and the people admitted through it; empty without quotas. */
  readonly quotas: readonly {
    readonly quota: string;
    readonly seats?: number;
    readonly admitted: Count;
  }[];
  /** The same programs in the same order under every policy; a public summary leaves out those that admit few. */
  readonly programs: readonly ProgramFigures[];
  /** Cutoffs are rounded to a multiple of this, toward the worse scores, because each is one person's score; 0 where they are exact. */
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
  /** The sum of the ranks of the placed. */
  readonly rankSum: Count;
  /** Their mean rank; null where they are few, and absent in a study saved in format 1. */
  readonly meanRank?: StudyEstimate | null;
  /** People with justified envy: a program that they prefer has a free seat or took a lower score. */
  readonly envious: Count;
  /** Against the baseline; absent for the baseline itself. */
  readonly change?: ChangeFigures;
  /** For each of `outcomes`, the mean among the placed; null where they are few. */
  readonly outcomes: readonly (number | null)[];
  /** How far the blur can have moved each of those means. */
  readonly outcomeMargins?: readonly number[];
  /** For a group by one column of the programs: all who are placed at such programs, whatever they chose first. */
  readonly intake?: Count;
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
  /** Both are null where the blur alone could have made the gap. */
  readonly highest: string | null;
  readonly lowest: string | null;
  /** False where it rests on blurred counts or on ranges. */
  readonly exact: boolean;
  /** How far the blur can have moved it. */
  readonly margin?: number;
}

/**
 * People of one group who do worse, and whose seats go to another group. Each program's lost seats are
 * divided among the groups that enter it, in proportion, so an exact figure need not be whole.
 */
export interface Displacement {
  readonly displaced: string;
  readonly by: string;
  readonly people: number;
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
  /** Why results differ, most common first. A public summary leaves out what the blur alone could make. */
  readonly causes?: readonly OfficialCause[];
}

/** People whose real result is not the baseline's, for one cause. With neither group nor program, all of them. */
export interface OfficialCause {
  /** As in an audit's `causes`, such as "ineligible" or "knock-on". */
  readonly cause: string;
  readonly group?: { readonly grouping: string; readonly level: string };
  /** In an internal summary alone. */
  readonly program?: string;
  readonly people: number;
}

/** Something that a reader must know to read the figures rightly. */
export interface StudyNotice {
  readonly kind:
    | "generated"
    | "disclosure"
    | "blank-cells"
    | "reserved-seats"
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
  /** The same for other languages. Absent in a study saved in format 1. */
  readonly phrase?: Phrase;
}
