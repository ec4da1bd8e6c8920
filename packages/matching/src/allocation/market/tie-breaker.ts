import { createRandom, type Market, type MechanismOptions } from "@adm/core";
import { hashText, scramble } from "@adm/core/authoring";
import { choiceNumbers } from "./column-values";
import { requireCommonRanking } from "./common-ranking";
import { outermostCaps } from "./pools";

const ID_KEY = 0x2545f491;

/** The hashes of ids that ties have needed so far. Markets under other rules share them. */
const idHashes = /* @__PURE__ */ new WeakMap<readonly string[], Int32Array>();

/**
 * The lottery, which orders applicants whose scores are equal. A draw is a hash of the seed and the
 * applicant's id, made when a tie first needs it. Programs under one shared cap share their draw.
 */
export class TieBreaker {
  private readonly ids: readonly string[];
  private readonly key: number;
  private readonly secondKey: number;
  private readonly hashes: Int32Array;
  /** For a lottery at each program, what it mixes into the draws. */
  private readonly programKeys: Int32Array | undefined;
  /** The user's numbers for each choice. Draws settle what ties in them. */
  private readonly supplied: Float64Array | undefined;

  constructor(market: Market, { lottery, seed }: Required<MechanismOptions>) {
    const random = createRandom(seed, "lottery");
    this.ids = market.applicantIds;
    this.key = random.bits();
    this.secondKey = random.bits();
    this.hashes = idHashes.get(this.ids) ?? new Int32Array(this.ids.length);
    idHashes.set(this.ids, this.hashes);
    if (lottery === "per-program") {
      const key = random.bits();
      this.programKeys = outermostCaps(market).map((cap, p) =>
        cap < 0
          ? hashText(market.programIds[p], key)
          : hashText(market.sharedCaps![cap].name, ~key),
      );
    } else if (lottery !== "single") {
      this.supplied = choiceNumbers(market, lottery.column, "lottery");
      requireCommonRanking(market, [this.supplied], "lottery number");
    }
  }

  /** Whether applicant `a` with choice `c` goes before `b` with choice `d`, at program `p`. */
  before(a: number, c: number, b: number, d: number, p: number): boolean {
    const { supplied, hashes, ids, programKeys } = this;
    if (supplied !== undefined && supplied[c] !== supplied[d]) return supplied[c] < supplied[d];
    hashes[a] ||= hashText(ids[a], ID_KEY);
    hashes[b] ||= hashText(ids[b], ID_KEY);
    const x = hashes[a];
    const y = hashes[b];
    const key = programKeys === undefined ? this.secondKey : programKeys[p];
    if (x !== y)
      return scramble(scramble(x ^ this.key) ^ key) < scramble(scramble(y ^ this.key) ^ key);
    // Two ids share 32 bits in most national cohorts, so draw again.
    const gap = hashText(ids[a], key) - hashText(ids[b], key);
    return gap === 0 ? ids[a] < ids[b] : gap < 0;
  }
}
