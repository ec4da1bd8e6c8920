import { finiteNumber, optionsSchema, wholeNumber } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { type AdmissionBeliefs, admissionBeliefs } from "@adm/matching";
import * as v from "valibot";
import type { CapOutcome } from "./cap-outcome";

/** The least share of the way that beliefs move toward the latest cutoffs. */
const LEAST_STEP = 1 / 3;
/** A cutoff that no rank passes. */
const CLOSED = -20;

/** How beliefs update until they agree with the cutoffs that they lead to. */
export interface EquilibriumOptions {
  /** The standard deviation of a log cutoff that applicants keep allowing for; 0.2 by default. */
  readonly uncertainty?: number;
  /** The mean gap, over the seats, between believed and resulting log cutoffs that counts as settled; 0.03 by default. */
  readonly tolerance?: number;
  /** The most rounds for each cap; 30 by default. */
  readonly maxIterations?: number;
}

/** The schema of an `equilibrium` option, which is undefined where beliefs stay fixed. */
export function equilibriumOption(): v.GenericSchema<
  unknown,
  Required<EquilibriumOptions> | undefined
> {
  const why =
    "it must be above 0: applicants who know the cutoffs need only one choice, and a cap costs nothing.";
  const settings = optionsSchema({
    uncertainty: v.optional(v.pipe(finiteNumber(), v.gtValue(0, why)), 0.2),
    tolerance: v.optional(finiteNumber(0), 0.03),
    maxIterations: v.optional(wholeNumber(2), 30),
  });
  const spelled = v.transform((given: unknown) =>
    given === true ? {} : given === false ? undefined : given,
  );
  return v.optional(v.pipe(v.unknown(), spelled, v.optional(settings)));
}

/** The log rank of each program's last admit, or `open` where it has room. */
function logCutoffs(
  { program, seats }: CapOutcome,
  ranks: Float64Array,
  open: number,
): Float64Array {
  const free = seats.slice();
  const last = new Float64Array(seats.length).fill(CLOSED);
  program.forEach((j, a) => {
    if (j < 0) return;
    free[j]--;
    last[j] = Math.max(last[j], Math.log(ranks[a]));
  });
  return last.map((cutoff, j) => (free[j] > 0 ? open : cutoff));
}

/**
 * Updates beliefs from a first outcome until the cutoffs are those expected. Full steps would swing:
 * all who see an easy program list it, which makes it hard.
 */
export async function settle(
  first: CapOutcome,
  ranks: Float64Array,
  { uncertainty, tolerance, maxIterations }: Required<EquilibriumOptions>,
  play: (beliefs: AdmissionBeliefs) => Promise<CapOutcome>,
): Promise<CapOutcome> {
  const { seats, programIds } = first;
  const worst = Math.log(ranks.reduce((a, b) => Math.max(a, b)));
  // A program with room looks as good as sure, even to the last applicant.
  const open = worst + 2 * uncertainty;
  let believed = logCutoffs(first, ranks, open);
  for (let rounds = 2; ; rounds++) {
    const history = { program: programIds, cutoff: believed.map(Math.exp) };
    const outcome = await play(
      admissionBeliefs(history, { cutoff: "cutoff", first: "lowest", uncertainty }),
    );
    const found = logCutoffs(outcome, ranks, open);
    const gaps = believed.map(
      (cutoff, j) => seats[j] * Math.abs(Math.min(cutoff, worst) - Math.min(found[j], worst)),
    );
    const gap = sum(gaps) / (sum(seats) || 1);
    const settled = gap <= tolerance;
    if (settled || rounds >= maxIterations)
      return { ...outcome, updates: { rounds, gap, settled } };
    const step = Math.max(LEAST_STEP, 1 / rounds);
    believed = believed.map((cutoff, j) => cutoff + step * (found[j] - cutoff));
  }
}
