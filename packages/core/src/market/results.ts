/** What became of a choice. `"empty seat"` and `"passed over"` make a blocking pair. */
export type Reason =
  | "admitted"
  | "list cap"
  | "withdrawn"
  | "no seats"
  | "closed"
  | "ineligible"
  | "past guarantee"
  | "joint application"
  | "twin"
  | "earlier stage"
  | "guarantee"
  | "sibling"
  | "tier"
  | "score"
  | "tie-break"
  | "lottery"
  | "tie"
  | "minimum share"
  | "horizontal reserve"
  | "ceiling"
  | "shared cap"
  | "empty seat"
  | "passed over";

/** An applicant's place. Its cells are null for the unplaced. */
export type PlacementRow = {
  applicant: string;
  program: string | null;
  /** The rank that the applicant gave the choice. */
  rank: number | null;
  /** The score in points. */
  score: number | null;
  quota?: string | null;
  track?: string | null;
};

/** How a program, or one of its quotas, filled. */
export type CutoffRow = {
  program: string;
  quota?: string;
  /** With those that other quotas passed on to it. */
  seats: number;
  admitted: number;
  /** The eligible applicants who got nothing that they prefer. */
  refused: number;
  /** The score of the last admitted; null where there is room for all or nobody was admitted. */
  cutoff: number | null;
  /** How many won their seat in the lottery. */
  byLottery: number;
  status: "full" | "seats left" | "no seats" | "closed" | "ceiling" | "shared cap" | "tie";
  /** The tier of the last admitted, where there are tiers, siblings or guarantees. */
  tier?: string | null;
  /** The whole cutoff in words, where more than a score decides. */
  terms?: string | null;
  /** Those admitted beyond the seats, where a guarantee or a twin can have such a place. */
  aboveSeats?: number;
};

/** One choice of an applicant, or one quota of it. */
export type ExplanationRow = {
  rank: number;
  program: string;
  track?: string | null;
  quota?: string | null;
  /** The applicant's score in points. */
  score: number | null;
  /** The score of the last admitted applicant with whom they compete. */
  cutoff: number | null;
  reason: Reason;
  /** The reason as a sentence. */
  explanation: string;
};
