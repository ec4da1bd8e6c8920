import type { Market } from "@adm/core";
import { openQuota, quotasOf } from "../market/pools";
import { pointsAt } from "../market/priority";
import { Proposals } from "../proposals/pool-proposals";

/** Deferred acceptance that can go on from another run, and that gives intakes and cutoffs as they stand. */
export class ResumableProposals extends Proposals {
  /** Under admit-all, those who are held beyond the seats of their pool. */
  extras(): Int32Array {
    const extras: number[] = [];
    for (const first of this.firstExtra)
      for (let a = first; a >= 0; a = this.nextExtra[a]) extras.push(a);
    return Int32Array.from(extras);
  }

  /**
   * Takes over the state of a run under admit-all. Whoever was refused there was refused for a pool full
   * of higher scores, and so is refused under every lottery. Its `extras` have yet to propose. The heaps
   * were in the order of another lottery, so their tied entries may have to move.
   */
  resumeFrom(run: ResumableProposals): void {
    for (const name of ["choice", "quota", "seats", "cutoff", "asked", "arranged"] as const)
      this[name].set(run[name]);
    for (const name of ["size", "score", "entry"] as const) this.held[name].set(run.held[name]);
    for (let pool = 0; pool < this.arranged.length; pool++)
      if (this.arranged[pool]) this.held.reorder(pool);
  }

  /** How many each program holds. */
  intakes(): Int32Array {
    return this.market.seats.map((_, p) => this.heldBy(p));
  }

  /** The points of the last admitted to each program's open seats, or NaN where it has room or no scores. `market` has those points. */
  openCutoffs(market: Market): Float64Array {
    const { cutoff, held, K } = this;
    const open = openQuota(market);
    const quota = quotasOf(market)[open];
    return Float64Array.from(market.seats, (_, p) => {
      const key = cutoff[p * K + open];
      if (!Number.isFinite(key) || market.lotteryOnly?.[p]) return NaN;
      return pointsAt(quota, held.entry[2 * held.score.indexOf(key, held.start[p * K + open]) + 1]);
    });
  }
}
