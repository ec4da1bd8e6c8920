import type { Market, Random } from "@adm/core";
import { drawCounts, rowCounts } from "@adm/core/authoring";

/** How often each applicant is in a cohort that is drawn with replacement. A family is drawn whole. */
export function drawCopies({ applicantIds, families }: Market, random: Random): Float64Array {
  if (!families) return drawCounts(random, applicantIds.length);
  const units = new Map<number, number>();
  const unit = families.family.map((family, a) => {
    const key = family < 0 ? -1 - a : family;
    if (!units.has(key)) units.set(key, units.size);
    return units.get(key) as number;
  });
  return rowCounts(unit, drawCounts(random, units.size));
}
