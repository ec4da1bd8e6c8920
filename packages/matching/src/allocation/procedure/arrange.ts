import type { Families, Market } from "@adm/core";
import { groupRows, type RowGroups } from "@adm/core/authoring";
import { choiceOf } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import { openQuota } from "../market/pools";
import { ANY_SEAT, GUARANTEED, SIBLING, STAGE } from "../market/priority";
import { listsOf, subMarket } from "../market/sub-market";
import { inCallOrder } from "./call-order";
import { holderKey } from "./guarantee";

const membersCache = /* @__PURE__ */ new WeakMap<Families, RowGroups>();

/** The applicants of each family. */
export function membersOf(families: Families): RowGroups {
  const { family } = families;
  const members =
    membersCache.get(families) ??
    groupRows(family, 1 + family.reduce((x, y) => Math.max(x, y), -1));
  membersCache.set(families, members);
  return members;
}

/** Whether a market has rules that change lists or priorities as the round runs. */
export function needsArranging({ families, guarantee, minimumShares }: Market): boolean {
  return Boolean(families ?? guarantee ?? minimumShares);
}

/** The lists and priorities with which some applicants enter the match. */
export interface Arranged {
  readonly market: Market;
  /** The same before minimum shares changed the order. */
  readonly byMerit: Market;
  /** The submitted choice behind each of its choices. */
  readonly origin: Int32Array;
  /** Each of its applicants' guaranteed choice, or −1. */
  readonly guaranteed?: Int32Array;
}

/**
 * Where in `choices` the schools are at which a sibling of an earlier stage is `placed`. The list of
 * `applicants[i]` starts at `from[i]`. In a joint family those schools move to its front, in place,
 * and `moved` has the applicants whose list that may have changed.
 */
export function siblingChoices(
  market: Market,
  applicants: Int32Array,
  from: Int32Array,
  choices: Int32Array,
  placed: Int32Array,
): { found: number[]; moved: number[] } {
  const { families, listStart, program } = market;
  const found: number[] = [];
  const moved: number[] = [];
  if (!families) return { found, moved };
  const { family, stage, school, together } = families;
  const { start, rows } = membersOf(families);
  const behind: number[] = [];
  /** The last applicant who had a sibling at each school. */
  const siblingOf = new Int32Array(school.length).fill(-1);
  for (let i = 0; i < applicants.length; i++) {
    const a = applicants[i];
    if (family[a] < 0) continue;
    let any = false;
    for (let m = start[family[a]]; m < start[family[a] + 1]; m++) {
      const b = rows[m];
      if (stage[b] >= stage[a] || placed[b] < 0) continue;
      siblingOf[school[placed[b]]] = a;
      any = true;
    }
    if (!any) continue;
    const end = from[i] + listStart[a + 1] - listStart[a];
    let front = from[i];
    let waiting = 0;
    for (let c = front; c < end; c++) {
      const shared = siblingOf[school[program[choices[c]]]] === a;
      if (!together?.[a]) {
        if (shared) found.push(c);
      } else if (shared) {
        choices[front] = choices[c];
        found.push(front++);
      } else behind[waiting++] = choices[c];
    }
    if (front > from[i] && waiting > 0) moved.push(a);
    for (let j = 0; j < waiting; j++) choices[front + j] = behind[j];
  }
  return { found, moved };
}

/** Applicant `a`'s guaranteed choice, or −1. */
export function guaranteedChoice(market: Market, a: number): number {
  const p = market.guarantee === undefined ? -1 : market.guarantee[a];
  return p < 0 ? -1 : choiceOf(market, a, p);
}

/**
 * Applies applicant `a`'s guarantee and stage to one quota's keys. A holder goes first at their
 * `guaranteed` choice, in the open quota and in those that rank them, and their list ends there.
 * Where stages share programs, an earlier one goes first.
 */
export function adjustList(
  market: Market,
  a: number,
  guaranteed: number,
  score: Float64Array,
  isOpen: boolean,
): void {
  const { listStart, families } = market;
  if (guaranteed >= 0) {
    if (isOpen || !Number.isNaN(score[guaranteed]))
      score[guaranteed] =
        GUARANTEED + (market.quotas ? holderKey(market, a) : score[guaranteed] % SIBLING || 0);
    for (let c = guaranteed + 1; c < listStart[a + 1]; c++) score[c] = NaN;
  }
  if (families === undefined || !families.sharedPrograms) return;
  const lead = (families.stages - 1 - families.stage[a]) * STAGE;
  for (let c = listStart[a]; c < listStart[a + 1]; c++) score[c] += lead;
}

/**
 * Applies the rules for siblings, guarantees and minimum shares, in that order, to the lists of
 * some applicants. `placed` has the program of everyone in an earlier stage.
 */
export function arrange(
  submitted: Market,
  applicants: Int32Array,
  placed: Int32Array,
  options: TieOptions,
): Arranged {
  const lists = listsOf(submitted, applicants);
  const { found: siblings } = siblingChoices(
    submitted,
    applicants,
    lists.listStart,
    lists.choices,
    placed,
  );
  let market = subMarket(submitted, lists);
  const { quotas, limits } = market;
  const guaranteed = market.guarantee?.map((_, a) => guaranteedChoice(market, a));
  const open = openQuota(market);
  const adjusted = (score: Float64Array, k: number): Float64Array => {
    for (const c of siblings) score[c] += SIBLING;
    for (let a = 0; a < applicants.length; a++)
      adjustList(market, a, guaranteed ? guaranteed[a] : -1, score, k === open);
    return score;
  };
  const exempt = guaranteed && ANY_SEAT;
  market = {
    ...market,
    limits: limits && { ...limits, exempt },
    // Quotas may share the market's array, so each takes a copy before that is changed.
    quotas: quotas?.map((quota, k) => ({
      ...quota,
      score: adjusted(quota.score.slice(), k),
      limits: quota.limits && { ...quota.limits, exempt },
    })),
    score: adjusted(market.score, open),
  };
  return {
    market: inCallOrder(market, options),
    byMerit: market,
    origin: lists.choices,
    guaranteed,
  };
}
