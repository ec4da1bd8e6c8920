import { derive, type Market, type Matching, type Seed } from "@adm/core";
import { numbersOf } from "@adm/core/authoring";
import { tablesOf } from "../inputs/cohort-tables";
import type { Policy } from "../policy/policy";
import { runPolicy } from "../policy/run-policy";
import { CALLER } from "./options";

/** A market and its rules, as plain data. */
export interface Seating {
  readonly market: Market;
  readonly policy: Policy;
  /** The applicants' column that is replaced. */
  readonly score: string;
}

/** The matching when the applicants in `rows` have these scores. The seed, and so the lottery, stays the same. */
export async function matchWith(
  { market, policy, score }: Seating,
  rows: Int32Array,
  scores: Float64Array,
  seed: Seed,
): Promise<Matching> {
  const { applicants } = tablesOf(market);
  const values = numbersOf(applicants, score).slice();
  for (let i = 0; i < rows.length; i++) values[rows[i]] = scores[i];
  const { columns, source } = derive(applicants, { [score]: values });
  const changed = { ...market, tables: { ...market.tables, applicants: { columns, source } } };
  return (await runPolicy(changed, policy, seed, `the policy of ${CALLER}`)).matching;
}
