import {
  AdmError,
  type Data,
  type Mechanism,
  type MechanismOptions,
  type Reference,
  type Seed,
  type Table,
} from "@adm/core";
import {
  checked,
  Faults,
  isReference,
  optionsSchema,
  quote,
  resolveReference,
} from "@adm/core/authoring";
import type { Allocation, Rules } from "@adm/matching";
import { allocationEntries, ownOptionEntries, ruleEntries } from "@adm/matching/schemas";
import * as v from "valibot";
import { isModelSource, type ModelSource, openModel } from "../predictions/model-source";
import { type PredictedScore, predictedScoreSchema } from "../predictions/predicted-scores";
import { byName, withMethod } from "../inputs/schemas";

const MOST_POLICIES = 100;

/** Chooses the lists that applicants would submit under a policy, as `listStrategy` does. */
export interface ListStrategy {
  /** How the lists are chosen, in words for the report. */
  readonly description: string;
  /** The applications that the cohort would make: `applicant`, `program`, `rank` and any `score`. */
  applications(
    cohort: { readonly applicants: Table; readonly programs: Table; readonly applications: Table },
    context: { readonly listCap: number | undefined; readonly seed: Seed },
  ): Data | Promise<Data>;
  /** What a program is worth to an applicant. Without it, the submitted lists say who wins. */
  utility?(applicant: string, program: string | null): number;
}

/** How a policy allocates. The seed is the study's, so that all policies share a lottery. */
export interface PolicyAllocation extends Omit<Allocation, "seed" | "mechanism" | "outcome"> {
  /** A built-in mechanism's name, your own, or where a module exports it. */
  readonly mechanism?: Allocation["mechanism"] | Reference;
  /** What `"maximize-outcomes"` maximizes: a column or a model. */
  readonly outcome?: string | ModelSource;
}

/**
 * One way to run admissions: the rules, the mechanism, and what stands in for scores or lists. Your
 * own mechanism's options go beside these keys.
 */
export interface Policy extends Rules, PolicyAllocation {
  /** A sentence for the report. */
  readonly description?: string;
  /** Columns of the applicants that a model predicts, as for a cancelled exam. Rules read them by name. */
  readonly predicted?: Readonly<Record<string, PredictedScore>>;
  /** Lets applicants choose their lists anew. Without it, a `listCap` cuts their lists short. */
  readonly lists?: ListStrategy;
}

/** A policy with your own mechanism, whose options stand beside the policy's other keys. */
export type PolicyWithOptions<Options extends MechanismOptions> = Omit<Policy, "mechanism"> & {
  /** A mechanism that names its options in `optionNames`. */
  readonly mechanism: Mechanism<Options>;
} & NoInfer<Omit<Options, keyof MechanismOptions>>;

function mechanismEntries(): v.ObjectEntries {
  const entries = allocationEntries();
  return {
    ...Object.fromEntries(Object.entries(entries).filter(([key]) => key !== "seed")),
    mechanism: v.optional(
      v.lazy((value) => (isReference(value) ? v.unknown() : entries.mechanism)),
    ),
    outcome: v.optional(v.lazy((value) => (isModelSource(value) ? v.unknown() : entries.outcome))),
  };
}

function pick<Part>(policy: Policy, entries: object): Part {
  return Object.fromEntries(Object.entries(policy).filter(([key]) => key in entries)) as Part;
}

/** The part of a policy that `applyRules` takes. */
export function rulesOf(policy: Policy): Rules {
  return pick(policy, ruleEntries());
}

/** The part of a policy that says how seats are allocated. */
export function allocationOf(policy: Policy): PolicyAllocation {
  return pick(policy, { ...ownOptionEntries(policy, policyEntries()), ...mechanismEntries() });
}

/** What `allocate` takes, with any reference or saved model opened. */
export async function openAllocation({
  mechanism,
  outcome,
  ...rest
}: PolicyAllocation): Promise<Allocation> {
  return {
    ...rest,
    mechanism: await resolveReference<Allocation["mechanism"]>(mechanism),
    outcome: isModelSource(outcome) ? await openModel(outcome) : outcome,
  };
}

/** The valibot entries of a {@link Policy}. A researcher's mechanism adds its own options to them. */
export function policyEntries(): v.ObjectEntries {
  return {
    ...ruleEntries(),
    ...mechanismEntries(),
    description: v.optional(v.string()),
    predicted: v.optional(byName(predictedScoreSchema())),
    lists: v.optional(
      withMethod("applications", "expected a list strategy, as from listStrategy."),
    ),
  };
}

/** Checks one policy. `owner` is what errors call it. */
export function checkPolicy(policy: unknown, owner: string): Policy {
  const entries = policyEntries();
  const schema = optionsSchema({ ...ownOptionEntries(policy, entries), ...entries });
  if (Array.isArray(policy))
    throw new AdmError(
      "invalid-rule",
      `In ${owner}: expected an object of rules, but got an array.`,
    );
  checked(schema, policy, `In ${owner}`, "invalid-rule");
  return policy as Policy;
}

function faultOfName(name: string, policies: number): string | undefined {
  if (name.trim() === "") return "a policy needs a name.";
  if (name === "applicant") return "the placements have a column of this name already.";
  if (policies > 1 && /^(0|[1-9]\d{0,8})$/.test(name))
    return `JavaScript moves names that are whole numbers to the front, which could change the baseline. Call it "rule ${name}", say.`;
  return undefined;
}

/** Checks named policies, and reports the faults of all of them together. */
export function checkPolicies(policies: object): Map<string, Policy> {
  const entries = Object.entries(policies);
  if (entries.length === 0)
    throw new AdmError("invalid-option", "Name at least one policy, such as { current: {} }.");
  if (entries.length > MOST_POLICIES) {
    const message = `A study compares at most ${MOST_POLICIES} policies, but got ${entries.length}. For a grid of them, use sweepPolicy.`;
    throw new AdmError("limit-exceeded", message);
  }
  const faults = new Faults();
  for (const [name, policy] of entries) {
    const fault = faultOfName(name, entries.length);
    if (fault) faults.add({ message: `In policy ${quote(name)}: ${fault}` }, "invalid-option");
    faults.attempt(() => checkPolicy(policy, `policy ${quote(name)}`));
  }
  faults.throwIfAny();
  return new Map(entries);
}
