import type { Table } from "@adm/core";
import { labelColumn, numberColumn, tableOf, textColumn } from "@adm/core/authoring";
import type { Standing } from "./standing";
import { quotaColumn } from "./columns";

/** 1 for each pool whose lowest score someone lost a lottery with, there or under its shared cap. */
function contestedPools(standing: Standing): Uint8Array {
  const { market, quotas, admitted, seats, lowest } = standing;
  const K = quotas.length;
  const contested = standing.tiedAtLowest.map((tied, pool) =>
    Number(
      tied && admitted[pool] >= seats[pool] && standing.tiesAt(Math.floor(pool / K)) === "lottery",
    ),
  );
  if (!market.sharedCaps) return contested;
  const caps = new Set<number>();
  for (let a = 0; a < market.applicantIds.length; a++) {
    for (let c = market.listStart[a], end = standing.preferredEnd(a); c < end; c++) {
      const p = market.program[c];
      for (let k = 0; k < K; k++) {
        if (admitted[p * K + k] < seats[p * K + k] && standing.refusal(a, c, k) === "lottery")
          caps.add(standing.fullCap(a, p));
      }
    }
  }
  for (const cap of caps) {
    for (const p of market.sharedCaps[cap].programs)
      for (let pool = p * K; pool < (p + 1) * K; pool++)
        if (lowest[pool] === standing.capLowest[cap]) contested[pool] = 1;
  }
  return contested;
}

/** For each pool, how many it admitted with a score that someone else lost the lottery with. */
export function lotteryWinners(standing: Standing): Int32Array {
  const { seating, lowest } = standing;
  const contested = contestedPools(standing);
  const winners = new Int32Array(lowest.length);
  for (let a = 0; a < seating.choice.length; a++) {
    if (seating.program[a] < 0) continue;
    const pool = standing.poolOf(a);
    if (contested[pool] && standing.scoreOf(a) === lowest[pool]) winners[pool]++;
  }
  return winners;
}

function statusOf(standing: Standing, pool: number): string {
  const p = Math.floor(pool / standing.quotas.length);
  if (standing.seats[pool] === 0 && standing.admitted[pool] === 0) return "no seats";
  if (standing.admitted[pool] >= standing.seats[pool]) return "full";
  if (standing.fullCap(-1, p) >= 0) return "shared cap";
  return standing.tiesAt(p) === "reject-all" && standing.refused[pool] > 0 ? "tie" : "seats left";
}

/** A row for each pool; see `Matching.cutoffs`. */
export function cutoffTable(standing: Standing): Table {
  const { market } = standing;
  const K = standing.quotas.length;
  const pools = Array.from(standing.seats.keys());
  return tableOf({
    program: labelColumn(
      pools.map((pool) => Math.floor(pool / K)),
      market.programIds,
    ),
    quota: quotaColumn(
      market,
      pools.map((pool) => pool % K),
    ),
    seats: numberColumn(standing.seats),
    admitted: numberColumn(standing.admitted),
    refused: numberColumn(standing.refused),
    cutoff: numberColumn(pools.map((pool) => standing.cutoff(pool))),
    byLottery: numberColumn(lotteryWinners(standing)),
    status: textColumn(pools.map((pool) => statusOf(standing, pool))),
  });
}
