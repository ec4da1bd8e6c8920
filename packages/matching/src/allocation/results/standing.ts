import type { Market, Quota, TieRule } from "@adm/core";
import { type CapTree, capTree, covers, poolSeats, quotasOf } from "../market/pools";

/** Why a pool did not admit an applicant. The last two make a blocking pair. */
export type Refusal =
  | "list cap"
  | "withdrawn"
  | "no seats"
  | "ineligible"
  | "score"
  | "lottery"
  | "tie"
  | "shared cap"
  | "empty seat"
  | "passed over";

/** Who is where. Someone placed off their list has a program but no choice. */
export interface Seating {
  readonly choice: Int32Array;
  readonly program: Int32Array;
  readonly quota?: Int32Array;
  readonly withdrawn?: Uint8Array;
}

/**
 * How each pool and shared cap stands under any allocation: what cutoffs, explanations and blocking
 * pairs are read from. A pool has *refused* the eligible applicants who got nothing that they prefer.
 */
export class Standing {
  readonly quotas: readonly Quota[];
  /** Each pool's seats, with those passed on to it. */
  readonly seats: Int32Array;
  readonly admitted: Int32Array;
  readonly refused: Int32Array;
  /** The lowest score admitted; −∞ where someone with no score was. */
  readonly lowest: Float64Array;
  /** 1 where the pool refused someone with its lowest score. */
  readonly tiedAtLowest: Uint8Array;
  readonly capAdmitted: Int32Array;
  readonly capLowest: Float64Array;
  private readonly bestRefused: Float64Array;
  private readonly tiedForBest: Int32Array;
  private readonly tree: CapTree;

  constructor(
    readonly market: Market,
    readonly seating: Seating,
    private readonly ties: TieRule,
  ) {
    this.quotas = quotasOf(market);
    this.tree = capTree(market);
    const pools = market.seats.length * this.quotas.length;
    this.admitted = new Int32Array(pools);
    this.refused = new Int32Array(pools);
    this.tiedForBest = new Int32Array(pools);
    this.lowest = new Float64Array(pools).fill(Infinity);
    this.bestRefused = new Float64Array(pools).fill(-Infinity);
    this.capAdmitted = new Int32Array(this.tree.outer.length);
    this.capLowest = new Float64Array(this.tree.outer.length).fill(Infinity);
    this.tiedAtLowest = new Uint8Array(pools);
    for (let a = 0; a < seating.choice.length; a++)
      if (seating.program[a] >= 0) this.countAdmitted(a);
    for (let k = 0; k < this.quotas.length; k++) this.countRefusals(k);
    // Seats that reject-all leaves empty were asked for, so they do not pass on.
    const asked = this.admitted.map((count, pool) =>
      ties === "reject-all" ? count + this.refused[pool] : count,
    );
    this.seats = poolSeats(market, asked);
  }

  /** The pool that admitted a placed applicant. */
  poolOf(a: number): number {
    return this.seating.program[a] * this.quotas.length + (this.seating.quota?.[a] ?? 0);
  }

  /** The score with which a placed applicant was admitted; NaN if they have none there. */
  scoreOf(a: number): number {
    const c = this.seating.choice[a];
    return c < 0 ? NaN : this.quotas[this.seating.quota?.[a] ?? 0].score[c];
  }

  /** The end of the choices that an applicant prefers to what they got. */
  preferredEnd(a: number): number {
    const c = this.seating.choice[a];
    return c < 0 ? this.market.listStart[a + 1] : c;
  }

  private countAdmitted(a: number): void {
    const { tree, lowest, capLowest } = this;
    const pool = this.poolOf(a);
    const score = this.scoreOf(a);
    const s = Number.isNaN(score) ? -Infinity : score;
    this.admitted[pool]++;
    if (s < lowest[pool]) lowest[pool] = s;
    for (let cap = tree.capOf[this.seating.program[a]]; cap >= 0; cap = tree.outer[cap]) {
      this.capAdmitted[cap]++;
      if (s < capLowest[cap]) capLowest[cap] = s;
    }
  }

