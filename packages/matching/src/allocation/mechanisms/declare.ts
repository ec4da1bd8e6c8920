import {
  AdmError,
  type Market,
  type Matching,
  type Mechanism,
  type MechanismOptions,
  type MechanismRule,
  type Reference,
} from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { rulesInForce } from "../market/describe-market";
import { withTiesBroken } from "../market/lottery";
import { mechanismOptions, type TieOptions } from "../market/options";
import { runProcedure } from "../procedure/run-procedure";
import { placementOf } from "../results/create-matching";
import { MatchingResult } from "../results/matching-result";

/** Every rule that a mechanism can declare. */
export const ALL_RULES: readonly MechanismRule[] = [
  "quotas",
  "sharedCaps",
  "admit-all",
  "reject-all",
  "horizontal",
  "ceilings",
  "tracks",
  "guarantee",
  "families",
  "share-place",
  "minimumShares",
  "minimumEnrollment",
];

/** What a mechanism says about itself. */
export interface MechanismDefinition {
  /** What results and errors call it. */
  readonly name: string;
  /**
   * The rules that it follows; none by default. `"guarantee"`, `"families"`, `"share-place"`,
   * `"minimumShares"` and `"minimumEnrollment"` need no code: they are applied around the mechanism,
   * which is then called for each stage with the lists and scores that they give.
   */
  readonly follows?: readonly MechanismRule[];
  /** The names of its own options. Any other is refused. */
  readonly optionNames?: readonly string[];
  /** Where a module exports it, so that it can run on other threads and machines. */
  readonly reference?: Reference;
}

/** Throws for the first rule in force that a mechanism does not follow. */
function requireFollowed(
  { name, follows = [] }: MechanismDefinition,
  market: Market,
  { ties }: TieOptions,
): void {
  if (ties !== "lottery" && !follows.includes(ties)) {
    const message = `${name} needs a strict order of applicants, so ties must be "lottery", not "${ties}".`;
    throw new AdmError("invalid-option", message);
  }
  const [rule, words] = rulesInForce(market).find(([rule]) => !follows.includes(rule)) ?? [];
  if (!rule) return;
  const message = `${name} cannot follow ${words}: "${rule}" is not among the rules in its \`follows\`. Deferred acceptance follows every rule.`;
  throw new AdmError("invalid-rule", message);
}

const DECLARED = /* @__PURE__ */ Symbol.for("adm.Mechanism");

/** Whether a mechanism checks its own rules and options, as those from `declared` do. */
export function isDeclared(mechanism: object): boolean {
  return DECLARED in mechanism;
}

/** A mechanism that checks its options against `entries`, and refuses the rules that it does not follow. */
export function declared<Options extends MechanismOptions, Result extends Matching = Matching>(
  definition: MechanismDefinition,
  entries: () => v.ObjectEntries,
  run: (market: Market, settings: Options & TieOptions) => Result,
): ((market: Market, options?: Options) => Result) & Mechanism<Options> {
  const { name, follows = [], optionNames = [], reference } = definition;
  const mechanism = (market: Market, options?: Options): Result => {
    const settings = mechanismOptions(market, options, name, entries()) as Options & TieOptions;
    requireFollowed(definition, market, settings);
    return run(market, settings);
  };
  return Object.assign(mechanism, { follows, optionNames, reference, [DECLARED]: true });
}

/** The definition of a built-in mechanism, by the name of its export. */
export function builtIn(
  name: string,
  follows: readonly MechanismRule[],
  optionNames?: readonly string[],
): MechanismDefinition {
  return { name, follows, optionNames, reference: { module: "@adm/matching", export: name } };
}

/** The option entries of a mechanism that has none of its own. */
export function noEntries(): v.ObjectEntries {
  return {};
}

/**
 * Makes a `Mechanism` of a function that gives, for each applicant, the position in `market.program`
 * of the choice that admits them, or −1.
 *
 * The function gets a market in which the lottery has settled all ties: equal scores differ in their
 * last digits, in the order that the built-in mechanisms use. So it needs to compare only
 * `market.score`, and agrees with them on who wins a tie. The mechanism refuses the rules that it
 * does not list in `follows`, and its matchings have cutoffs and explanations.
 *
 * @example
 * const firstChoices = defineMechanism({ name: "first choices only" }, (market) => {
 *   const free = market.seats.slice();
 *   const choice = market.applicantIds.map(() => -1);
 *   // … fill `choice`, taking applicants by market.score
 *   return choice;
 * });
 */
export function defineMechanism<Options extends MechanismOptions = MechanismOptions>(
  definition: MechanismDefinition,
  place: (
    market: Market,
    options: Options & Required<MechanismOptions>,
  ) => ArrayLike<number> | Matching,
): Mechanism<Options> {
  const schema = optionsSchema({
    name: v.string(),
    follows: v.optional(v.array(v.picklist(ALL_RULES))),
    optionNames: v.optional(v.array(v.string()), []),
    reference: v.optional(v.unknown()),
  });
  const { optionNames } = checked(schema, definition, "defineMechanism");
  const entries = (): v.ObjectEntries =>
    Object.fromEntries(optionNames.map((name) => [name, v.optional(v.unknown())]));
  return declared<Options>(definition, entries, (market, settings) => {
    let { name } = definition;
    const placement = runProcedure(market, settings, (stage) => {
      const result = place(
        settings.ties === "lottery" ? withTiesBroken(stage, settings) : stage,
        settings,
      );
      if (!result || !("choice" in result)) return placementOf(stage, result, settings, name);
      name = result.mechanism ?? name;
      const placed = placementOf(stage, result.choice, settings, name);
      return { ...placed, quota: result.quota?.slice() ?? placed.quota };
    });
    return new MatchingResult(market, name, settings, placement);
  });
}
