import type { Market } from "@adm/core";
import type { TieBreaker } from "../market/tie-breaker";
import { demandOf, type Placement, poolSeats, quotasOf } from "../market/pools";
import { HeldApplicants } from "./held-applicants";
import type { TieOptions } from "../market/options";

const BATCH = 1024;

/** Where each proposer's choices start and end in a market. Up to `copies` proposers share a list. */
export interface ListBounds {
  readonly start: Int32Array;
  readonly end: Int32Array;
  readonly copies: number;
}

function ownLists({ listStart }: Market): ListBounds {
  return { start: listStart.slice(0, -1), end: listStart.subarray(1), copies: 1 };
}

/** The most applicants that each pool can come to hold. */
export function roomOf(market: Market, seats: Int32Array, K: number, copies: number): Int32Array {
  let total = 0;
  for (let pool = 0; pool < seats.length; pool++) total += seats[pool];
  if (total <= market.program.length) return seats;
  const demand = demandOf(market);
  const room = new Int32Array(seats.length);
  for (let pool = 0; pool < seats.length; pool++)
    room[pool] = Math.min(seats[pool], copies * demand[Math.floor(pool / K)]);
  return room;
}

/**
 * Applicant-proposing deferred acceptance over pools. An applicant tries each quota of a program in
 * order of precedence before going on to the next program.
 *
 * A pool starts with every seat that could be passed on to it, and gives one back whenever someone
 * asks for the reserve that it came from. Seats only fall and cutoffs only rise, so no rejection is
 * ever regretted. A score of +∞ marks a seat that the applicant holds from an earlier round, and is
 * never refused.
 */
export class Proposals {
  protected readonly choice: Int32Array;
  protected readonly quota: Int32Array;
  protected readonly K: number;
  protected readonly scores: readonly Float64Array[];
  protected readonly held: HeldApplicants;
  protected readonly seats: Int32Array;
  /** No lower score can enter the pool. */
  protected readonly cutoff: Float64Array;
  /** 1 for a pool that is kept as a heap. Until it fills, it needs no order. */
  protected readonly arranged: Uint8Array;
  /** Never read. Storing it keeps the compiler from dropping the reads of `prefetch`. */
  protected prefetched = 0.5;
  private readonly listEnd: Int32Array;
  private readonly passTo: Int32Array;
  protected readonly asked: Int32Array;
  /** Under reject-all, the highest score that each pool has turned away. */
  private readonly barred: Float64Array;
  /** Under admit-all, those held beyond a pool's seats, as a linked list. */
  protected readonly firstExtra: Int32Array;
  protected readonly nextExtra: Int32Array;
  private readonly waiting: number[] = [];

  constructor(
    protected readonly market: Market,
    private readonly ties: TieOptions["ties"],
    lottery: TieBreaker,
    lists: ListBounds = ownLists(market),
  ) {
    const quotas = quotasOf(market);
    const applicants = lists.start.length;
    this.K = quotas.length;
    this.scores = quotas.map(({ score }) => score);
    this.passTo = Int32Array.from(quotas, ({ passTo }) => passTo);
    this.seats = poolSeats(market);
    this.held = new HeldApplicants(
      roomOf(market, this.seats, this.K, lists.copies),
      market.program,
      lottery,
    );
    this.cutoff = new Float64Array(this.seats.length);
    for (let pool = 0; pool < this.seats.length; pool++)
      this.cutoff[pool] = this.seats[pool] > 0 ? -Infinity : Infinity;
    this.arranged = new Uint8Array(this.seats.length);
    this.asked = new Int32Array(this.seats.length);
    this.barred = new Float64Array(this.seats.length).fill(-Infinity);
    this.firstExtra = new Int32Array(this.seats.length).fill(-1);
    this.nextExtra = new Int32Array(ties === "admit-all" ? applicants : 0);
    this.choice = lists.start;
    this.listEnd = lists.end;
    this.quota = new Int32Array(market.quotas || market.sharedCaps ? applicants : 0);
  }

  /** Lets the applicants propose in this order, a batch at a time, with those displaced by the last batch. */
  run(order: Int32Array): void {
    const { choice, quota, K } = this;
    for (let from = 0; from < order.length || this.waiting.length > 0; from += BATCH) {
      const displaced = new Int32Array(this.waiting.splice(0));
      for (let i = 0; i < displaced.length; i++) {
        const a = displaced[i];
        if (K > 1) quota[a] = (quota[a] + 1) % K;
        if (K === 1 || quota[a] === 0) choice[a]++;
      }
      const fresh = order.subarray(from, from + BATCH);
      for (const batch of [displaced, fresh]) {
        for (const score of this.scores) this.prefetch(batch, score);
        if (K === 1) this.proposeToPrograms(batch);
        else this.proposeToQuotas(batch);
      }
    }
  }

  /** The result. Nobody can propose after this. */
  placement(): Placement {
    const { choice, quota } = this;
    if (!this.market.quotas) return { choice };
    for (let a = 0; a < choice.length; a++) if (choice[a] < 0) quota[a] = -1;
    return { choice, quota };
  }

  /** How many applicants program `p` holds within its seats. */
  heldBy(p: number): number {
    let count = 0;
    for (let pool = p * this.K; pool < (p + 1) * this.K; pool++) count += this.held.size[pool];
    return count;
  }

  /** Takes away all seats of program `p`, and lets those whom it held go on down their lists. */
  close(p: number): void {
    const { start, size, entry } = this.held;
    for (let pool = p * this.K; pool < (p + 1) * this.K; pool++) {
      for (let i = start[pool]; i < start[pool] + size[pool]; i++) this.release(entry[2 * i]);
      size[pool] = 0;
      this.seats[pool] = 0;
      this.cutoff[pool] = Infinity;
    }
    this.run(new Int32Array(0));
  }

