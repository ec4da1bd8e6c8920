import type { Market, MechanismRule } from "@adm/core";
import { rulesInForce } from "../market/describe-market";
import { sharedProgram } from "./families";
import type { RuleContext } from "./rule-context";

/** Rules that have no sound meaning together, and why. */
const CLASHES: readonly [MechanismRule, readonly MechanismRule[], string][] = [
  [
    "sharedCaps",
    ["guarantee", "families", "minimumShares", "horizontal", "ceilings"],
    "the programs of a shared cap must rank applicants alike, or a stable matching need not exist.",
  ],
  [
    "minimumShares",
    ["horizontal", "ceilings"],
    "the one fixes an order of calls, which the other would overturn. State all the groups in one of them.",
  ],
  [
    "tracks",
    ["minimumShares"],
    "one person would be called twice, and count twice toward a share.",
  ],
  ["tracks", ["guarantee"], "the guarantee does not say under which track it holds."],
];

/** Throws for the first pair of rules that cannot be combined. */
export function requireCompatible(context: RuleContext, market: Market): void {
  const inForce = new Map(rulesInForce(market));
  for (const [rule, others, cause] of CLASHES) {
    const other = others.find((each) => inForce.has(each));
    if (other && inForce.has(rule))
      throw context.refuse(
        `${rule} and ${other}`,
        `${inForce.get(rule)} cannot be combined with ${inForce.get(other)}: ${cause}`,
      );
  }
  const divided = (["quotas", "horizontal", "ceilings", "minimumShares"] as const).find((rule) =>
    inForce.has(rule),
  );
  if (!market.families?.sharedPrograms || !divided) return;
  const program = context.describeProgram(sharedProgram(market, market.families.stage));
  const cause = `applicants of two stages list ${program}, so ${inForce.get(divided)} would be divided between stages in no stated way. Give each stage programs of its own.`;
  throw context.refuse(`families and ${divided}`, cause);
}
