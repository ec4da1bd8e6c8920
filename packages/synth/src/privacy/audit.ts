import { AdmError, type LongCallOptions } from "@adm/core";
import {
  checked,
  finiteNumber,
  formatNumber,
  formatPercent,
  longCallEntries,
  optionsSchema,
  pacer,
  plural,
  Printable,
  wholeNumber,
} from "@adm/core/authoring";
import { countBelow } from "@adm/core/numeric";
import * as v from "valibot";

/** Options of {@link auditPrivacy}. */
export interface AuditPrivacyOptions extends LongCallOptions {
  /** Runs on each data set. 20,000 by default; `n` runs can show an ε of at most about `ln(n / 8)`. */
  readonly replicates?: number;
  /** The δ that the release claims. 0 by default. */
  readonly delta?: number;
  /** The confidence of the bound. 0.95 by default. */
  readonly level?: number;
}

/** What an audit found. It can refute a claimed ε, and can never prove one. */
export class PrivacyAudit extends Printable {
  /** @internal */
  constructor(
    /** The release's true ε is at least this, with confidence `level`. */
    readonly lower: number,
    readonly level: number,
    readonly replicates: number,
  ) {
    super();
  }

  override toString(): string {
    const basis = `${formatPercent(this.level)} confidence, ${plural(this.replicates, "run")} on each data set`;
    return `ε is at least ${formatNumber(this.lower, 3)} (${basis})`;
  }
}

/** The chance furthest towards `end` (0 or 1) that Chernoff's bound leaves for the observed share. */
function chanceBound(share: number, end: number, divergence: number): number {
  const term = (p: number, q: number): number => (p > 0 ? p * Math.log(p / q) : 0);
  let inside = share;
  for (let step = 0; step < 40; step++) {
    const middle = (inside + end) / 2;
    if (term(share, middle) + term(1 - share, 1 - middle) > divergence) end = middle;
    else inside = middle;
  }
  return end;
}

/** The four bounds on ε from the events "at most the threshold" and "above it", in either direction. */
function boundsAt(
  sorted: Float64Array[],
  threshold: number,
  delta: number,
  risk: number,
): number[] {
  const [a, b] = sorted.map((runs) => countBelow(runs, threshold, true) / runs.length);
  const divergence = Math.log(2 / risk) / sorted[0].length;
  const bound = (often: number, seldom: number): number =>
    Math.log(Math.max(0, chanceBound(often, 0, divergence) - delta)) -
    Math.log(chanceBound(seldom, 1, divergence));
  return [bound(a, b), bound(b, a), bound(1 - a, 1 - b), bound(1 - b, 1 - a)];
}

/**
 * Tests a claim of differential privacy by running a release many times on two data sets that differ
 * in one person. Half of the runs pick the threshold that best tells the two apart, and the other
 * half bound ε from below (Jagielski, Ullman and Oprea, "Auditing Differentially Private Machine
 * Learning: How Private is Private SGD?"). `release` reduces its output to one number.
 *
 * @example
 * await auditPrivacy((rows) => privateCount(rows, { epsilon: 1 }).estimate, [all, all.slice(1)]);
 */
export async function auditPrivacy<Input>(
  release: (data: Input) => number | Promise<number>,
  neighbors: readonly [Input, Input],
  options: AuditPrivacyOptions = {},
): Promise<PrivacyAudit> {
  const schema = optionsSchema({
    replicates: v.optional(wholeNumber(20, 1e8), 20_000),
    delta: v.optional(finiteNumber(0, 1), 0),
    level: v.optional(finiteNumber(0.5, 1 - 1e-12), 0.95),
    ...longCallEntries(),
  });
  const { replicates, delta, level, ...call } = checked(schema, options, "auditPrivacy");
  const given = v.object({
    release: v.function(),
    neighbors: v.pipe(v.array(v.any()), v.length(2)),
  });
  checked(given, { release, neighbors }, "auditPrivacy");

  const step = pacer(call, "audit", replicates);
  const runs = neighbors.map(() => new Float64Array(replicates));
  for (let run = 0; run < replicates; run++) {
    for (const side of [0, 1]) {
      runs[side][run] = await release(neighbors[side]);
      if (Number.isNaN(runs[side][run]))
        throw new AdmError("invalid-option", "auditPrivacy: the release must return a number.");
    }
    await step(run + 1);
  }

  const half = Math.floor(replicates / 2);
  const search = runs.map((values) => values.slice(0, half).sort());
  const test = runs.map((values) => values.slice(half).sort());
  const stride = Math.ceil(half / 500);
  const thresholds = search.flatMap((values) => [
    ...values.filter((_, i) => (half - 1 - i) % stride === 0),
  ]);
  let best = { bound: -Infinity, threshold: thresholds[0], event: 0 };
  for (const threshold of new Set(thresholds)) {
    boundsAt(search, threshold, delta, 1 - level).forEach((bound, event) => {
      if (bound > best.bound) best = { bound, threshold, event };
    });
  }
  const lower = boundsAt(test, best.threshold, delta, 1 - level)[best.event];
  return new PrivacyAudit(Math.max(0, lower), level, replicates);
}
