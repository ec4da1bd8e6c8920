import type { Market } from "@adm/core";
import { Faults } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import { choiceOf, rankOf, valuesAt } from "../market/market-tables";
import { lookUpIds } from "../market/read-ids";
import { extendedLists, subMarket } from "../market/sub-market";
import type { RuleContext } from "./rule-context";

/** The market with its guarantees. A guaranteed program that is not on a list joins it at the end. */
export function withGuarantee(context: RuleContext, name: string): Market {
  const { market } = context;
  const { table, column, rows } = context.column("applicants", name, "the guarantee");
  const faults = new Faults();
  const where = market.tables?.programs?.source.name ?? "the programs";
  const found = lookUpIds(table, column, { ids: market.programIds, where, blanks: true }, faults);
  faults.throwIfAny();
  const guarantee = rows ? valuesAt(found, rows) : found;
  const isMissing = (a: number): boolean =>
    guarantee[a] >= 0 && choiceOf(market, a, guarantee[a]) < 0;
  const missing = sequence(guarantee.length).filter(isMissing);
  if (missing.length === 0) return { ...market, guarantee };
  const extended = subMarket(
    market,
    extendedLists(market, (a) => (isMissing(a) ? -1 : undefined)),
  );
  const { listStart, program, rank } = extended;
  for (const a of missing) {
    const c = listStart[a + 1] - 1;
    program[c] = guarantee[a];
    if (rank) rank[c] = c > listStart[a] ? rankOf(extended, a, c - 1) + 1 : 1;
  }
  return { ...extended, guarantee };
}
