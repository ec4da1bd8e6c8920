import type { Count } from "./study-counts";

/** One program under one policy. */
export interface ProgramFigures {
  readonly program: string;
  /** From the programs' `name` column, if they have one. */
  readonly name?: string;
  readonly seats: number;
  readonly admitted: Count;
  /**
   * The score of the last admitted, and with quotas that of the open seats. It is rounded in a public
   * summary, and is null where seats are left or few are admitted.
   */
  readonly cutoff: number | null;
  /** The tier of the last admitted, as in a matching's `cutoffs`, where a cutoff may be shown. */
  readonly tier?: string;
  /** Set where it does not open, for too few applicants. */
  readonly closed?: true;
  /** Against the baseline. */
  readonly turnover?: { readonly entered: Count; readonly left: Count };
  /** The admitted by group, as `[g][l]`, where they are enough. A grouping of over 60 groups is empty. */
  readonly representation?: readonly (readonly Count[])[];
  /** In an internal summary alone. */
  readonly details?: ProgramDetails;
}

/** What only the analyst sees of a program. */
export interface ProgramDetails {
  /** Its seats by quota; empty without quotas. */
  readonly quotas: readonly ProgramQuota[];
  /** The people who enter, each with their program under the baseline. A long list is cut short. */
  readonly entering: readonly ProgramMover[];
  /** The people who leave, each with their program under the policy. A long list is cut short. */
  readonly leaving: readonly ProgramMover[];
}

/** One quota at one program. */
export interface ProgramQuota {
  readonly quota: string;
  /** After unused seats have passed on. */
  readonly seats: number;
  readonly admitted: number;
  readonly cutoff: number | null;
  readonly tier?: string;
}

/** Someone who enters or leaves a program, and the other end of their move; null is no place. */
export interface ProgramMover {
  readonly applicant: string;
  readonly program: string | null;
}

/** People who are at one program under the baseline and at another under the policy; null is unplaced. */
export interface ProgramFlow {
  readonly from: string | null;
  readonly to: string | null;
  readonly people: Count;
}