  private countRefusals(k: number): void {
    const { bestRefused, tiedForBest, refused, lowest, tiedAtLowest } = this;
    const { listStart, program } = this.market;
    const { choice, quota, withdrawn } = this.seating;
    const K = this.quotas.length;
    const { score } = this.quotas[k];
    for (let a = 0; a < choice.length; a++) {
      const admittedLater = quota !== undefined && k < quota[a];
      const end = choice[a] < 0 ? listStart[a + 1] : choice[a] + Number(admittedLater);
      for (let c = listStart[a]; c < end; c++) {
        const s = score[c];
        if (Number.isNaN(s) || (withdrawn !== undefined && withdrawn[c] === 1)) continue;
        const pool = program[c] * K + k;
        refused[pool]++;
        if (s === lowest[pool]) tiedAtLowest[pool] = 1;
        if (s < bestRefused[pool]) continue;
        tiedForBest[pool] = s === bestRefused[pool] ? tiedForBest[pool] + 1 : 1;
        bestRefused[pool] = s;
      }
    }
  }

  /** False if the pool is surely in no blocking pair: it refused nobody, or is full of better scores. */
  mayBlock(pool: number): boolean {
    const [best, lowest] = [this.bestRefused[pool], this.lowest[pool]];
    const outranked = best > lowest || (best === lowest && this.ties !== "lottery");
    return this.refused[pool] > 0 && (outranked || this.admitted[pool] < this.seats[pool]);
  }

  /** The innermost full cap that admitting `a` to program `p` would overfill, or −1. */
  fullCap(a: number, p: number): number {
    const { tree } = this;
    for (let cap = tree.capOf[p]; cap >= 0; cap = tree.outer[cap]) {
      if (a >= 0 && covers(tree, cap, this.seating.program[a])) break;
      if (this.capAdmitted[cap] >= this.market.sharedCaps![cap].seats) return cap;
    }
    return -1;
  }

  /** The tie rule at a program. */
  tiesAt(p: number): TieRule {
    return this.market.lotteryOnly?.[p] ? "lottery" : this.ties;
  }

  /** Why quota `k` of choice `c` did not admit applicant `a`. */
  refusal(a: number, c: number, k: number): Refusal {
    const { listStart, listCap = Infinity, program } = this.market;
    const p = program[c];
    const pool = p * this.quotas.length + k;
    const s = this.quotas[k].score[c];
    if (c - listStart[a] >= listCap) return "list cap";
    if (this.seating.withdrawn?.[c]) return "withdrawn";
    if (this.seats[pool] === 0 && this.admitted[pool] === 0) return "no seats";
    if (Number.isNaN(s)) return "ineligible";
    const ties = this.tiesAt(p);
    const room = this.seats[pool] - this.admitted[pool];
    if (s > this.lowest[pool] || (s === this.lowest[pool] && ties !== "lottery"))
      return room > 0 && this.fullCap(a, p) < 0 ? "empty seat" : "passed over";
    if (room <= 0) return s === this.lowest[pool] ? "lottery" : "score";
    if (ties === "reject-all") {
      if (s < this.bestRefused[pool]) return "score";
      if (this.tiedForBest[pool] > room) return "tie";
    }
    const cap = this.fullCap(a, p);
    if (cap < 0) return "empty seat";
    if (s === this.capLowest[cap]) return "lottery";
    return s > this.capLowest[cap] ? "passed over" : "shared cap";
  }

  /** The lowest score that a pool with no room admitted, or that its full shared cap did; else NaN. */
  cutoff(pool: number, a = -1): number {
    const p = Math.floor(pool / this.quotas.length);
    const limited =
      this.admitted[pool] >= this.seats[pool] ||
      (this.tiesAt(p) === "reject-all" && this.refused[pool] > 0);
    const cap = limited ? -1 : this.fullCap(a, p);
    const lowest = limited ? this.lowest[pool] : cap >= 0 ? this.capLowest[cap] : NaN;
    return Number.isFinite(lowest) ? lowest : NaN;
  }
}
