import { AdmError, type Market } from "@adm/core";
import { quote } from "@adm/core/authoring";
import { outermostCaps } from "./pools";

/** The error of a shared cap whose programs do not rank applicants alike. */
export function noCommonRanking(cap: string, cause: string): AdmError {
  return new AdmError("invalid-rule", `Shared cap ${cap} has no common ranking: ${cause}`);
}

/**
 * Throws unless each applicant has one value under each shared cap. Otherwise a stable matching
 * need not exist (Biró, Fleiner, Irving and Manlove, "The College Admissions Problem with Lower and
 * Common Quotas"). Each of `rankings` has a value for each choice, and NaN is no value.
 */
export function requireCommonRanking(
  market: Market,
  rankings: readonly Float64Array[],
  noun: string,
  nameOf: (cap: string) => string = quote,
): void {
  const { listStart, program, programIds, sharedCaps = [] } = market;
  if (sharedCaps.length === 0) return;
  const outermost = outermostCaps(market);
  const seenAt = new Int32Array(sharedCaps.length).fill(-1);
  const seen = new Float64Array(sharedCaps.length);
  for (let a = 0; a + 1 < listStart.length; a++) {
    for (let c = listStart[a]; c < listStart[a + 1]; c++) {
      const cap = outermost[program[c]];
      for (let k = 0; cap >= 0 && k < rankings.length; k++) {
        const value = rankings[k][c];
        if (Number.isNaN(value)) continue;
        if (seenAt[cap] >= listStart[a] && seen[cap] !== value) {
          const [here, there] = [seenAt[cap], c].map((d) => quote(programIds[program[d]]));
          const differs =
            noun === "priority"
              ? `one priority at ${here} but another at ${there}`
              : `the ${noun} ${seen[cap]} at ${here} but ${value} at ${there}`;
          const cause = `applicant ${quote(market.applicantIds[a])} has ${differs}.`;
          throw noCommonRanking(nameOf(sharedCaps[cap].name), cause);
        }
        seenAt[cap] = c;
        seen[cap] = value;
      }
    }
  }
}
