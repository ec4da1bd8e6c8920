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

/** The line whose next applicant ranks highest, among those in all of these groups. */
function bestIn(lines: readonly Line[], groups: number): Line | undefined {
  let best: Line | undefined;
  for (const line of lines) {
    if ((line.groups & groups) !== groups) continue;
    if (!best || line.places[line.next] < best.places[best.next]) best = line;
  }
  return best;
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
  for (let place = 0; place < ranking.length; place++) {
    const own = member[ranking[place]];
    if (!byGroups.has(own)) byGroups.set(own, { groups: own, places: [], next: 0 });
    byGroups.get(own)?.places.push(place);
  }
  let lines = [...byGroups.values()];
  const called = new Int32Array(groups.length);
  const order = new Int32Array(ranking.length);
  for (let calls = 0; calls < order.length; calls++) {
    // A bit for each group that the one called must be in.
    let needed = 0;
    let best: Line | undefined;
    for (let i = 0; i < groups.length && calls >= exempt; i++) {
      if (called[i] >= groups[i].share[p] * (calls + 1) - SLACK) continue;
      const narrowed = bestIn(lines, needed | (1 << i));
      if (narrowed) needed |= 1 << i;
      best = narrowed ?? best;
    }
    best ??= bestIn(lines, 0) as Line;
    for (let i = 0; i < groups.length; i++) called[i] += Number(hasGroup(best.groups, i));
    order[calls] = best.places[best.next++];
    if (best.next === best.places.length)
      lines = lines.filter(({ next, places }) => next < places.length);
  }
  return order;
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
