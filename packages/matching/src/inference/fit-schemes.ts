import type { LongCallOptions } from "@adm/core";
import { pacer } from "@adm/core/authoring";
import { type Contests, TIED } from "./contests";
import type { Offers } from "./offers";
import { separatingWeights } from "./separate";
import { weightBounds } from "./weight-bounds";

/** The first slopes of the loss. The common scheme starts from nothing, and the others from it. */
const COMMON_SLOPE = 2;
const OWN_SLOPE = 32;

/** One quota's point scheme in one group of programs, on the scaled terms after the first. */
export interface Scheme {
  readonly weights: Float64Array;
  readonly lower: Float64Array;
  readonly upper: Float64Array;
}

/** The schemes of all groups and quotas, where scheme `g × K + k` is that of group `g` in quota `k`. */
export interface Schemes {
  /** For each quota, the one scheme that best explains all programs. */
  readonly common: readonly Float64Array[];
  readonly own: readonly Scheme[];
  /** For each pool, the fewest records without which its scheme would explain it. */
  readonly contradictions: Int32Array;
}

/**
 * Fits a common scheme for each quota, and then for each group of programs the nearest scheme that
 * explains its own offers. A group thus departs from the rest only as far as its records demand.
 */
export async function fitSchemes(
  all: Contests,
  { contests }: Offers,
  groups: readonly Int32Array[],
  K: number,
  options: LongCallOptions,
): Promise<Schemes> {
  const step = pacer(options, "point schemes", groups.length * K);
  const own: Scheme[] = [];
  const fit = async (some: Contests, prior: Float64Array, slope: number): Promise<Float64Array> => {
    let weights = prior;
    for (weights of separatingWeights(some, prior, slope)) await step(own.length);
    return weights;
  };
  const common: Float64Array[] = [];
  for (let k = 0; k < K; k++) {
    const inQuota = contests.flatMap((contest, pool) =>
      contest && pool % K === k ? [contest] : [],
    );
    common.push(await fit(all.only(inQuota), new Float64Array(all.size), COMMON_SLOPE));
  }
  const contradictions = new Int32Array(contests.length);
  const unknown = new Float64Array(all.size).fill(NaN);
  for (const programs of groups) {
    for (let k = 0; k < K; k++) {
      const pools = Array.from(programs, (p) => p * K + k).filter((pool) => contests[pool]);
      const some = all.only(pools.map((pool) => contests[pool]!));
      const weights = groups.length === 1 ? common[k] : await fit(some, common[k], OWN_SLOPE);
      for (const [i, pool] of pools.entries())
        contradictions[pool] = all.contradictions(some.list[i], weights);
      const explained = some.leastLead(weights) >= -TIED;
      own.push({
        weights,
        ...(explained ? weightBounds(some) : { lower: unknown, upper: unknown }),
      });
    }
  }
  await step(own.length);
  return { common, own, contradictions };
}
