import { AdmError, type Families, type Market } from "@adm/core";
import { printable } from "./describe-market";
import { listsOf, subMarket } from "./sub-market";

/** The id of an applicant's copy, counting from 0. The unit separator keeps it apart from any real one. */
export function copyId(id: string, copy: number): string {
  return copy === 0 ? id : `${id}\u001f${copy + 1}`;
}

/** The same families, where the second copies of a family's members form a family of their own, and so on. */
function withCopiesApart(families: Families, copy: Int32Array): Families {
  const numbers = new Map<number, number>();
  const family = families.family.map((original, i) => {
    if (original < 0) return -1;
    const key = original * copy.length + copy[i];
    if (!numbers.has(key)) numbers.set(key, numbers.size);
    return numbers.get(key) as number;
  });
  return { ...families, family };
}

/**
 * The market of a resampled cohort, with the same programs and rules. Applicant `i` of the result
 * is a copy of `applicants[i]`. A repeat gets a new id, and with it a lottery draw of its own. It is
 * no sibling of its original, so in a market with families, draw whole families.
 *
 * @example
 * const count = market.applicantIds.length;
 * resampleMarket(market, Int32Array.from({ length: count }, () => random.integer(count)));
 */
export function resampleMarket(market: Market, applicants: Int32Array): Market {
  const count = market.applicantIds.length;
  const copies = new Int32Array(count);
  const copy = new Int32Array(applicants.length);
  for (let i = 0; i < applicants.length; i++) {
    const a = applicants[i];
    if (copies[a] === undefined)
      throw new AdmError(
        "invalid-option",
        `resampleMarket: ${a} is outside the ${count} applicants.`,
      );
    copy[i] = copies[a]++;
  }
  const resampled = subMarket(market, listsOf(market, applicants));
  for (const ids of [resampled.applicantIds, resampled.drawIds ?? []] as string[][]) {
    for (let i = 0; i < ids.length; i++) ids[i] = copyId(ids[i], copy[i]);
  }
  const { families } = resampled;
  return printable({ ...resampled, families: families && withCopiesApart(families, copy) });
}
