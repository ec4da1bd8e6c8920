import type { Market, Matching, Quota, Reason, TieRule } from "@adm/core";
import { rankOf } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import { type CapTree, capTree, covers, poolSeats, quotasOf } from "../market/pools";
import { ANY_SEAT } from "../market/priority";
import { suppliedNumbers } from "../market/tie-breaker";
import { asRun, type Seating } from "./as-run";
import { decidingCriterion } from "./criteria";
import { FREE, GroupRivals } from "./group-rivals";

/** A choice in one quota. */
export interface Entry {
  readonly c: number;
  readonly k: number;
}

/**
 * How each pool and shared cap stands under any allocation: what cutoffs, explanations and blocking
 * pairs are read from. A pool has *refused* the eligible applicants who got nothing that they prefer.
 */
export class Standing {
  /** The market with the lists and keys on which the round ran. Choices are numbered as in it. */
  readonly market: Market;
  readonly seating: Seating;
  readonly quotas: readonly Quota[];
  /** The quotas before minimum shares changed their order. */
  readonly byMerit: readonly Quota[];
  /** The submitted choice behind each choice, where they may differ. */
  readonly origin: Int32Array | undefined;
  /** Each applicant's guaranteed choice, or −1. */
  readonly guaranteed: Int32Array | undefined;
  /** Each pool's seats, with those passed on to it. */
  readonly seats: Int32Array;
  /** Twins in an extra seat are left out of these, but for `admittedAt`. */
  readonly admitted: Int32Array;
  readonly admittedAt: Int32Array;
  readonly refused: Int32Array;
  /** The lowest key admitted; −∞ where someone with none was. */
  readonly lowest: Float64Array;
  /** The choice of the last admitted, or −1. */
  readonly last: Int32Array;
  /** 1 where the pool refused someone with its lowest key. */
  readonly tiedAtLowest: Uint8Array;
  readonly capAdmitted: Int32Array;
  readonly capLowest: Float64Array;
  /** The lottery numbers of the choices, where they are known. */
  readonly numbers: Float64Array | undefined;
  private readonly capLast: (Entry | undefined)[] = [];
  /** The highest key refused. */
  readonly bestRefused: Float64Array;
  private readonly tiedForBest: Int32Array;
  private readonly tree: CapTree;
  private readonly ties: TieRule;
  readonly groups: GroupRivals;

  constructor(submitted: Market, given: Seating, options: TieOptions) {
    const { market, seating, byMerit, origin, guaranteed } = asRun(submitted, given, options);
    this.market = market;
    this.seating = seating;
    this.origin = origin;
    this.guaranteed = guaranteed;
    this.ties = options.ties;
    this.numbers = suppliedNumbers(market, options);
    this.quotas = quotasOf(market);
    this.byMerit = quotasOf(byMerit ?? market);
    this.tree = capTree(market);
    const pools = market.seats.length * this.quotas.length;
    this.admitted = new Int32Array(pools);
    this.admittedAt = new Int32Array(market.seats.length);
    this.refused = new Int32Array(pools);
    this.tiedForBest = new Int32Array(pools);
    this.lowest = new Float64Array(pools).fill(Infinity);
    this.last = new Int32Array(pools).fill(-1);
    this.bestRefused = new Float64Array(pools).fill(-Infinity);
    this.capAdmitted = new Int32Array(this.tree.outer.length);
    this.capLowest = new Float64Array(this.tree.outer.length).fill(Infinity);
    this.tiedAtLowest = new Uint8Array(pools);
    for (let a = 0; a < seating.choice.length; a++)
      if (seating.program[a] >= 0) this.countAdmitted(a);
    for (let k = 0; k < this.quotas.length; k++) this.countRefusals(k);
    // Seats that reject-all leaves empty were asked for, so they do not pass on.
    const asked = this.admitted.map((count, pool) =>
      this.ties === "reject-all" ? count + this.refused[pool] : count,
    );
    this.seats = poolSeats(market, asked);
    this.groups = new GroupRivals(market, seating, this.seats, this.numbers);
  }

  /** The pool that admitted a placed applicant. */
  poolOf(a: number): number {
    return this.seating.program[a] * this.quotas.length + (this.seating.quota?.[a] ?? 0);
  }

