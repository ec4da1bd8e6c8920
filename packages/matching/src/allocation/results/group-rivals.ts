import type { Market } from "@adm/core";
import { quotasOf } from "../market/pools";
import { chooseWithinLimits, hasGroup, MOST_GROUPS } from "../proposals/group-limits";
import type { Seating } from "./as-run";

/** In place of a rival: the pool would take the applicant with any score. */
export const FREE = -2;

/** Under horizontal reserves and ceilings, each combination of groups has its own cutoff. This finds them. */
export class GroupRivals {
  /** The admitted choices of each pool that has limits, best first. */
  private readonly lines = new Map<number, number[]>();
  private readonly rivals = new Map<string, number>();
  private readonly filled = new Map<number, number[]>();

  constructor(
    private readonly market: Market,
    { choice, quota, withTwin }: Seating,
    private readonly seats: Int32Array,
    numbers: Float64Array | undefined,
  ) {
    const quotas = quotasOf(market);
    if (!quotas.some(({ limits }) => limits)) return;
    choice.forEach((c, a) => {
      if (c < 0 || withTwin?.[a]) return;
      const pool = this.poolOf(c, quota?.[a] ?? 0);
      const line = this.lines.get(pool) ?? [];
      this.lines.set(pool, line);
      line.push(c);
    });
    for (const [pool, line] of this.lines) {
      const { score } = quotas[pool % quotas.length];
      const key = (c: number): number => (Number.isNaN(score[c]) ? -Number.MAX_VALUE : score[c]);
      line.sort((c, d) => key(d) - key(c) || (numbers ? numbers[c] - numbers[d] : 0));
    }
  }

  private poolOf(c: number, k: number): number {
    return this.market.program[c] * (this.market.quotas?.length ?? 1) + k;
  }

  /** How many of a pool's admitted each of its ceilings counts. */
  counts(pool: number): readonly number[] {
    const quotas = quotasOf(this.market);
    const { ceilings = [], member } = quotas[pool % quotas.length].limits ?? {};
    const line = this.lines.get(pool) ?? [];
    const counts =
      this.filled.get(pool) ??
      ceilings.map((_, j) => line.filter((c) => hasGroup(member![c], MOST_GROUPS + j)).length);
    this.filled.set(pool, counts);
    return counts;
  }

  /** The first full ceiling that counts choice `c` in quota `k`, or −1. */
  fullCeiling(c: number, k: number): number {
    const { ceilings = [], member } = quotasOf(this.market)[k].limits ?? {};
    const counts = this.counts(this.poolOf(c, k));
    const p = this.market.program[c];
    return ceilings.findIndex(
      ({ seats }, j) => hasGroup(member![c], MOST_GROUPS + j) && counts[j] >= seats[p],
    );
  }

  /** The admitted choice that quota `k` would drop for choice `c` if that had the top score; −1 for none, or `FREE`. */
  rival(c: number, k: number): number {
    const { limits, score } = quotasOf(this.market)[k];
    if (!limits) return -1;
    const { member, exempt: least = Infinity } = limits;
    const pool = this.poolOf(c, k);
    const key = `${pool} ${member[c]}`;
    const known = this.rivals.get(key);
    if (known !== undefined) return known;
    const line = this.lines.get(pool) ?? [];
    const exempt = line.filter((d) => score[d] >= least).length;
    const chosenWith = (at: number): Uint8Array => {
      const groups = line.toSpliced(at, 0, c).map((d) => member[d]);
      return chooseWithinLimits(groups, exempt, this.seats[pool], limits, this.market.program[c]);
    };
    const onTop = chosenWith(exempt);
    let rival = onTop[exempt] ? (line[onTop.lastIndexOf(0) - 1] ?? -1) : -1;
    if (chosenWith(line.length)[line.length]) rival = FREE;
    this.rivals.set(key, rival);
    return rival;
  }
}
