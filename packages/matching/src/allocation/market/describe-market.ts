import type { Market, MechanismRule } from "@adm/core";
import { plural, quote } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { quotasOf } from "./pools";

/** Each rule of a market that a mechanism must declare, with the words for it. */
export function rulesInForce(market: Market): [MechanismRule, string][] {
  const limits = quotasOf(market).map((quota) => quota.limits);
  const named = (kind: string, parts?: readonly { name: string }[]): string | false =>
    !!parts?.length && `the ${kind} ${quote(parts[0].name)}`;
  const rules: Partial<Record<MechanismRule, string | false>> = {
    quotas: named("quota", market.quotas),
    sharedCaps: named("shared cap", market.sharedCaps),
    horizontal: named(
      "horizontal reserve",
      limits.flatMap((each) => each?.horizontal ?? []),
    ),
    ceilings: named(
      "ceiling",
      limits.flatMap((each) => each?.ceilings ?? []),
    ),
    tracks: market.tracks?.repeats && "lists that repeat a program under another track",
    guarantee: market.guarantee && "guaranteed places",
    families: market.families && "the rules for families",
    "share-place": market.families?.sharePlace && "twins who share a place",
    minimumShares: named("minimum share", market.minimumShares?.groups),
    minimumEnrollment: market.minimumEnrollment && "a minimum enrollment",
  };
  return Object.entries(rules).filter(([, words]) => words) as [MechanismRule, string][];
}

function describeMarket(market: Market): string {
  const { applicantIds, programIds, program, seats, priority, listCap } = market;
  const rules = [
    priority?.tiers.length && "tiers",
    priority?.first === "lowest" && "lowest score first",
    priority?.tieBreaks.length && "tieBreaks",
    listCap && `listCap ${listCap}`,
    ...rulesInForce(market).map(([rule]) => rule),
  ].filter(Boolean);
  const size = `Market of ${plural(applicantIds.length, "applicant")}, with ${plural(program.length, "choice")} among ${plural(programIds.length, "program")} and ${plural(sum(seats), "seat")}.`;
  return rules.length > 0 ? `${size}\nRules: ${rules.join(", ")}.` : size;
}

/** Makes a new market print as a summary. It stays plain data, and a copy of it prints as such. */
export function printable(market: Market): Market {
  const summary = { value: () => describeMarket(market) };
  return Object.defineProperties(market, {
    toString: summary,
    [Symbol.for("nodejs.util.inspect.custom")]: summary,
  });
}