  /** The key with which a placed applicant was admitted; NaN if they have none there. */
  scoreOf(a: number): number {
    const c = this.seating.choice[a];
    return c < 0 ? NaN : this.quotas[this.seating.quota?.[a] ?? 0].score[c];
  }

  /** The end of the choices that an applicant prefers to what they got. */
  preferredEnd(a: number): number {
    const c = this.seating.choice[a];
    return c < 0 ? this.market.listStart[a + 1] : c;
  }

  /** Whether choice `c` with key `s` is known to come after `d` with key `t`. */
  private after(s: number, c: number, t: number, d: number): boolean {
    return s < t || (s === t && this.numbers !== undefined && this.numbers[c] > this.numbers[d]);
  }

  private countAdmitted(a: number): void {
    const { tree, lowest, last, capLowest, capLast, seating } = this;
    this.admittedAt[seating.program[a]]++;
    if (seating.withTwin?.[a]) return;
    const pool = this.poolOf(a);
    const score = this.scoreOf(a);
    const s = Number.isNaN(score) ? -Infinity : score;
    const c = seating.choice[a];
    this.admitted[pool]++;
    if (this.after(s, c, lowest[pool], last[pool])) {
      lowest[pool] = s;
      last[pool] = c;
    }
    for (let cap = tree.capOf[seating.program[a]]; cap >= 0; cap = tree.outer[cap]) {
      this.capAdmitted[cap]++;
      if (!this.after(s, c, capLowest[cap], capLast[cap]?.c ?? -1)) continue;
      capLowest[cap] = s;
      capLast[cap] = { c, k: pool % this.quotas.length };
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

  /** False if the pool is surely in no blocking pair: it refused nobody, or is full of better keys. */
  mayBlock(pool: number): boolean {
    if (this.refused[pool] === 0) return false;
    if (this.guaranteed ?? this.quotas[pool % this.quotas.length].limits) return true;
    const [best, lowest] = [this.bestRefused[pool], this.lowest[pool]];
    const tieCounts = this.ties !== "lottery" || this.numbers !== undefined;
    return (
      best > lowest || (best === lowest && tieCounts) || this.admitted[pool] < this.seats[pool]
    );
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

  /** Whether a program with seats and a minimum enrollment did not open. */
  isClosed(p: number): boolean {
    const { minimumEnrollment, seats } = this.market;
    return Boolean(minimumEnrollment?.[p]) && seats[p] > 0 && this.admittedAt[p] === 0;
  }

  /** Why a choice could admit the applicant in no quota, whoever else applied. */
  private barred(a: number, c: number): Reason | undefined {
    const { market, seating } = this;
    const guaranteed = this.guaranteed?.[a] ?? -1;
    if (c !== guaranteed && rankOf(market, a, c) > (market.listCap ?? Infinity)) return "list cap";
    if (guaranteed >= 0 && c > guaranteed) return "past guarantee";
    if (seating.withdrawn?.[c]) return seating.withTwin ? "twin" : "withdrawn";
    if (seating.choice[a] >= 0 && c > seating.choice[a]) return "joint application";
    return this.isClosed(market.program[c]) ? "closed" : undefined;
  }

  /** Why quota `k` of choice `c` did not admit applicant `a`. */
  refusal(a: number, c: number, k: number): Reason {
    const p = this.market.program[c];
    const pool = p * this.quotas.length + k;
    const s = this.quotas[k].score[c];
    const room = this.seats[pool] - this.admitted[pool];
    const barred = this.barred(a, c);
    if (barred) return barred;
    if (c === this.guaranteed?.[a] && !Number.isNaN(s))
      return room > 0 ? "empty seat" : "passed over";
    if (this.seats[pool] === 0 && this.admitted[pool] === 0) return "no seats";
    if (Number.isNaN(s)) return "ineligible";
    if (room > 0 && this.passedToHolders(pool)) return "guarantee";
    if (this.quotas[k].limits) return this.refusalWithinLimits(c, k, room);
    const ties = this.tiesAt(p);
    const cap = this.fullCap(a, p);
    const lowest = this.lowest[pool];
    const ahead = ties === "lottery" ? this.after(lowest, this.last[pool], s, c) : s >= lowest;
    if (ahead && room > 0 && cap < 0) return "empty seat";
    if (ahead) return this.drawnAlike(c, this.last[pool], k) ? "lottery" : "passed over";
    if (room <= 0) return this.lostTo(c, k, { c: this.last[pool], k });
    if (ties === "reject-all") {
      if (s < this.bestRefused[pool]) return "score";
      if (this.tiedForBest[pool] > room) return "tie";
    }
    if (cap < 0) return "empty seat";
    if (this.after(this.capLowest[cap], this.capLast[cap]?.c ?? -1, s, c)) return "passed over";
    return s === this.capLowest[cap] ? "lottery" : "shared cap";
  }

  /** Whether the seats that a reserve passes on all go to guaranteed places, so that it cannot take one back. */
  private passedToHolders(pool: number): boolean {
    const k = pool % this.quotas.length;
    const { passTo } = this.quotas[k];
    if (!this.guaranteed || passTo < 0) return false;
    const next = pool - k + passTo;
    if (this.admitted[next] < this.seats[next]) return this.passedToHolders(next);
    return this.lowest[next] >= ANY_SEAT;
  }

  private refusalWithinLimits(c: number, k: number, room: number): Reason {
    const { score } = this.quotas[k];
    const rival = this.groups.rival(c, k);
    if (rival === FREE) return room > 0 ? "empty seat" : "passed over";
    const key = Number.isNaN(score[rival]) ? -Infinity : score[rival];
    if (rival >= 0 && this.after(key, rival, score[c], c)) return "passed over";
    if (score[c] === key) return "lottery";
    const lowest = this.lowest[this.market.program[c] * this.quotas.length + k];
    if (room <= 0 && score[c] < lowest && rival >= 0) return this.lostTo(c, k, { c: rival, k });
    return this.groups.fullCeiling(c, k) >= 0 ? "ceiling" : "horizontal reserve";
  }

  /** Whether only our own lottery put one of two choices before the other in the order of calls. */
  private drawnAlike(c: number, d: number, k: number): boolean {
    const member = this.market.minimumShares?.member;
    const { score } = this.byMerit[k];
    return (
      member !== undefined && !this.numbers && member[c] === member[d] && score[c] === score[d]
    );
  }

  /** What put a rival before choice `c`. */
  private lostTo(c: number, k: number, rival: Entry): Reason {
    const member = this.market.minimumShares?.member;
    const { score } = this.byMerit[k];
    if (member && member[c] !== member[rival.c] && score[c] >= score[rival.c])
      return "minimum share";
    return decidingCriterion(this.market, this.byMerit[k], c, rival.c).reason;
  }

  /** The last admitted of a pool that has no room, or else of its full shared cap. */
  margin(pool: number, a = -1): Entry | undefined {
    const K = this.quotas.length;
    const p = Math.floor(pool / K);
    const limited =
      this.admitted[pool] >= this.seats[pool] ||
      (this.tiesAt(p) === "reject-all" && this.refused[pool] > 0);
    const entry = limited ? { c: this.last[pool], k: pool % K } : this.capLast[this.fullCap(a, p)];
    return entry && Number.isFinite(this.quotas[entry.k].score[entry.c]) ? entry : undefined;
  }

  /** The admitted applicant whom choice `c` of applicant `a` has to beat in quota `k`. */
  rival(a: number, c: number, k: number): Entry | undefined {
    if (!this.quotas[k].limits || c === this.seating.choice[a])
      return this.margin(this.market.program[c] * this.quotas.length + k, a);
    const rival = this.groups.rival(c, k);
    return rival < 0 ? undefined : { c: rival, k };
  }

  /** The key at the {@link margin}, or NaN. */
  cutoff(pool: number, a = -1): number {
    const entry = this.margin(pool, a);
    return entry ? this.quotas[entry.k].score[entry.c] : NaN;
  }
}

const standings = /* @__PURE__ */ new WeakMap<Matching, Standing>();

/** The standing of a matching in its own market. It is worked out once. */
export function standingOf(matching: Matching): Standing {
  const standing =
    standings.get(matching) ?? new Standing(matching.market, matching, matching.options);
  standings.set(matching, standing);
  return standing;
}
