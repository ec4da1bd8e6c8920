// Reads the parts of a priority back from its keys, so that results can speak in the office's terms.
import type { Market, Priority, Reason } from "@adm/core";
import { formatNumber } from "@adm/core/authoring";
import { ANY_SEAT, pointsAt, type Ranked, SIBLING, STAGE } from "../market/priority";

/** What results call the tier of those who have a guaranteed place. */
export const GUARANTEED_TIER = "guaranteed place";

/** What goes before the tiers, as a key says it. */
function precedence(
  { families, guarantee }: Market,
  key: number,
): "guarantee" | "sibling" | undefined {
  if (!families && !guarantee) return undefined;
  if (key % STAGE >= ANY_SEAT) return "guarantee";
  return key % STAGE >= SIBLING ? "sibling" : undefined;
}

function rowOf(priority: Priority, c: number): number {
  return priority.rows?.[c] ?? c;
}

/** The first criterion on which choice `c` differs from `rival`, with the position of any tie-break. */
export function decidingCriterion(
  market: Market,
  ranked: Ranked,
  c: number,
  rival: number,
): { reason: Reason; tieBreak?: number } {
  const { score, priority } = ranked;
  if (score[c] === score[rival]) return { reason: "lottery" };
  if (!priority) return { reason: "score" };
  const theirs = precedence(market, score[rival]);
  if (theirs === "guarantee") return { reason: theirs };
  const stageOf = (key: number): number => Math.floor(key / STAGE);
  if (market.families && stageOf(score[c]) !== stageOf(score[rival]))
    return { reason: "earlier stage" };
  if (theirs && theirs !== precedence(market, score[c])) return { reason: theirs };
  const differ = (values?: ArrayLike<number>): boolean =>
    values?.[rowOf(priority, c)] !== values?.[rowOf(priority, rival)];
  if (differ(priority.tier)) return { reason: "tier" };
  const tieBreak = priority.tieBreaks.findIndex(({ values }) => differ(values));
  return differ(priority.score) || tieBreak < 0
    ? { reason: "score" }
    : { reason: "tie-break", tieBreak };
}

/** The name of the listed tier that a choice is in, if any. */
export function listedTier({ priority }: Ranked, c: number): string | undefined {
  return priority?.tier && priority.tiers[priority.tier[rowOf(priority, c)]];
}

/** The highest standing of a choice: a guarantee, a placed sibling, or its tier. */
export function tierOf(market: Market, ranked: Ranked, c: number): string | undefined {
  const first = precedence(market, ranked.score[c]);
  if (first) return first === "guarantee" ? GUARANTEED_TIER : "sibling placed at the school";
  return listedTier(ranked, c);
}

/** A choice's points, or NaN where the program admits by lottery alone. */
export function shownPoints(market: Market, ranked: Ranked, c: number): number {
  return ranked.priority && market.lotteryOnly?.[market.program[c]] ? NaN : pointsAt(ranked, c);
}

/** A score as text, with the fewest digits from 5 up that tell it apart from `other`. */
export function formatScore(score: number, other = NaN): string {
  let digits = 5;
  while (
    score !== other &&
    digits < 17 &&
    formatNumber(score, digits) === formatNumber(other, digits)
  )
    digits++;
  return formatNumber(score, digits);
}
