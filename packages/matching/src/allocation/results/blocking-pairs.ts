import { AdmError, type Market, type Matching, type Table } from "@adm/core";
import { labelColumn, numberColumn, tableOf } from "@adm/core/authoring";
import { rankOf } from "../market/market-tables";
import { requireMarket } from "../market/options";
import { quotaColumn, trackColumn } from "./columns";
import { assignQuotas } from "./assign-quotas";
import { shownPoints } from "./criteria";
import { cutoffPoints } from "./cutoffs";
import { Standing, standingOf } from "./standing";

/** An applicant and a program that would both rather be together. */
export type BlockingPairRow = {
  applicant: string;
  program: string;
  track?: string | null;
  quota?: string;
  rank: number;
  score: number | null;
  cutoff: number | null;
  reason: "empty seat" | "passed over";
};

/** The blocking pairs of any allocation. */
export function listBlockingPairs(standing: Standing): Table<BlockingPairRow> {
  const { market, quotas } = standing;
  const applicant: number[] = [];
  const choice: number[] = [];
  const quota: number[] = [];
  const reason: number[] = [];
  const suspect = standing.seats.map((_, pool) => Number(standing.mayBlock(pool)));
  const examined = suspect.includes(1) ? market.applicantIds.length : 0;
  for (let a = 0; a < examined; a++) {
    for (let c = market.listStart[a], end = standing.preferredEnd(a); c < end; c++) {
      for (let k = 0; k < quotas.length; k++) {
        if (!suspect[market.program[c] * quotas.length + k]) continue;
        const refusal = standing.refusal(a, c, k);
        if (refusal !== "empty seat" && refusal !== "passed over") continue;
        applicant.push(a);
        choice.push(c);
        quota.push(k);
        reason.push(Number(refusal === "passed over"));
        break;
      }
    }
  }
  const program = choice.map((c) => market.program[c]);
  return tableOf({
    applicant: labelColumn(applicant, market.applicantIds),
    program: labelColumn(program, market.programIds),
    track: trackColumn(market, choice),
    quota: quotaColumn(market, quota),
    rank: numberColumn(choice.map((c, i) => rankOf(market, applicant[i], c))),
    score: numberColumn(choice.map((c, i) => shownPoints(market, standing.byMerit[quota[i]], c))),
    cutoff: numberColumn(
      choice.map((c, i) => cutoffPoints(standing, standing.rival(applicant[i], c, quota[i]))),
    ),
    reason: labelColumn(reason, ["empty seat", "passed over"]),
  });
}

function sameEntries(x: ArrayLike<unknown>, y: ArrayLike<unknown> | undefined): boolean {
  if (x === y) return true;
  if (x.length !== y?.length) return false;
  for (let i = 0; i < x.length; i++) if (x[i] !== y[i]) return false;
  return true;
}

/**
 * The applicants and programs that would both rather be together: `applicant`, `program`, any
 * `quota`, `rank`, `score`, `cutoff`, and as `reason` either `"empty seat"` or `"passed over"` for
 * a lower priority. The table is empty when the matching is stable.
 *
 * Losing a lottery makes no blocking pair, but under `lottery: { column }` the numbers are part of the priority. Under `admit-all` and `reject-all` it tests score-limit
 * stability. The market may have other rules than the one that was matched, but not other lists.
 *
 * @example
 * blockingPairs(market, boston(market)).rowCount;
 */
export function blockingPairs(market: Market, matching: Matching): Table<BlockingPairRow> {
  requireMarket(market, "blockingPairs");
  const keys = ["applicantIds", "programIds", "listStart", "program"] as const;
  if (!keys.every((key) => sameEntries(market[key], matching?.market?.[key]))) {
    const message = `blockingPairs: expected a matching of this market's applicants and lists. To check a table of placements, use auditAllocation.`;
    throw new AdmError("invalid-option", message);
  }
  if (market === matching.market) return listBlockingPairs(standingOf(matching));
  const { choice, program, withdrawn, withTwin, options } = matching;
  const quota =
    matching.market.quotas === market.quotas
      ? matching.quota
      : assignQuotas(market, matching, options);
  return listBlockingPairs(
    new Standing(market, { choice, program, quota, withdrawn, withTwin }, options),
  );
}
