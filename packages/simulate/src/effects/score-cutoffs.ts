// A pool is the seats of one quota at one program: with K quotas, pool p × K + k is quota k at program p.
import type { Market, Matching } from "@adm/core";
import { gather, gatherInto, numbersOf } from "@adm/core/authoring";
import { quantiles } from "@adm/core/numeric";

/** A line on each side of a cutoff needs this many distinct scores. Fewer are priority classes. */
const FEWEST_SCORES = 3;

/** How one quota ranks the choices. */
export interface Ranking {
  /** Higher goes first; NaN cannot be admitted. Equal keys go to the lottery. */
  readonly key: Float64Array;
  /** The score in points, where higher goes first within a tier. */
  readonly points: Float64Array;
  readonly tier?: Uint8Array;
}

function rankingOf({ score: key, priority }: Pick<Market, "score" | "priority">): Ranking {
  if (!priority) return { key, points: key };
  const { score, tier, first, rows } = priority;
  const points = rows ? gather(score, rows) : score;
  return {
    key,
    points: first === "lowest" ? points.map((value) => -value) : points,
    tier: tier && rows ? gatherInto(tier, rows, new Uint8Array(rows.length), 0) : tier,
  };
}

/** The lowest choice that each pool admitted; −1 where there is none. */
function lowestAdmitted(
  { market, choice, quota }: Matching,
  rankings: readonly Ranking[],
): Int32Array {
  const K = rankings.length;
  const lowest = new Int32Array(market.programIds.length * K).fill(-1);
  for (let a = 0; a < choice.length; a++) {
    const c = choice[a];
    if (c < 0) continue;
    const k = quota ? quota[a] : 0;
    const pool = market.program[c] * K + k;
    if (lowest[pool] < 0 || rankings[k].key[c] < rankings[k].key[lowest[pool]]) lowest[pool] = c;
  }
  return lowest;
}

/** The last applicant whom a pool admits: their place in the ranking, their points and their tier. */
interface Last {
  readonly key: number;
  readonly points: number;
  readonly tier: number;
}

const ROOM_FOR_ALL: Last = { key: -Infinity, points: NaN, tier: -1 };
const NO_SEATS: Last = { key: Infinity, points: NaN, tier: -1 };

/** For each pool, whom an applicant must match to get in, under its own seats and any full shared cap. */
function lastAdmitted(matching: Matching, rankings: readonly Ranking[]): Last[] {
  const K = rankings.length;
  const table = matching.cutoffs();
  const [seats, admitted, refused] = ["seats", "admitted", "refused"].map((name) =>
    numbersOf(table, name),
  );
  const lowest = Array.from(lowestAdmitted(matching, rankings), (c, pool): Last => {
    const { key, points, tier } = rankings[pool % K];
    return c < 0 ? NO_SEATS : { key: key[c], points: points[c], tier: tier?.[c] ?? 0 };
  });
  const last = lowest.map((own, pool) => {
    const isFull = admitted[pool] >= seats[pool] || matching.options.ties === "reject-all";
    return seats[pool] === 0 || (isFull && refused[pool] > 0) ? own : ROOM_FOR_ALL;
  });
  for (const cap of matching.market.sharedCaps ?? []) {
    const pools = [...cap.programs].flatMap((p) => rankings.map((_, k) => p * K + k));
    if (pools.reduce((total, pool) => total + admitted[pool], 0) < cap.seats) continue;
    const shared = pools.reduce(
      (a, pool) => (lowest[pool].key < a.key ? lowest[pool] : a),
      NO_SEATS,
    );
    for (const pool of pools) if (shared.key > last[pool].key) last[pool] = shared;
  }
  return last;
}

/** The cutoffs of a matching, with the window around each in which a score counts as near. */
export class ScoreCutoffs {
  readonly rankings: readonly Ranking[];
  /** The half-width of each pool's window, in points. */
  readonly bandwidths: Float64Array;
  /** 1 for each pool whose scores are fine enough on both sides of its cutoff to draw a line through. */
  readonly screened: Uint8Array;
  private readonly keys: Float64Array;
  private readonly points: Float64Array;
  private readonly tiers: Int32Array;

