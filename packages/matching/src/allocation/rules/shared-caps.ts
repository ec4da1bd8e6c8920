import type { Market, SharedCap } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import { noCommonRanking, requireCommonRanking } from "../market/common-ranking";
import { outermostCaps, quotasOf } from "../market/pools";
import type { RuleContext } from "./rule-context";
import type { SharedCapRule } from "./rule-set";

/** The caps from the smallest up, checked to be nested. */
function nestedCaps(context: RuleContext, rules: readonly SharedCapRule[]): SharedCap[] {
  const names = new Set<string>();
  const caps = rules.map(({ name, seats, programs }): SharedCap => {
    const part = `shared cap ${quote(name)}`;
    if (names.size === names.add(name).size)
      throw context.refuse(part, "another cap has this name.");
    const chosen = context.programsIn(programs, part);
    if (!chosen.includes(1)) throw context.refuse(part, "it covers no program.");
    return { name, seats, programs: sequence(chosen.length).filter((p) => chosen[p]) };
  });
  caps.sort((x, y) => x.programs.length - y.programs.length);
  const innermost = new Array<SharedCap | undefined>(context.market.seats.length);
  for (const cap of caps.toReversed()) {
    const [first] = cap.programs;
    const other = cap.programs.find((p) => innermost[p] !== innermost[first]);
    if (other !== undefined) {
      const [crossing, shared] =
        innermost[first]?.programs.includes(other) === false
          ? [innermost[first], first]
          : [innermost[other], other];
      const cause = `it shares ${context.describeProgram(shared)} with ${quote(crossing?.name)}, but neither lies within the other. Shared caps must be nested.`;
      throw context.refuse(`shared cap ${quote(cap.name)}`, cause);
    }
    for (const p of cap.programs) innermost[p] = cap;
  }
  return caps;
}

/** The market with its shared caps. Throws where they are not nested or have no common ranking. */
export function withSharedCaps(
  context: RuleContext,
  market: Market,
  rules: readonly SharedCapRule[],
): Market {
  const sharedCaps = nestedCaps(context, rules);
  const capped = { ...market, sharedCaps };
  const outermost = outermostCaps(capped);
  const quotas = quotasOf(market);
  for (const { name, seats, passTo } of quotas) {
    const p = passTo < 0 ? -1 : seats.findIndex((count, p) => count > 0 && outermost[p] >= 0);
    if (p < 0) continue;
    const cause = `the reserve ${quote(name)} puts some applicants ahead of higher scores at ${context.describeProgram(p)}. Make it hard, or leave that program out of one of them.`;
    throw noCommonRanking(context.nameOf(quote(sharedCaps[outermost[p]].name)), cause);
  }
  requireCommonRanking(
    capped,
    quotas.map(({ score }) => score),
    quotas.some(({ priority }) => priority) ? "priority" : "score",
    (cap) => context.nameOf(quote(cap)),
  );
  return capped;
}
