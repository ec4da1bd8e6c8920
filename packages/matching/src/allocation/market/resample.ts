import { AdmError, type Market, type MarketTable } from "@adm/core";
import { gather, rowsAt } from "./market-tables";

/** The market of some applicants and some of their choices, which `listStart` divides into lists. */
function subMarket(
  market: Market,
  applicants: Int32Array,
  listStart: Int32Array,
  choices: Int32Array,
): Market {
  const score = gather(market.score, choices);
  const narrowed = (table: MarketTable | undefined, at: Int32Array): MarketTable | undefined =>
    table && { ...table, rows: rowsAt(table, at) };
  const applicantIds = new Array<string>(applicants.length);
  for (let i = 0; i < applicants.length; i++) applicantIds[i] = market.applicantIds[applicants[i]];
  return {
    ...market,
    applicantIds,
    listStart,
    program: gather(market.program, choices),
    score,
    rank: market.rank && gather(market.rank, choices),
    quotas: market.quotas?.map((quota) => ({
      ...quota,
      score: quota.score === market.score ? score : gather(quota.score, choices),
    })),
    tables: {
      programs: market.tables?.programs,
      applicants: narrowed(market.tables?.applicants, applicants),
      applications: narrowed(market.tables?.applications, choices),
    },
  };
}

/** The market in which each of the given applicants has one choice. */
export function oneChoiceEach(market: Market, applicants: Int32Array, choices: Int32Array): Market {
  const listStart = new Int32Array(applicants.length + 1).map((_, i) => i);
  return subMarket(market, applicants, listStart, choices);
}

/**
 * The market of a resampled cohort, with the same programs and rules. Applicant `i` of the result
 * is a copy of `applicants[i]`. A repeat gets a new id, and with it a lottery draw of its own.
 *
 * @example
 * const count = market.applicantIds.length;
 * resampleMarket(market, Int32Array.from({ length: count }, () => random.integer(count)));
 */
export function resampleMarket(market: Market, applicants: Int32Array): Market {
  const from = market.listStart;
  const listStart = new Int32Array(applicants.length + 1);
  for (let i = 0; i < applicants.length; i++) {
    const a = applicants[i];
    if (market.applicantIds[a] === undefined) {
      const message = `resampleMarket: ${a} is outside the ${from.length - 1} applicants.`;
      throw new AdmError("invalid-option", message);
    }
    listStart[i + 1] = listStart[i] + from[a + 1] - from[a];
  }
  const choices = new Int32Array(listStart[applicants.length]);
  for (let i = 0, next = 0; i < applicants.length; i++)
    for (let c = from[applicants[i]]; next < listStart[i + 1]; c++) choices[next++] = c;
  const resampled = subMarket(market, applicants, listStart, choices);
  const ids = resampled.applicantIds as string[];
  const copies = new Int32Array(from.length - 1);
  // The unit separator keeps a copy's id apart from any real one.
  for (let i = 0; i < ids.length; i++)
    if (copies[applicants[i]]++ > 0) ids[i] += `\u001f${copies[applicants[i]]}`;
  return resampled;
}