  constructor(
    private readonly matching: Matching,
    treated: Uint8Array,
    bandwidth?: number,
  ) {
    const { market } = matching;
    this.rankings = (market.quotas ?? [market]).map(rankingOf);
    const last = lastAdmitted(matching, this.rankings);
    this.keys = Float64Array.from(last, ({ key }) => key);
    this.points = Float64Array.from(last, ({ points }) => points);
    this.tiers = Int32Array.from(last, ({ tier }) => tier);
    this.bandwidths = bandwidth
      ? new Float64Array(last.length).fill(bandwidth)
      : this.usualBandwidths(treated);
    this.screened = this.findScreened();
  }

  /**
   * How far choice `c` clears the cutoff of quota `k`, in bandwidths. It is infinite where no small
   * change of score would matter, and NaN where only the lottery does.
   */
  margin(c: number, k: number, pool: number): number {
    const gap = this.gap(c, k, pool);
    if (gap !== 0 && !Number.isNaN(gap)) return gap / this.bandwidths[pool];
    if (gap === 0 && this.screened[pool]) return 0;
    const key = this.rankings[k].key[c];
    if (key === this.keys[pool]) return NaN;
    return key > this.keys[pool] ? Infinity : -Infinity;
  }

  /** The points above the cutoff, for an eligible choice in the tier where the cutoff falls; else NaN. */
  private gap(c: number, k: number, pool: number): number {
    const { key, points, tier } = this.rankings[k];
    const competes = !Number.isNaN(key[c]) && (tier ? tier[c] : 0) === this.tiers[pool];
    return competes ? points[c] - this.points[pool] : NaN;
  }

  private eachGap(visit: (gap: number, pool: number) => void): void {
    const { program } = this.matching.market;
    const K = this.rankings.length;
    for (let k = 0; k < K; k++) {
      for (let c = 0; c < program.length; c++) {
        const gap = this.gap(c, k, program[c] * K + k);
        if (!Number.isNaN(gap)) visit(gap, program[c] * K + k);
      }
    }
  }

  /**
   * 2.5 n^(−1/4) standard deviations of the scores, for n applications to treated programs with a
   * cutoff. That narrows faster than the width of least squared error, so the bias vanishes against
   * the standard error. Pools whose spreads are within a factor of 2 of the median share its width.
   */
  private usualBandwidths(treated: Uint8Array): Float64Array {
    const [counts, sums, squares] = [0, 1, 2].map(() => new Float64Array(this.keys.length));
    this.eachGap((gap, pool) => {
      counts[pool]++;
      sums[pool] += gap;
      squares[pool] += gap * gap;
    });
    const spreads = counts.map((n, pool) => Math.sqrt(squares[pool] / n - (sums[pool] / n) ** 2));
    const [median] = quantiles(
      spreads.filter((spread) => spread > 0),
      [0.5],
    );
    const K = this.rankings.length;
    let n = 0;
    treated.forEach((isTreated, p) => {
      if (isTreated) n += Math.max(...counts.subarray(p * K, (p + 1) * K));
    });
    const share = Math.min(1, 2.5 * n ** -0.25);
    return spreads.map((spread) => {
      const steps = spread > 0 ? Math.round(Math.log(spread / median) / Math.log(4)) : 0;
      return share * median * 4 ** steps;
    });
  }

  private findScreened(): Uint8Array {
    const seen = Array.from({ length: 2 * this.keys.length }, (): number[] => []);
    this.eachGap((gap, pool) => {
      if (gap === 0 || !(Math.abs(gap) < this.bandwidths[pool])) return;
      const side = seen[2 * pool + Number(gap > 0)];
      if (side.length < FEWEST_SCORES && !side.includes(gap)) side.push(gap);
    });
    return Uint8Array.from(this.keys, (_, pool) =>
      Number(Math.min(seen[2 * pool].length, seen[2 * pool + 1].length) === FEWEST_SCORES),
    );
  }
}
