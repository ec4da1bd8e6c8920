import type { Market, ProgramEffect, Seed, StudyEffect, StudyUncertainty } from "@adm/core";
import type { AllocationAudit } from "@adm/matching";
import type { Profiles } from "../figures/populations";
import type { Placements, Tally } from "../figures/tally";
import type { OutcomePredictor } from "../predictions/outcomes";
import type { PreparedCohort } from "./cohort";
import type { PolicyRun } from "../policy/run-policy";
import { standingsOf, worthUnder } from "../policy/standings";

/** An outcome, and under each policy whose prediction is extrapolated. */
export interface PredictedOutcome {
  readonly name: string;
  readonly column?: string;
  readonly better: "higher" | "lower";
  readonly outside?: readonly Uint8Array[];
}

/** An outcome that is an effect of admission to some programs. */
export interface CausalOutcome {
  readonly name: string;
  readonly effect: ProgramEffect;
  readonly level: number;
  /** 1 for each of those programs. */
  readonly treated: Uint8Array;
  /** Above 0 for each applicant who is at risk of an offer there under the baseline. */
  readonly risk: Uint8Array;
  /** By policy and other lottery, the offers there: for everyone, then by the levels of each grouping. */
  readonly redrawn: readonly (readonly (readonly Float64Array[])[])[];
}

/** One thing in which a policy can differ from the baseline. Its positions say whom it is about. */
export interface Difference {
  readonly measure: StudyEffect["measure"] | "placedGap" | "firstChoiceGap" | "admitted" | "cutoff";
  readonly outcome?: number;
  readonly grouping?: number;
  readonly level?: number;
  readonly program?: number;
}

/** A difference between a policy and the baseline, with exact intervals. */
export interface Effect
  extends Difference, Pick<StudyEffect, "lottery" | "cohort" | "noise" | "verdict"> {
  readonly policy: number;
  /** In this cohort, under the study's lottery. */
  readonly estimate: number;
  /** The standard deviation over resampled cohorts. */
  readonly standardError: number;
}

/** All that a study found, exact and person by person. Arrays by policy have the baseline first. */
export interface Findings {
  readonly cohort: PreparedCohort;
  readonly market: Market;
  readonly seed: Seed;
  /** What the noise of the public figures comes from. */
  readonly secret: () => string;
  readonly generated: boolean;
  readonly profiles: Profiles;
  readonly names: readonly string[];
  readonly runs: readonly PolicyRun[];
  readonly placements: readonly Placements[];
  readonly outcomes: readonly PredictedOutcome[];
  /** The last of `outcomes`, which are effects. */
  readonly causal: readonly CausalOutcome[];
  readonly tallies: () => readonly Tally[];
  /** The program that the authority offered each applicant, or −1, and how the baseline differs from that. */
  readonly official?: { readonly program: Int32Array; readonly audit: AllocationAudit };
  readonly uncertainty?: StudyUncertainty;
  readonly effects: readonly Effect[];
}

/** What each policy gave each applicant, with the outcomes predicted for it. */
export async function placementsOf(
  market: Market,
  runs: readonly PolicyRun[],
  predictors: readonly OutcomePredictor[],
): Promise<Pick<Findings, "placements" | "outcomes">> {
  const worth = worthUnder(
    market,
    runs.map(({ policy }) => policy),
  );
  const programs = runs.map(({ matching }) => matching.program);
  const standings = worth && standingsOf(programs, (k, a) => worth(a, programs[k][a]));
  const predictions = await Promise.all(
    predictors.map((predictor) =>
      Promise.all(
        runs.map(({ source, matching }) => predictor.ofPlacements(source, matching.choice)),
      ),
    ),
  );
  const placements = runs.map(({ matching: { rank }, envious }, k) => ({
    rank,
    standing: standings?.[k] ?? rank,
    envious,
    outcomes: predictions.map((byPolicy) => byPolicy[k].values),
  }));
  const outcomes = predictors.map(({ name, column, better }, o) => {
    const outside = predictions[o].flatMap((prediction) => prediction.outside ?? []);
    return { name, column, better, outside: outside.length > 0 ? outside : undefined };
  });
  return { placements, outcomes };
}
