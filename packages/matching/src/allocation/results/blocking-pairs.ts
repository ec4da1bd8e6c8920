import { AdmError, type Market, type Matching, type Table } from "@adm/core";
import { labelColumn, numberColumn, tableOf } from "@adm/core/authoring";
import { rankOf } from "../market/market-tables";
import { requireMarket } from "../market/options";
import { quotaColumn } from "./columns";
import { assignQuotas } from "./assign-quotas";
import { Standing } from "./standing";

/** The blocking pairs of any allocation. */
export function listBlockingPairs(standing: Standing): Table {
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
    quota: quotaColumn(market, quota),
    rank: numberColumn(choice.map((c, i) => rankOf(market, applicant[i], c))),
    score: numberColumn(choice.map((c, i) => quotas[quota[i]].score[c])),
    cutoff: numberColumn(
      program.map((p, i) => standing.cutoff(p * quotas.length + quota[i], applicant[i])),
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
 * a lower score. The table is empty when the matching is stable.
 *
 * Losing a lottery makes no blocking pair. Under `admit-all` and `reject-all` it tests score-limit
 * stability. The market may have other rules than the one that was matched, but not other lists.
 *
 * @example
 * blockingPairs(market, boston(market)).rowCount;
 */
export function blockingPairs(market: Market, matching: Matching): Table {
  requireMarket(market, "blockingPairs");
  const keys = ["applicantIds", "programIds", "listStart", "program"] as const;
  if (!keys.every((key) => sameEntries(market[key], matching?.market?.[key]))) {
    const message = `blockingPairs: expected a matching of this market's applicants and lists. To check a table of placements, use auditAllocation.`;
    throw new AdmError("invalid-option", message);
  }
  const { choice, program, withdrawn, options } = matching;
  const quota =
    matching.market.quotas === market.quotas
      ? matching.quota
      : assignQuotas(market, matching, options);
  return listBlockingPairs(
    new Standing(market, { choice, program, quota, withdrawn }, options.ties),
  );
}
