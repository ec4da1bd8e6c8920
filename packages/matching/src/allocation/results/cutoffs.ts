import type { CutoffRow, Market, Matching, Table } from "@adm/core";
import { labelColumn, numberColumn, quote, tableOf, textColumn } from "@adm/core/authoring";
import { callPosition } from "../procedure/call-order";
import { quotaColumn } from "./columns";
import { formatScore, GUARANTEED_TIER, listedTier, shownPoints, tierOf } from "./criteria";
import { type Entry, type Standing, standingOf } from "./standing";

/** For each pool, the keys (before any call order) with which someone lost a lottery, there or under its shared cap. */
function contestedKeys(standing: Standing): (Set<number> | undefined)[] {
  const { market, quotas, byMerit, admitted, seats, lowest } = standing;
  const K = quotas.length;
  const contested = Array.from(standing.tiedAtLowest, (tied, pool) =>
    tied && admitted[pool] >= seats[pool] && standing.tiesAt(Math.floor(pool / K)) === "lottery"
      ? new Set([lowest[pool]])
      : undefined,
  );
  // Without these rules a pool has one cutoff, and the count above is complete.
  if (!market.sharedCaps && !market.minimumShares && !quotas.some(({ limits }) => limits))
    return contested;
  const add = (pool: number, key: number): void => {
    contested[pool] = (contested[pool] ?? new Set<number>()).add(key);
  };
  const caps = new Set<number>();
  for (let a = 0; a < market.applicantIds.length; a++) {
    for (let c = market.listStart[a], end = standing.preferredEnd(a); c < end; c++) {
      const p = market.program[c];
      for (let k = 0, pool = p * K; k < K; k++, pool++) {
        if (standing.refusal(a, c, k) !== "lottery") continue;
        if (market.sharedCaps && admitted[pool] < seats[pool]) caps.add(standing.fullCap(a, p));
        else add(pool, byMerit[k].score[c]);
      }
    }
  }
  for (const cap of caps)
    for (const p of market.sharedCaps![cap].programs)
      for (let pool = p * K; pool < (p + 1) * K; pool++) add(pool, standing.capLowest[cap]);
  return contested;
}

const winnersByStanding = /* @__PURE__ */ new WeakMap<Standing, Int32Array>();

/** The applicants who were admitted with a priority that someone else lost the lottery with. */
function winnersOf(standing: Standing): Int32Array {
  const known = winnersByStanding.get(standing);
  if (known) return known;
  const { choice, quota, withTwin } = standing.seating;
  const contested = contestedKeys(standing);
  const found: number[] = [];
  for (let a = 0; a < choice.length; a++) {
    if (choice[a] < 0 || withTwin?.[a]) continue;
    const key = standing.byMerit[quota?.[a] ?? 0].score[choice[a]];
    if (contested[standing.poolOf(a)]?.has(key)) found.push(a);
  }
  const winners = new Int32Array(found);
  winnersByStanding.set(standing, winners);
  return winners;
}

/** 1 for each applicant who was admitted with a priority that someone else lost the lottery with. */
export function lotteryWinners(matching: Matching): Uint8Array {
  const flags = new Uint8Array(matching.choice.length);
  for (const a of winnersOf(standingOf(matching))) flags[a] = 1;
  return flags;
}

/** Whether a market's rules can place someone beyond a program's seats. */
export function allowsExtraSeats({ guarantee, families }: Market): boolean {
  return Boolean(guarantee ?? families?.sharePlace);
}

function statusOf(standing: Standing, pool: number): CutoffRow["status"] {
  const K = standing.quotas.length;
  const p = Math.floor(pool / K);
  if (standing.isClosed(p)) return "closed";
  if (standing.seats[pool] === 0 && standing.admitted[pool] === 0) return "no seats";
  if (standing.admitted[pool] >= standing.seats[pool]) return "full";
  if (standing.fullCap(-1, p) >= 0) return "shared cap";
  if (standing.refused[pool] === 0) return "seats left";
  if (standing.quotas[pool % K].limits?.ceilings.length) return "ceiling";
  return standing.tiesAt(p) === "reject-all" ? "tie" : "seats left";
}

/** The cutoff in words: the tier and score of the last admitted, and what settles ties with them. */
function termsOf(standing: Standing, { c, k }: Entry): string {
  const { market, quotas } = standing;
  const ranked = standing.byMerit[k];
  const tier = tierOf(market, ranked, c);
  if (tier === GUARANTEED_TIER) return "guaranteed places only";
  if (market.minimumShares)
    return `number ${callPosition(quotas[k].score[c])} in the order of calls`;
  const { tiers = [], first, tieBreaks = [] } = ranked.priority ?? {};
  const listed = listedTier(ranked, c);
  const points = shownPoints(market, ranked, c);
  const parts = [
    tier !== listed && `a ${tier}`,
    tiers.length > 0 &&
      (listed === undefined ? "in none of the tiers" : `in the tier ${quote(listed)}`),
    !Number.isNaN(points) &&
      `a score of ${formatScore(points)} or ${first === "lowest" ? "lower" : "higher"}`,
    ...tieBreaks.map((each) => `then the ${each.first} ${each.name}`),
  ];
  return parts.filter(Boolean).join(", ") || "by lottery";
}

/** A row for each pool; see `Matching.cutoffs`. */
export function cutoffTable(matching: Matching): Table<CutoffRow> {
  const standing = standingOf(matching);
  const { market, byMerit, seating, seats } = standing;
  const K = byMerit.length;
  const pools = Array.from(seats.keys());
  const admitted = standing.admitted.slice();
  const byLottery = new Int32Array(pools.length);
  for (const a of winnersOf(standing)) byLottery[standing.poolOf(a)]++;
  seating.withTwin?.forEach((isExtra, a) => isExtra && admitted[standing.poolOf(a)]++);
  const margins = pools.map((pool) => standing.margin(pool));
  const atMargin = <Value>(read: (entry: Entry) => Value): (Value | null)[] =>
    margins.map((entry) => (entry ? read(entry) : null));
  const worded = market.minimumShares ?? byMerit.find(({ priority }) => priority);
  const tiered =
    market.guarantee ?? market.families ?? byMerit.find(({ priority }) => priority?.tier);
  return tableOf({
    program: labelColumn(
      pools.map((pool) => Math.floor(pool / K)),
      market.programIds,
    ),
    quota: quotaColumn(
      market,
      pools.map((pool) => pool % K),
    ),
    seats: numberColumn(seats),
    admitted: numberColumn(admitted),
    aboveSeats: allowsExtraSeats(market)
      ? numberColumn(admitted.map((count, pool) => Math.max(0, count - seats[pool])))
      : undefined,
    refused: numberColumn(standing.refused),
    tier: tiered && textColumn(atMargin(({ c, k }) => tierOf(market, byMerit[k], c) ?? "none")),
    cutoff: numberColumn(margins.map((entry) => cutoffPoints(standing, entry))),
    byLottery: numberColumn(byLottery),
    status: textColumn(pools.map((pool) => statusOf(standing, pool))),
    terms: worded && textColumn(atMargin((entry) => termsOf(standing, entry))),
  });
}

/** The points of the last admitted; NaN where there is none, or a guarantee made them irrelevant. */
export function cutoffPoints({ market, byMerit }: Standing, last: Entry | undefined): number {
  if (!last || tierOf(market, byMerit[last.k], last.c) === GUARANTEED_TIER) return NaN;
  return shownPoints(market, byMerit[last.k], last.c);
}
