import { AdmError, type Market, type MinimumShares } from "@adm/core";
import type { TieOptions } from "../market/options";
import { quotasOf, withScores } from "../market/pools";
import { GUARANTEED, KEY_RANGE } from "../market/priority";
import { hasGroup } from "../proposals/group-limits";
import { queuesOf } from "../proposals/queues";

/** Keeps a share such as 0.07 × 100 from binding by a rounding error. */
const SLACK = 1e-9;

/** Applicants who are in the same groups, as their places in the ranking. */
interface Line {
  readonly groups: number;
  readonly places: number[];
  next: number;
}

/**
 * The places in a ranking, in the order in which program `p` calls them. A minimum binds when one
 * more call would leave its group short. Each that binds narrows the applicants who are left to its
 * group, unless that leaves nobody, and the best of those is called. The first `exempt` go first.
 */
function callOrder(
  ranking: Int32Array,
  exempt: number,
  { groups, member }: MinimumShares,
  p: number,
): Int32Array {
  const byGroups = new Map<number, Line>();
  ranking.forEach((c, place) => {
    const line = byGroups.get(member[c]) ?? { groups: member[c], places: [], next: 0 };
    byGroups.set(member[c], line);
    line.places.push(place);
  });
  let lines = [...byGroups.values()];
  const called = groups.map(() => 0);
  return ranking.map((_, calls) => {
    let candidates = lines;
    for (let i = 0; i < groups.length && calls >= exempt; i++) {
      if (called[i] >= groups[i].share[p] * (calls + 1) - SLACK) continue;
      const narrowed = candidates.filter((line) => hasGroup(line.groups, i));
      if (narrowed.length > 0) candidates = narrowed;
    }
    const best = candidates.reduce((x, y) => (x.places[x.next] < y.places[y.next] ? x : y));
    for (let i = 0; i < groups.length; i++) called[i] += Number(hasGroup(best.groups, i));
    if (++best.next === best.places.length) lines = lines.filter((line) => line !== best);
    return best.places[best.next - 1];
  });
}

/** The position, from 1, at which the choice with this key is called. */
export function callPosition(key: number): number {
  return KEY_RANGE - (key % KEY_RANGE);
}

/** The market whose keys follow each pool's order of calls, which is made once from all its applicants. */
export function inCallOrder(market: Market, options: TieOptions): Market {
  const { minimumShares, guarantee } = market;
  if (!minimumShares) return market;
  if (options.ties !== "lottery") {
    const message = `Minimum shares call applicants one at a time, so ties must be "lottery", not "${options.ties}".`;
    throw new AdmError("invalid-rule", message);
  }
  const K = quotasOf(market).length;
  const { next, end, choices } = queuesOf(market, options);
  return withScores(market, (score, k) => {
    const keys = score.slice();
    for (let p = 0; p < market.seats.length; p++) {
      const ranking = choices.subarray(next[p * K + k], end[p * K + k]);
      let exempt = 0;
      while (guarantee && score[ranking[exempt]] >= GUARANTEED) exempt++;
      callOrder(ranking, exempt, minimumShares, p).forEach((place, calls) => {
        keys[ranking[place]] = (calls < exempt ? GUARANTEED : 0) + KEY_RANGE - 1 - calls;
      });
    }
    return keys;
  });
}
