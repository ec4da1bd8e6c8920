import type { Families, Market } from "@adm/core";
import { groupRows, type RowGroups } from "@adm/core/authoring";
import { choiceOf } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import { openQuota } from "../market/pools";
import { ANY_SEAT, GUARANTEED, SIBLING, STAGE } from "../market/priority";
import { type Lists, listsOf, subMarket } from "../market/sub-market";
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
 * The choices at schools where a sibling of an earlier stage is `placed`. In a joint family they
 * move to the front of the list, which this changes in place.
 */
function siblingChoices(
  market: Market,
  { applicants, listStart, choices }: Required<Lists>,
  placed: Int32Array,
): number[] {
  const { families, program } = market;
  if (!families) return [];
  const { family, stage, school, together } = families;
  const { start, rows } = membersOf(families);
  const found: number[] = [];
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
    let front = listStart[i];
    for (let c = front; c < listStart[i + 1]; c++) {
      const shared = siblingOf[school[program[choices[c]]]] === a;
      if (!together?.[a]) {
        if (shared) found.push(c);
      } else if (shared) {
        choices[front] = choices[c];
        found.push(front++);
      } else behind.push(choices[c]);
    }
    while (behind.length > 0) choices[front++] = behind.shift() as number;
  }
  return found;
}

/** Each applicant's guaranteed choice, or −1. */
function guaranteedChoices(market: Market): Int32Array | undefined {
  return market.guarantee?.map((p, a) => (p < 0 ? -1 : choiceOf(market, a, p)));
}

/** Puts each holder first at their guaranteed choice, in the open quota and in those that rank them, and ends their list there. */
function applyGuarantees(
  market: Market,
  guaranteed: Int32Array,
  score: Float64Array,
  isOpen: boolean,
): void {
  const { listStart } = market;
  for (let a = 0; a < guaranteed.length; a++) {
    const c = guaranteed[a];
    if (c < 0) continue;
    if (isOpen || !Number.isNaN(score[c])) score[c] = GUARANTEED + holderKey(market, a);
    for (let later = c + 1; later < listStart[a + 1]; later++) score[later] = NaN;
  }
}

/** Puts earlier stages first, at programs that several stages apply to. */
function applyStages(
  { listStart }: Market,
  stages: Int32Array,
  last: number,
  score: Float64Array,
): void {
  for (let a = 0; a < stages.length; a++)
    for (let c = listStart[a]; c < listStart[a + 1]; c++) score[c] += (last - stages[a]) * STAGE;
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
  const lists = { ...listsOf(submitted, applicants), applicants };
  const siblings = siblingChoices(submitted, lists, placed);
  let market = subMarket(submitted, lists);
  const { families, quotas, limits } = market;
  const guaranteed = guaranteedChoices(market);
  const open = openQuota(market);
  const adjusted = (score: Float64Array, k: number): Float64Array => {
    for (const c of siblings) score[c] += SIBLING;
    if (guaranteed) applyGuarantees(market, guaranteed, score, k === open);
    if (families?.sharedPrograms) applyStages(market, families.stage, families.stages - 1, score);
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
