import { createRandom, type Market } from "@adm/core";
import { hashText, scramble } from "@adm/core/authoring";
import { choiceNumbers } from "./column-values";
import { requireCommonRanking } from "./common-ranking";
import { outermostCaps } from "./pools";
import type { TieOptions } from "./options";

const ID_KEY = 0x2545f491;
const MANY_TIED = 0.04;

/** The hashes of ids that ties have needed so far. Markets under other rules share them. */
const idHashes = /* @__PURE__ */ new WeakMap<readonly string[], Int32Array>();

/** The hash from which an id's draws are made. */
export function idHash(id: string): number {
  return hashText(id, ID_KEY);
}

/** Applicants who draw in place of a market's own: each one's {@link idHash}, and a way to their id. */
export interface Drawers {
  readonly hashes: Int32Array;
  readonly idOf: (a: number) => string;
}

/**
 * The lottery, which orders applicants whose scores are equal. A draw is a hash of the seed and the
 * applicant's id, made when a tie first needs it. Programs under one shared cap share their draw.
 */
export class TieBreaker {
  private readonly ownId: (a: number) => string;
  /** Twins have the same one. */
  private readonly drawId: (a: number) => string;
  private readonly key: number;
  private readonly secondKey: number;
  private readonly hashes: Int32Array;
  private hashed = 0;
  /** For a lottery at each program, what it mixes into the draws. */
  private readonly programKeys: Int32Array | undefined;
  /** The user's numbers for each choice. Draws settle what ties in them. */
  readonly supplied: Float64Array | undefined;

  constructor(market: Market, options: TieOptions, drawers?: Drawers) {
    const random = createRandom(options.seed, "lottery");
    const { applicantIds, drawIds: ids = applicantIds } = market;
    this.ownId = drawers?.idOf ?? ((a): string => applicantIds[a]);
    this.drawId = drawers?.idOf ?? ((a): string => ids[a]);
    this.key = random.bits();
    this.secondKey = random.bits();
    this.hashes = drawers?.hashes ?? idHashes.get(ids) ?? new Int32Array(ids.length);
    if (!drawers) idHashes.set(ids, this.hashes);
    this.supplied = suppliedNumbers(market, options);
    if (this.supplied) requireCommonRanking(market, [this.supplied], "lottery number");
    if (options.lottery === "per-program") {
      const key = random.bits();
      this.programKeys = outermostCaps(market).map((cap, p) =>
        cap < 0
          ? hashText(market.programIds[p], key)
          : hashText(market.sharedCaps![cap].name, ~key),
      );
    }
  }

  /** Whether an applicant has the same draw at every program. */
  get isSingle(): boolean {
    return this.programKeys === undefined;
  }

  private keyAt(p: number): number {
    return this.programKeys === undefined ? this.secondKey : this.programKeys[p];
  }

  /** Applicant `a`'s draw at program `p`, of 32 bits. The lowest goes first. */
  draw(a: number, p: number): number {
    if (this.hashes[a] === 0) this.hash(a);
    return scramble(scramble(this.hashes[a] ^ this.key) ^ this.keyAt(p));
  }

  /** Ties read ids all over memory. Once they have needed many, it is quicker to read them all in order. */
  private hash(a: number): void {
    const { hashes } = this;
    hashes[a] = idHash(this.drawId(a));
    if (++this.hashed !== Math.ceil(MANY_TIED * hashes.length)) return;
    for (let b = 0; b < hashes.length; b++) hashes[b] ||= idHash(this.drawId(b));
  }

  /** A further draw, for two ids that share 32 bits as some do in most national cohorts, or for twins. */
  redraw(a: number, p: number): number {
    return hashText(this.ownId(a), this.keyAt(p));
  }

  /** Whether applicant `a` with choice `c` goes before `b` with choice `d`, at program `p`. */
  before(a: number, c: number, b: number, d: number, p: number): boolean {
    const { supplied } = this;
    if (supplied !== undefined && supplied[c] !== supplied[d]) return supplied[c] < supplied[d];
    const gap = this.draw(a, p) - this.draw(b, p) || this.redraw(a, p) - this.redraw(b, p);
    return gap === 0 ? this.ownId(a) < this.ownId(b) : gap < 0;
  }
}

/** The user's lottery number for each choice, if the lottery is a column. A choice that needs none comes last. */
export function suppliedNumbers(market: Market, { lottery }: TieOptions): Float64Array | undefined {
  if (typeof lottery === "string") return undefined;
  const numbers = choiceNumbers(market, lottery.column, "lottery");
  if (market.sharedCaps || !numbers.includes(NaN)) return numbers;
  return numbers.map((number) => (Number.isNaN(number) ? Number.MAX_VALUE : number));
}
