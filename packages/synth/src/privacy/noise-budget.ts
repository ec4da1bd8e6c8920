import { AdmError, type Table, toTable } from "@adm/core";
import { describeLoss, type PrivacyLoss, type SpendOptions } from "./accountant";
import { Allowance } from "./allowance";
import { addGaussian, addLaplace, chooseExponentially, laplaceDeviation } from "./noise";

/**
 * The most that one person can change a vector of counts: the sum of the changes (`l1`) and the
 * root of the sum of their squares (`l2`). One number stands for both, as when a person's rows may
 * all fall in one cell.
 */
export type Sensitivity = number | { readonly l1: number; readonly l2: number };

/** Counts with noise, and the standard deviation of the noise in each. */
export interface Noisy {
  readonly values: Float64Array;
  readonly deviation: number;
}

/** The guarantee of a private result, and where its budget went. */
export interface Guarantee extends PrivacyLoss {
  /** A row for each reading of the data: `step`, `mechanism`, and its `share` of the budget. */
  readonly steps: Table<{ step: string; mechanism: string; share: number }>;
  /** What the noisy counts show to be amiss, such as too few people or a misspelled level. Printing shows them. */
  readonly warnings: readonly string[];
}

/**
 * The ρ of zero-concentrated privacy that implies (ε, δ), by the conversion in Canonne, Kamath and
 * Steinke, "The Discrete Gaussian for Differential Privacy". Every order α gives a valid ρ.
 */
export function concentratedBudget({ epsilon, delta }: PrivacyLoss): number {
  let best = 0;
  for (let power = -6; power < 25; power += 0.01) {
    const excess = Math.exp(power);
    const alpha = 1 + excess;
    const slack = (Math.log(delta) + power + alpha * Math.log1p(1 / excess)) / excess;
    best = Math.max(best, (epsilon + slack) / alpha);
  }
  return best;
}

interface Release {
  readonly loss: PrivacyLoss;
  /** ρ where δ > 0, and ε otherwise. Either adds up over steps, even adaptively chosen ones. */
  readonly amount: number;
  readonly steps: { step: string; mechanism: string; share: number }[];
  /** The subjects of each warning. */
  readonly warnings: Map<string, string[]>;
}

/**
 * The budget of one release, spent in shares: on Gaussian noise where δ > 0, and on Laplace noise
 * otherwise. All that a private algorithm learns of the data passes through `measure` or `choose`.
 */
export class NoiseBudget {
  private readonly shares = new Allowance(1);

  private constructor(
    private readonly release: Release,
    private readonly fraction: number,
  ) {}

  /** Charges the accountant, if there is one. Call it before reading any data. */
  static open({ epsilon, delta = 0, accountant }: SpendOptions, name: string): NoiseBudget {
    const loss = accountant?.spend({ epsilon, delta }, name) ?? { epsilon, delta };
    const amount = loss.delta > 0 ? concentratedBudget(loss) : loss.epsilon;
    return new NoiseBudget({ loss, amount, steps: [], warnings: new Map() }, 1);
  }

  /** The share of this budget that is unspent. */
  get left(): number {
    return this.shares.left;
  }

  /** The guarantee of the whole release, with the steps taken so far. */
  get guarantee(): Guarantee {
    const { loss, steps, warnings } = this.release;
    return {
      ...loss,
      steps: toTable(steps),
      warnings: [...warnings].map(([text, subjects]) => `${text} ${subjects.join(", ")}.`),
    };
  }

  /** Adds a subject to a warning. Nothing but noisy counts may decide that. */
  warn(text: string, subject: string): void {
    const { warnings } = this.release;
    warnings.set(text, [...(warnings.get(text) ?? []), subject]);
  }

  /** Sets a share aside as a budget of its own. */
  part(share: number): NoiseBudget {
    return new NoiseBudget(this.release, this.take(share));
  }

  /** The deviation that `measure` would have at this share. It spends nothing. */
  deviationAt(share: number, sensitivity: Sensitivity = 1): number {
    const scale = this.scaleAt(share * this.fraction, sensitivity);
    return this.gaussian ? scale : laplaceDeviation(scale);
  }

  /** Whole-number counts with noise added. */
  measure(
    step: string,
    counts: ArrayLike<number>,
    share: number,
    sensitivity: Sensitivity = 1,
  ): Noisy {
    const fraction = this.pay(step, this.gaussian ? "Gaussian" : "Laplace", share);
    const add = this.gaussian ? addGaussian : addLaplace;
    const values = add(counts, this.scaleAt(fraction, sensitivity));
    return { values, deviation: this.deviationAt(share, sensitivity) };
  }

  /**
   * The index of a high score, by the exponential mechanism, which costs ρ = ε² / 8. The scores are
   * whole numbers, and one person changes none by more than `sensitivity`.
   */
  choose(step: string, scores: ArrayLike<number>, share: number, sensitivity = 1): number {
    const amount = this.pay(step, "exponential", share) * this.release.amount;
    const epsilon = this.gaussian ? Math.sqrt(8 * amount) : amount;
    return chooseExponentially(scores, (2 * sensitivity) / epsilon);
  }

  private get gaussian(): boolean {
    return this.release.loss.delta > 0;
  }

  private scaleAt(fraction: number, sensitivity: Sensitivity): number {
    const { l1, l2 } =
      typeof sensitivity === "number" ? { l1: sensitivity, l2: sensitivity } : sensitivity;
    const amount = fraction * this.release.amount;
    return this.gaussian ? l2 / Math.sqrt(2 * amount) : l1 / amount;
  }

  private take(share: number): number {
    if (share > 0 && this.shares.covers(share)) return this.shares.take(share) * this.fraction;
    const message = `A step would overspend the release's ${describeLoss(this.release.loss)}.`;
    throw new AdmError("privacy", message);
  }

  private pay(step: string, mechanism: string, share: number): number {
    const fraction = this.take(share);
    this.release.steps.push({ step, mechanism, share: fraction });
    return fraction;
  }
}

/** What a generator promises, in words. */
export function describePrivacy(privacy: Guarantee | "none"): string {
  return privacy === "none"
    ? "no formal privacy guarantee"
    : `differentially private at ${describeLoss(privacy)}`;
}

/** The printed lines of a result's warnings. */
export function warningLines(privacy: Pick<Guarantee, "warnings"> | "none"): string[] {
  return privacy === "none" ? [] : privacy.warnings.map((warning) => `Warning: ${warning}`);
}
