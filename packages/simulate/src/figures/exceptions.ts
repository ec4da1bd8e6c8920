// What a round's special rules do: places above the seats, split families, and closed programs.
import type { Families, Matching } from "@adm/core";
import { inSplitFamily } from "@adm/matching";

/** The people beyond each program's seats, or undefined where no rule can put any there. */
export function aboveSeatsIn(
  { market, options }: Matching,
  admitted: Int32Array,
): Int32Array | undefined {
  if (!market.guarantee && !market.families?.sharePlace && options.ties !== "admit-all")
    return undefined;
  return admitted.map((count, p) => Math.max(0, count - market.seats[p]));
}

/** Who is whose sibling, from the first policy that says. All policies are judged by it. */
export function familiesIn(runs: readonly { readonly matching: Matching }[]): Families | undefined {
  return runs.find(({ matching }) => matching.market.families)?.matching.market.families;
}

/** How many families are split between schools, with 1 for each of their members. */
export function splitFamiliesIn(
  families: Families,
  { program }: Matching,
): { count: number; members: Uint8Array } {
  const members = inSplitFamily(families, program);
  return { count: new Set(families.family.filter((_, a) => members[a])).size, members };
}
