import type { Market } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import { locateColumn } from "../market/column-values";
import { valuesAt } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import type { Placement } from "../market/pools";
import { SIBLING } from "../market/priority";
import { TieBreaker } from "../market/tie-breaker";
import { withLotteryDrawn } from "../proposals/drawn-keys";
import { Proposals } from "../proposals/pool-proposals";
import { visitingOrder } from "../proposals/visiting-order";
import { adjustList, guaranteedChoice, siblingChoices } from "./arrange";

/** Whether families and guarantees are a market's only rules beyond its ranking, and a choice has only a key to move. */
export function runsInPlace(market: Market, { ties, lottery }: TieOptions): boolean {
  const { families, guarantee, quotas, limits, minimumShares, minimumEnrollment } = market;
  if (!(families ?? guarantee) || families?.sharePlace || ties !== "lottery") return false;
  if (quotas ?? limits ?? minimumShares ?? minimumEnrollment) return false;
  return typeof lottery === "string" || !locateColumn(market, lottery.column, "lottery").byChoice;
}

/** Each stage's applicants, in the order in which they propose. */
function inStages(market: Market): Int32Array[] {
  const order = visitingOrder(market);
  if (!market.families) return [order];
  const { start, rows } = groupRows(valuesAt(market.families.stage, order), market.families.stages);
  const sorted = valuesAt(order, rows);
  return Array.from(start.subarray(1), (end, stage) => sorted.subarray(start[stage], end));
}

/**
 * The same as `placeInStages` by deferred acceptance, for a market that {@link runsInPlace}. All stages
 * propose in one working copy of the lists, which spares making a market for each.
 */
export function placeStagesInPlace(submitted: Market, options: TieOptions): Placement {
  const { listStart, families } = submitted;
  const lottery = new TieBreaker(submitted, options);
  const keyed = withLotteryDrawn(submitted, lottery);
  const score = keyed.score.slice();
  const program = submitted.program.slice();
  const origin = sequence(families ? program.length : 0);
  const market = { ...keyed, score, program };
  const guaranteed = new Int32Array(listStart.length - 1);
  const adjust = (a: number): void => {
    guaranteed[a] = guaranteedChoice(market, a);
    adjustList(market, a, guaranteed[a], score, true);
  };
  const siblings: number[][] = Array.from({ length: families?.stages ?? 1 }, () => []);
  for (let a = 0; a < guaranteed.length; a++) {
    if (families !== undefined && families.family[a] >= 0) siblings[families.stage[a]].push(a);
    else adjust(a);
  }

  const proposals = new Proposals(market, "lottery", lottery);
  // Without quotas this is the array that the proposals go on writing to.
  const { choice } = proposals.placement();
  const resultOf = (a: number): number => (choice[a] < 0 ? guaranteed[a] : choice[a]);
  const placed = new Int32Array(guaranteed.length);
  inStages(keyed).forEach((order, stage) => {
    const members = Int32Array.from(siblings[stage]);
    const { found, moved } = siblingChoices(
      submitted,
      members,
      valuesAt(listStart, members),
      origin,
      placed,
    );
    for (const a of moved) {
      for (let c = listStart[a]; c < listStart[a + 1]; c++) {
        score[c] = keyed.score[origin[c]];
        program[c] = submitted.program[origin[c]];
      }
    }
    for (const c of found) score[c] += SIBLING;
    members.forEach(adjust);
    proposals.run(order);
    for (const a of members) placed[a] = resultOf(a) < 0 ? -1 : program[resultOf(a)];
  });
  for (let a = 0; a < choice.length; a++) choice[a] = resultOf(a);
  for (const members of siblings)
    for (const a of members) if (choice[a] >= 0) choice[a] = origin[choice[a]];
  return { choice };
}
