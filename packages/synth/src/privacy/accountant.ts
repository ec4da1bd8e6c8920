import { AdmError, type Table } from "@adm/core";
import {
  checked,
  finiteNumber,
  formatNumber,
  optionsSchema,
  Printable,
  tableOfRows,
} from "@adm/core/authoring";
import * as v from "valibot";
import { Allowance } from "./allowance";

/** An amount of privacy loss. */
export interface PrivacyLoss {
  readonly epsilon: number;
  readonly delta: number;
}

/** What a private release may spend. */
export interface SpendOptions {
  /** From 0.000001 to 1,000. Smaller is more private. */
  readonly epsilon: number;
  /** At most 0.01, and best far below one over the number of people. 0 by default: pure ε. */
  readonly delta?: number;
  /** Is charged before the data is read, and refuses what its budget does not cover. */
  readonly accountant?: Accountant;
}

function lossEntries(): {
  epsilon: v.GenericSchema<number>;
  delta: v.OptionalSchema<v.GenericSchema<number>, 0>;
} {
  return { epsilon: finiteNumber(1e-6, 1000), delta: v.optional(finiteNumber(0, 0.01), 0) };
}

/** The schema entries of {@link SpendOptions}. */
export function spendEntries(): ReturnType<typeof lossEntries> & {
  accountant: v.OptionalSchema<v.GenericSchema<Accountant>, undefined>;
} {
  const isAccountant = (value: unknown): boolean =>
    typeof (value as Partial<Accountant> | null)?.spend === "function";
  return {
    ...lossEntries(),
    accountant: v.optional(v.custom(isAccountant, "expected a result of createAccountant.")),
  };
}

/** A privacy loss in words. */
export function describeLoss({ epsilon, delta }: PrivacyLoss): string {
  return `ε = ${formatNumber(epsilon)}, δ = ${formatNumber(delta)}`;
}

/** Adds up the privacy loss of releases from the same people. Make one with {@link createAccountant}. */
export class Accountant extends Printable {
  private readonly epsilon: Allowance;
  private readonly delta: Allowance;
  private readonly entries: { release: string; epsilon: number; delta: number }[] = [];

  /** @internal */
  constructor(readonly budget: PrivacyLoss) {
    super();
    this.epsilon = new Allowance(budget.epsilon);
    this.delta = new Allowance(budget.delta);
  }

  get remaining(): PrivacyLoss {
    return { epsilon: this.epsilon.left, delta: this.delta.left };
  }

  get spent(): PrivacyLoss {
    const { epsilon, delta } = this.budget;
    return { epsilon: epsilon - this.epsilon.left, delta: delta - this.delta.left };
  }

  /** A row for each release so far: `release`, `epsilon`, `delta`. */
  get ledger(): Table<{ release: string; epsilon: number; delta: number }> {
    return tableOfRows(["release", "epsilon", "delta"], this.entries);
  }

  /**
   * Charges a release, or throws and charges nothing. Calibrate the noise to the amount returned,
   * which for the last of many equal parts may be a rounding error less than the amount asked for.
   */
  spend(loss: Omit<SpendOptions, "accountant">, release = "release"): PrivacyLoss {
    const asked = checked(optionsSchema(lossEntries()), loss, "spend");
    if (!this.epsilon.covers(asked.epsilon) || !this.delta.covers(asked.delta)) {
      throw new AdmError(
        "privacy",
        `${release} needs ${describeLoss(asked)}, but the budget has ${describeLoss(this.remaining)} left.`,
      );
    }
    const granted = {
      epsilon: this.epsilon.take(asked.epsilon),
      delta: this.delta.take(asked.delta),
    };
    this.entries.push({ release, ...granted });
    return granted;
  }

  override toString(): string {
    const summary = `Privacy budget of ${describeLoss(this.budget)}; left: ${describeLoss(this.remaining)}`;
    return this.entries.length > 0 ? `${summary}\n${this.ledger}` : summary;
  }
}

/**
 * A privacy budget for several releases from the same people. Their ε and δ add up, which holds
 * even when each release is chosen after seeing the last (Rogers, Roth, Ullman and Vadhan, "Privacy
 * Odometers and Filters: Pay-as-you-Go Composition").
 *
 * @example
 * const accountant = createAccountant({ epsilon: 1 });
 * privateCount(applicants, { epsilon: 0.1, accountant });
 * accountant.remaining.epsilon; // 0.9
 */
export function createAccountant(budget: Omit<SpendOptions, "accountant">): Accountant {
  return new Accountant(checked(optionsSchema(lossEntries()), budget, "createAccountant"));
}
