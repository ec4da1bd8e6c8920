import type { Market } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import type { TieOptions } from "../market/options";
import type { FinalPlacement } from "../market/pools";
import { arrange, type Arranged, needsArranging } from "./arrange";
import { type Place, placeWithGuarantees } from "./guarantee";
import { placeWithTwins, twinSets } from "./twins";

/** Places one stage. The mechanism sees a market without the rules that are applied around it. */
function placeStage({ market, guaranteed }: Arranged, place: Place): FinalPlacement {
  const { families } = market;
  const plain = { ...market, families: undefined, guarantee: undefined, minimumShares: undefined };
  if (!families?.sharePlace) return placeWithGuarantees(plain, guaranteed, place);
  return placeWithTwins(plain, twinSets(families), guaranteed, place);
}

/** Places the stages one after another, each with the priorities that the earlier ones give it. */
export function placeInStages(market: Market, options: TieOptions, place: Place): FinalPlacement {
  if (!needsArranging(market)) return place(market);
  const { families } = market;
  const count = market.applicantIds.length;
  const { start, rows } = groupRows(
    families?.stage ?? new Int32Array(count),
    families?.stages ?? 1,
  );
  const choice = new Int32Array(count).fill(-1);
  const placed = choice.slice();
  const quota = market.quotas && choice.slice();
  const withTwin = families?.sharePlace ? new Uint8Array(count) : undefined;
  const withdrawn = withTwin && new Uint8Array(market.program.length);
  const seats = market.seats.slice();
  for (let stage = 0; stage + 1 < start.length; stage++) {
    const applicants = rows.subarray(start[stage], start[stage + 1]);
    const left = families?.sharedPrograms ? { ...market, seats: seats.slice() } : market;
    const arranged = arrange(left, applicants, placed, options);
    const {
      origin,
      market: { program },
    } = arranged;
    const result = placeStage(arranged, place);
    for (let i = 0; i < applicants.length; i++) {
      const a = applicants[i];
      const c = result.choice[i];
      if (c < 0) continue;
      choice[a] = origin[c];
      placed[a] = program[c];
      if (quota) quota[a] = result.quota![i];
      if (withTwin && result.withTwin![i]) withTwin[a] = 1;
      else if (seats[program[c]] > 0) seats[program[c]]--;
    }
    if (withdrawn)
      for (let c = 0; c < origin.length; c++) withdrawn[origin[c]] = result.withdrawn![c];
  }
  return { choice, quota, withdrawn, withTwin };
}
