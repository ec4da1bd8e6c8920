import { AdmError } from "@adm/core";
import { groupRows } from "@adm/core/authoring";
import { mean, standardDeviation } from "@adm/core/numeric";
import { describeChoice, valuesAt } from "../allocation/market/market-tables";
import { type Contest, Contests } from "./contests";
import type { Records } from "./records";

/** What the offers say about each pool, which is one quota at one program. */
export interface Offers {
  /** Each applicant's best offer, or −1. */
  readonly best: Int32Array;
  /** By pool: the applicants whose best offer it made, those who accepted it, and those it refused. */
  readonly made: Int32Array;
  readonly accepted: Int32Array;
  readonly refused: Int32Array;
  /** The choices that take part in a comparison, pool by pool. */
  readonly compared: Int32Array;
  /** Each pool's rows in `compared`, if it both admitted and refused. */
  readonly contests: readonly (Contest | undefined)[];
}

/** Sorts the choices into offers and refusals: the qualified choices above an applicant's best offer. */
export function readOffers(
  records: Records,
  offered: Uint8Array,
  taken: Uint8Array | undefined,
): Offers {
  const { market, quota } = records;
  const K = records.quotas.length;
  const pools = market.programIds.length * K;
  const best = new Int32Array(market.applicantIds.length).fill(-1);
  const [made, accepted, refused] = [0, 0, 0].map(() => new Int32Array(pools));
  const side = new Int32Array(quota.length).fill(-1);
  const refuse = (c: number, cause: string): AdmError =>
    new AdmError("invalid-data", `inferRules: ${describeChoice(market, c)} ${cause}.`);
  for (let a = 0; a < best.length; a++) {
    for (let c = market.listStart[a]; c < market.listStart[a + 1]; c++) {
      if (taken?.[c] && !offered[c]) throw refuse(c, "accepted, but has no offer");
      if (quota[c] < 0 && offered[c]) throw refuse(c, "has an offer, but is not qualified");
      if (quota[c] < 0 || (best[a] >= 0 && !offered[c])) continue;
      const pool = market.program[c] * K + quota[c];
      side[c] = 2 * pool + 1 - offered[c];
      refused[pool] += 1 - offered[c];
      accepted[pool] += taken ? taken[c] : Number(offered[c] && best[a] < 0);
      if (!offered[c] || best[a] >= 0) continue;
      best[a] = c;
      made[pool]++;
    }
  }
  const { start, rows } = groupRows(side, 2 * pools);
  const contests = Array.from(made, (_, pool) => {
    const [from, split, to] = start.subarray(2 * pool, 2 * pool + 3);
    return from < split && split < to ? { from, split, to } : undefined;
  });
  return { best, made, accepted, refused, compared: rows, contests };
}

/**
 * All contests, on terms that are scaled to a standard deviation of 1. The first term is turned so
 * that more of it is better; `units` are the factors, sign included, by which the terms were divided.
 */
export function scaledContests(
  { compared, contests }: Offers,
  terms: readonly Float64Array[],
): { all: Contests; units: number[] } {
  const list = contests.filter((contest) => contest !== undefined);
  const columns = terms.map((term) => valuesAt(term, compared));
  const [first] = columns;
  const lead = list.reduce(
    (sum, { from, split, to }) =>
      sum + Math.sign(mean(first.subarray(from, split)) - mean(first.subarray(split, to))),
    0,
  );
  const units = columns.map(
    (column, j) => (standardDeviation(column) || 1) * (j === 0 && lead < 0 ? -1 : 1),
  );
  const size = terms.length - 1;
  const others = new Float64Array(compared.length * size);
  for (let j = 0; j < size; j++)
    for (let row = 0; row < compared.length; row++)
      others[row * size + j] = columns[j + 1][row] / units[j + 1];
  const base = first.map((value) => value / units[0]);
  return { all: new Contests(list, base, others, size, new Float64Array(base.length)), units };
}