  /**
   * Reads both ends of each list. With no branch between them, the processor waits for many such
   * reads at once, and the proposals then find the lists in its cache.
   */
  private prefetch(batch: Int32Array, score: Float64Array): void {
    const { choice } = this;
    const {
      listEnd,
      market: { program },
    } = this;
    let total = 0;
    for (let i = 0; i < batch.length; i++) {
      const last = Math.max(0, listEnd[batch[i]] - 1);
      const c = Math.min(choice[batch[i]], last);
      total += score[c] + score[last] + (program[c] + program[last]);
    }
    this.prefetched = total;
  }

  /** Takes each applicant down their list from their current choice, until a program holds them. */
  private proposeToPrograms(batch: Int32Array): void {
    const { cutoff, choice, held, seats, arranged } = this;
    const {
      listEnd,
      market: { program },
    } = this;
    const [score] = this.scores;
    for (let i = 0; i < batch.length; i++) {
      const a = batch[i];
      const end = listEnd[a];
      let c = choice[a];
      while (c < end && !(score[c] >= cutoff[program[c]])) c++;
      choice[a] = c < end ? c : -1;
      if (c === end) continue;
      const p = program[c];
      if (arranged[p] === 0 && held.size[p] + 1 < seats[p]) held.append(p, score[c], a, c);
      else if (!this.admit(p, 0, score[c], a, c)) this.waiting.push(a);
    }
  }

  /** The same, trying the quotas of each program in turn. */
  private proposeToQuotas(batch: Int32Array): void {
    const { K, scores, cutoff, choice, quota, held, seats, arranged, passTo } = this;
    const {
      listEnd,
      market: { program },
    } = this;
    for (let i = 0; i < batch.length; i++) {
      const a = batch[i];
      const end = listEnd[a];
      let c = choice[a];
      let k = quota[a];
      for (; c < end; c++, k = 0) {
        const first = program[c] * K;
        while (k < K && !(scores[k][c] >= cutoff[first + k])) k++;
        if (k < K) break;
      }
      choice[a] = c < end ? c : -1;
      if (c === end) continue;
      quota[a] = k;
      const pool = program[c] * K + k;
      if (arranged[pool] === 0 && held.size[pool] + 1 < seats[pool]) {
        held.append(pool, scores[k][c], a, c);
        if (passTo[k] >= 0) this.claim(pool, k);
      } else if (!this.admit(pool, k, scores[k][c], a, c)) this.waiting.push(a);
    }
  }

  /** Whether the pool takes the applicant in, who may be among those that it then releases. */
  protected admit(pool: number, k: number, s: number, a: number, c: number): boolean {
    const { held } = this;
    if (s <= this.barred[pool]) return false;
    const top = held.start[pool];
    this.arrange(pool);
    if (held.size[pool] < this.seats[pool]) {
      held.push(pool, s, a, c);
      this.tighten(pool);
      if (this.passTo[k] >= 0) this.claim(pool, k);
    } else if (this.cutoff[pool] === Infinity) return true;
    else if (held.beats(s, a, c, top)) {
      const lowest = held.score[top];
      const displaced = held.entry[2 * top];
      held.replaceTop(pool, s, a, c);
      this.overflow(pool, displaced, lowest);
    } else if (this.ties === "lottery") return false;
    else this.overflow(pool, a, s);
    return true;
  }

  /** Counts a request for a pool. If it uses up a seat that had been passed on, takes that back. */
  private claim(pool: number, k: number): void {
    const { asked, seats, held, passTo } = this;
    asked[pool]++;
    while (passTo[k] >= 0 && asked[pool] <= seats[pool]) {
      pool += passTo[k] - k;
      k = passTo[k];
      if (held.size[pool] < --seats[pool]) continue;
      this.arrange(pool);
      if (held.size[pool] > seats[pool]) {
        const lowest = held.score[held.start[pool]];
        this.overflow(pool, held.pop(pool), lowest);
      } else this.tighten(pool);
    }
  }

  private arrange(pool: number): void {
    if (this.arranged[pool] === 0) this.held.arrange(pool);
    this.arranged[pool] = 1;
  }

  /** Raises the cutoff of a full pool to its lowest score. */
  private tighten(pool: number): void {
    const { held } = this;
    if (held.size[pool] < this.seats[pool]) return;
    this.cutoff[pool] = held.size[pool] > 0 ? held.score[held.start[pool]] : Infinity;
  }

  /** Settles applicant `a`, with score `s`, for whom the pool has no seat. */
  private overflow(pool: number, a: number, s: number): void {
    if (s === Infinity) return;
    if (this.ties === "lottery" || this.market.lotteryOnly?.[Math.floor(pool / this.K)])
      this.release(a);
    else if (this.ties === "admit-all") this.keepIfTied(pool, a, s);
    else {
      this.release(a);
      while (this.lowestIs(pool, s)) this.release(this.held.pop(pool));
      this.barred[pool] = s;
      this.cutoff[pool] = s;
    }
    this.tighten(pool);
  }

  private keepIfTied(pool: number, a: number, s: number): void {
    const { firstExtra, nextExtra } = this;
    nextExtra[a] = firstExtra[pool];
    firstExtra[pool] = a;
    if (this.lowestIs(pool, s)) return;
    for (let extra = a; extra >= 0; extra = nextExtra[extra]) this.release(extra);
    firstExtra[pool] = -1;
  }

  private lowestIs(pool: number, s: number): boolean {
    return this.held.size[pool] > 0 && this.held.score[this.held.start[pool]] === s;
  }

  protected release(a: number): void {
    this.waiting.push(a);
  }
}
