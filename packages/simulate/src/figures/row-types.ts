// The rows of a study's exact tables.
import type { StudyEffect } from "@adm/core";

/** How a set of applicants fares under one policy. Each outcome's mean stands under its own name. */
export type FigureRow<OutcomeName extends string = never> = {
  applicants: number;
  placed: number;
  placedShare: number;
  firstChoice: number;
  firstChoiceShare: number;
  meanRank: number | null;
  winners: number;
  losers: number;
  unchanged: number;
  newlyPlaced: number;
  newlyUnplaced: number;
  envious: number;
} & Record<OutcomeName, number | null>;

/** The group that a row is about; both are null for everyone. */
export type GroupCells = { grouping: string | null; level: string | null };

/** A row of a study's `placements`: the applicant's program under each policy. */
export type StudyPlacementRow<PolicyName extends string = string> = { applicant: string } & Record<
  PolicyName,
  string | null
>;

/** A row of a study's `totals`. */
export type StudyTotalRow<OutcomeName extends string = never> = {
  policy: string;
  lotterySeats: number;
  aboveSeats: number;
  splitFamilies: number | null;
  closedPrograms: number;
} & FigureRow<OutcomeName>;

/** A row of a study's `groups`. */
export type StudyGroupRow<OutcomeName extends string = never> = {
  policy: string;
  grouping: string;
  level: string;
} & FigureRow<OutcomeName>;

/** A row of a study's `ranks`. */
export type StudyRankRow = GroupCells & {
  policy: string;
  rank: number | null;
  people: number;
  share: number;
};

/** A row of a study's `parity`. */
export type StudyParityRow = {
  policy: string;
  grouping: string;
  measure: string;
  gap: number | null;
  ratio: number | null;
  highest: string | null;
  lowest: string | null;
};

/** A row of a study's `programs`. */
export type StudyProgramRow = {
  policy: string;
  program: string;
  seats: number;
  admitted: number;
  entered: number;
  left: number;
  cutoff: number | null;
  cutoffChange: number | null;
  /** The tier of the last admitted, where a policy has tiers, siblings or guarantees. */
  tier: string | null;
};

/** A row of a study's `flows`. */
export type StudyFlowRow = {
  policy: string;
  from: string | null;
  to: string | null;
  people: number;
};

/** A row of a study's `representation`. */
export type StudyRepresentationRow = {
  policy: string;
  program: string;
  grouping: string;
  level: string;
  admitted: number;
  share: number | null;
  cohortShare: number;
};

/** A row of a study's `effects`. */
export type StudyEffectRow = GroupCells & {
  policy: string;
  program: string | null;
  measure: string;
  estimate: number | null;
  standardError: number | null;
  lower: number | null;
  upper: number | null;
  lotteryLower: number | null;
  lotteryUpper: number | null;
  noise: number | null;
  verdict: StudyEffect["verdict"];
};

/** A row of a study's `outcomes`. */
export type StudyOutcomeRow = {
  policy: string;
  outcome: string;
  applicant: string;
  program: string;
  predicted: number | null;
  extrapolated: number | null;
};

/** A row of a study's `predictedScores`. */
export type StudyPredictedScoreRow = {
  policy: string;
  column: string;
  applicant: string;
  predicted: number | null;
  real: number | null;
  crossing: string | null;
};

/** A row of a study's `passMarks`. */
export type StudyPassMarkRow = GroupCells & {
  policy: string;
  column: string;
  applicants: number;
  passing: number;
  newlyPassing: number | null;
  newlyFailing: number | null;
};

/** A row of a study's `causalChanges`. `movers` and `identified` are given for everyone. */
export type StudyCausalRow = GroupCells & {
  policy: string;
  outcome: string;
  entering: number;
  leaving: number;
  change: number;
  lower: number;
  upper: number;
  movers: number | null;
  identified: number | null;
};

/** A row of a study's `segregation`. */
export type StudySegregationRow = { policy: string; grouping: string; index: number | null };

/** A row of a study's `displacements`. */
export type StudyDisplacementRow = {
  policy: string;
  grouping: string;
  displaced: string;
  by: string;
  people: number;
};
