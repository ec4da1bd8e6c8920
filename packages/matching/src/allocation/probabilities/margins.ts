import type { Matching } from "@adm/core";
import { applicantOfChoices } from "../market/market-tables";
import { TieBreaker } from "../market/tie-breaker";
import { FREE } from "../results/group-rivals";
import { type Entry, type Standing, standingOf } from "../results/standing";

/** In place of a rival: the pool has room for anyone who is eligible, or admits nobody. */
export const ROOM = "room";
export const NO_SEAT = "no seat";

/** Whom an applicant has to beat for a seat. */
export type Rival = Entry | typeof ROOM | typeof NO_SEAT;

/** What one more applicant would have to beat in each pool of a matching, lottery included. */
export class Margins {
  readonly standing: Standing;
  readonly lottery: TieBreaker;
  /** The applicant of each choice, as the round ran. */
  readonly applicant: Int32Array;
  private readonly rivals: Rival[];
  private readonly rivalKeys: Float64Array;

  constructor(matching: Matching) {
    this.standing = standingOf(matching);
    this.lottery = new TieBreaker(this.standing.market, matching.options);
    this.applicant = applicantOfChoices(this.standing.market);
    const [last, lastInCap] = this.lastAdmitted();
    const K = this.standing.quotas.length;
    const bestRefused = matching.options.ties === "reject-all" ? this.bestRefused() : [];
    this.rivals = Array.from(this.standing.seats, (seats, pool) => {
      const p = Math.floor(pool / K);
      if (this.standing.isClosed(p)) return NO_SEAT;
      if (this.standing.admitted[pool] >= seats) return last[pool] ?? NO_SEAT;
      const cap = this.standing.fullCap(-1, p);
      return cap >= 0 ? (lastInCap[cap] ?? NO_SEAT) : (bestRefused[pool] ?? ROOM);
    });
    this.rivalKeys = Float64Array.from(this.rivals, (rival) =>
      typeof rival === "string" ? NaN : this.keyOf(rival),
    );
  }

  /** The rival in a pool that has no horizontal reserves or ceilings. */
  rivalIn(pool: number): Rival {
    return this.rivals[pool];
  }

  /** Whether choice `c` would admit its applicant in some quota, had they asked for it. */
  reaches(c: number): boolean {
    const { quotas, seating, guaranteed } = this.standing;
    const a = this.applicant[c];
    if (c === seating.choice[a] || c === guaranteed?.[a]) return true;
    for (let k = 0; k < quotas.length; k++) if (this.reachesIn(c, k)) return true;
    return false;
  }

  private reachesIn(c: number, k: number): boolean {
    const { market, quotas, groups } = this.standing;
    const { score, limits } = quotas[k];
    if (Number.isNaN(score[c])) return false;
    const pool = market.program[c] * quotas.length + k;
    let rival = this.rivals[pool];
    if (limits && rival !== NO_SEAT) {
      const dropped = groups.rival(c, k);
      if (dropped < 0) return dropped === FREE;
      rival = { c: dropped, k };
    }
    if (typeof rival === "string") return rival === ROOM;
    const key = limits ? this.keyOf(rival) : this.rivalKeys[pool];
    if (score[c] > key) return true;
    // Under a shared cap the last admitted may be this very applicant, at a higher choice.
    const a = this.applicant[c];
    if (rival.c >= market.listStart[a] && rival.c < market.listStart[a + 1]) return true;
    if (score[c] !== key) return false;
    const ties = this.standing.tiesAt(market.program[c]);
    return ties === "lottery" ? this.before({ c, k }, rival) : ties === "admit-all";
  }

  private keyOf({ c, k }: Entry): number {
    return this.standing.quotas[k].score[c];
  }

  private before(one: Entry, other: Entry): boolean {
    const gap = this.keyOf(one) - this.keyOf(other);
    if (gap !== 0) return gap > 0;
    const [a, b] = [this.applicant[one.c], this.applicant[other.c]];
    return this.lottery.before(a, one.c, b, other.c, this.standing.market.program[one.c]);
  }

  /** The last admitted of each pool, and of each shared cap. */
  private lastAdmitted(): [Entry[], Entry[]] {
    const { market, seating, lowest, quotas } = this.standing;
    const later = (one: Entry | undefined, other: Entry | undefined): Entry | undefined =>
      one && other && this.before(one, other) ? other : (one ?? other);
    const last: (Entry | undefined)[] = [];
    for (let a = 0; a < seating.choice.length; a++) {
      const c = seating.choice[a];
      if (c < 0 || seating.withTwin?.[a]) continue;
      const pool = this.standing.poolOf(a);
      if (this.standing.scoreOf(a) === lowest[pool])
        last[pool] = later(last[pool], { c, k: pool % quotas.length });
    }
    const lastInCap = (market.sharedCaps ?? []).map(({ programs }) =>
      Array.from(programs)
        .flatMap((p) => quotas.map((_, k) => last[p * quotas.length + k]))
        .reduce(later, undefined),
    );
    return [last as Entry[], lastInCap as Entry[]];
  }

  /** One of the best applicants that each pool refused. Where a tie left seats empty, they set the bar. */
  private bestRefused(): Entry[] {
    const { market, quotas, bestRefused } = this.standing;
    const found: Entry[] = [];
    market.program.forEach((p, c) =>
      quotas.forEach(({ score }, k) => {
        const pool = p * quotas.length + k;
        if (score[c] === bestRefused[pool]) found[pool] = { c, k };
      }),
    );
    return found;
  }
}
