/** What a policy changes for some applicants, by moving them into or out of the treated programs. */
export interface StudyCausalChange {
  /** People with an offer there who have none under the baseline. */
  readonly entering: number;
  /** People who have one under the baseline alone. */
  readonly leaving: number;
  /** The change in the sum of their outcomes: the effect times `entering − leaving`. */
  readonly change: number;
  /** The lower end of its interval, which includes the effect's own error, any blur, and with replicates the lottery. */
  readonly lower: number;
  /** The upper end. */
  readonly upper: number;
}

/** What one policy changes in an outcome whose effect is known. */
export interface StudyCausalPolicy {
  /** The policy's name. */
  readonly policy: string;
  /** People whose placement differs from the baseline's. */
  readonly movers: number;
  /** Those of them for whom the effect is identified: they enter or leave, and are at risk under the baseline. */
  readonly identified: number;
  /** The change for all applicants together. */
  readonly everyone: StudyCausalChange;
  /** `groups[g][l]` is for `groupings[g].levels[l]`. */
  readonly groups: readonly (readonly StudyCausalChange[])[];
}

/** An outcome of a study that is an estimated effect of admission, and no prediction. */
export interface StudyCausalOutcome {
  /** The outcome's name. */
  readonly name: string;
  /** The number of treated programs. */
  readonly programCount: number;
  /** The effect of an offer at one of them. */
  readonly estimate: number;
  /** The lower end of its interval. */
  readonly lower: number;
  /** The upper end. */
  readonly upper: number;
  /** The level of all its intervals. */
  readonly level: number;
  /** Whether the estimate failed a check of its assumptions. */
  readonly doubtful: boolean;
  /** One for each policy but the baseline. */
  readonly policies: readonly StudyCausalPolicy[];
}
