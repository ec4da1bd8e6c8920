import type { Market } from "@adm/core";
import type { TieBreaker } from "../market/tie-breaker";
import { capTree, covers, demandOf } from "../market/pools";
import { HeldApplicants } from "./held-applicants";
import { Proposals } from "./pool-proposals";

/**
 * Proposals under shared caps. A cap that overflows releases its lowest applicant, who by the common
 * ranking is also the lowest of their own pool.
 */
export class CappedProposals extends Proposals {
  private readonly tree = capTree(this.market);
  private readonly free: Int32Array;
  /** Everyone that each cap has held. Those who have left are dropped when they reach the top. */
  private readonly entered: HeldApplicants;
  private readonly heldAt: Int32Array;

  constructor(market: Market, lottery: TieBreaker) {
    super(market, "lottery", lottery);
    const caps = market.sharedCaps ?? [];
    const demand = demandOf(market);
    const room = Int32Array.from(caps, ({ programs }) =>
      programs.reduce((sum, p) => sum + demand[p] * this.K, 0),
    );
    this.arranged.fill(1);
    this.free = Int32Array.from(caps, ({ seats }) => seats);
    this.entered = new HeldApplicants(room, market.program, lottery);
    this.heldAt = new Int32Array(market.applicantIds.length).fill(-1);
  }

  protected override admit(pool: number, k: number, s: number, a: number, c: number): boolean {
    if (!super.admit(pool, k, s, a, c)) return false;
    const { tree, free } = this;
    const p = this.market.program[c];
    this.heldAt[a] = p;
    for (let cap = tree.capOf[p]; cap >= 0; cap = tree.outer[cap]) {
      free[cap]--;
      this.entered.push(cap, s, a, c);
    }
    for (let cap = tree.capOf[p]; cap >= 0; cap = tree.outer[cap]) {
      this.trim(cap);
    }
    return true;
  }

  private trim(cap: number): void {
    const { entered, heldAt, quota } = this;
    while (this.free[cap] < 0) {
      const s = entered.score[entered.start[cap]];
      if (s === Infinity) return;
      const a = entered.pop(cap);
      if (!covers(this.tree, cap, heldAt[a]) || this.scores[quota[a]][this.choice[a]] !== s)
        continue;
      const pool = heldAt[a] * this.K + quota[a];
      this.cutoff[pool] = s;
      this.release(this.held.pop(pool));
    }
  }

  protected override release(a: number): void {
    const { tree } = this;
    for (let cap = tree.capOf[this.heldAt[a]]; cap >= 0; cap = tree.outer[cap]) this.free[cap]++;
    this.heldAt[a] = -1;
    super.release(a);
  }
}
