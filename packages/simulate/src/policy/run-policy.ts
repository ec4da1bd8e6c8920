import { AdmError, derive, type Market, type Matching, type Seed } from "@adm/core";
import { codesIn, faultError, labelsOf, matchColumn, quote } from "@adm/core/authoring";
import { allocate, applyRules, blockingPairs, lotteryWinners } from "@adm/matching";
import { admittedBy } from "../figures/movement";
import { type PredictedColumn, predictColumn } from "../predictions/predicted-scores";
import { cohortTable, marketOf, tablesOf } from "../inputs/cohort-tables";
import { naming } from "../inputs/naming";
import { allocationOf, openAllocation, type Policy, rulesOf } from "./policy";

/** A program's cutoff in points, or NaN for none. */
export interface Cutoff {
  readonly cutoff: number;
  /** The tier of the last admitted, where there are tiers, siblings or guarantees. */
  readonly tier?: string;
  readonly closed: boolean;
}

/** What one policy does to a cohort. What follows from the matching is worked out on first use. */
export class PolicyRun {
  readonly admitted: Int32Array;
  /** 1 for each applicant in a blocking pair; absent where there is none. */
  readonly envious: Uint8Array | undefined;
  #cutoffs?: Cutoff[];
  #byLottery?: Uint8Array;

  constructor(
    readonly policy: Policy,
    /** The market before any rule or prediction, from which outcomes are predicted. */
    readonly source: Market,
    readonly matching: Matching,
    readonly predicted: readonly PredictedColumn[],
  ) {
    this.admitted = admittedBy(matching.program, source.programIds.length);
    this.envious = enviousIn(matching, policy);
  }

  /** Each program's cutoff; with quotas, that of its open seats. */
  get cutoffs(): readonly Cutoff[] {
    this.#cutoffs ??= cutoffsOf(this.matching);
    return this.#cutoffs;
  }

  /** The position of the quota that those cutoffs belong to. */
  get cutoffQuota(): number {
    return openQuotaOf(this.matching.market.quotas ?? []);
  }

  /** 1 for each applicant who won a seat in a lottery among equal scores. */
  get byLottery(): Uint8Array {
    this.#byLottery ??= lotteryWinners(this.matching);
    return this.#byLottery;
  }
}

/** The open quota, or else the last. */
function openQuotaOf(quotas: readonly { readonly name: string }[]): number {
  const open = quotas.findIndex(({ name }) => name === "open");
  return open < 0 ? quotas.length - 1 : open;
}

function cutoffsOf(matching: Matching): Cutoff[] {
  const { quotas, lotteryOnly, programIds } = matching.market;
  const table = matching.cutoffs();
  const [cutoff, status] = [table.column("cutoff"), table.column("status")];
  const tier = table.columns.has("tier") ? table.column("tier") : [];
  const [pools, open] = quotas ? [quotas.length, openQuotaOf(quotas)] : [1, 0];
  return programIds.map((_, p) => ({
    cutoff: lotteryOnly?.[p] ? NaN : cutoff[p * pools + open],
    tier: tier[p * pools + open] ?? undefined,
    closed: status[p * pools] === "closed",
  }));
}

/** 1 for each applicant with justified envy. Deferred acceptance leaves none, so it is spared the search. */
function enviousIn(matching: Matching, { mechanism, rounds }: Policy): Uint8Array | undefined {
  if (!rounds && (mechanism ?? "deferred-acceptance") === "deferred-acceptance") return undefined;
  const pairs = blockingPairs(matching.market, matching);
  if (pairs.rowCount === 0) return undefined;
  const envious = new Uint8Array(matching.choice.length);
  for (const a of codesIn(labelsOf(pairs, "applicant"), matching.market.applicantIds))
    envious[a] = 1;
  return envious;
}

async function withLists(market: Market, { lists, listCap }: Policy, seed: Seed): Promise<Market> {
  if (!lists) return market;
  const tables = tablesOf(market);
  return marketOf({ ...tables, applications: await lists.applications(tables, { listCap, seed }) });
}

async function predictAll(market: Market, policy: Policy): Promise<PredictedColumn[]> {
  const rules = JSON.stringify(rulesOf(policy)).toLowerCase();
  const columns = Object.entries(policy.predicted ?? {}).map(async ([column, predicted]) => {
    if (rules.includes(JSON.stringify(column).slice(1, -1).toLowerCase()))
      return predictColumn(cohortTable(market, "applicants"), column, predicted);
    const message = `no rule reads the predicted ${quote(column)}, so it would change nothing. Give the policy a \`score\` that uses it.`;
    throw new AdmError("invalid-rule", message);
  });
  return Promise.all(columns);
}

function withColumns(market: Market, predicted: readonly PredictedColumn[]): Market {
  if (predicted.length === 0) return market;
  const applicants = cohortTable(market, "applicants");
  const added = predicted.map(({ column, values }) => [
    matchColumn(applicants, column) ?? column,
    values,
  ]);
  const { columns, source } = derive(
    applicants,
    Object.fromEntries(added) as Record<string, Float64Array>,
  );
  return { ...market, tables: { ...market.tables, applicants: { columns, source } } };
}

/** A missing column of scores must not turn into a lottery unnoticed. */
function requireScores(market: Market, policy: Policy, owner: string): void {
  const ranked = policy.score ?? policy.tiers?.[0] ?? policy.tieBreaks?.[0];
  if (ranked !== undefined || market.program.length === 0) return;
  const applications = cohortTable(market, "applications");
  if (matchColumn(applications, "score") !== undefined) return;
  const message = `there is no such column, and ${owner} has no \`score\` rule. For a pure lottery, use the rule "0".`;
  throw faultError("unknown-column", [
    { file: applications.source.name, column: "score", message },
  ]);
}

/** Runs a checked policy on a cohort's market. `owner` is what errors call the policy. */
export function runPolicy(
  market: Market,
  policy: Policy,
  seed: Seed,
  owner: string,
): Promise<PolicyRun> {
  return naming(owner, async () => {
    const source = await withLists(market, policy, seed);
    requireScores(source, policy, owner);
    const predicted = await predictAll(source, policy);
    const ruled = applyRules(withColumns(source, predicted), rulesOf(policy), { name: owner });
    const matching = allocate(ruled, { ...(await openAllocation(allocationOf(policy))), seed });
    // A guaranteed place that was not listed is a further choice, whose outcome must be predicted too.
    const grown = ruled.program.length > source.program.length;
    const choices = grown ? applyRules(source, { guarantee: policy.guarantee }) : source;
    return new PolicyRun(policy, choices, matching, predicted);
  });
}
