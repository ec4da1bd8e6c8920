import type { Market } from "@adm/core";
import { RuleContext } from "./rule-context";
import type { Programs } from "./rule-set";

/**
 * 1 for each of a market's programs that a rule, or a list of ids, picks. `name` is what errors call it.
 *
 * @example
 * programsIn(market, 'field == "nursing"');
 */
export function programsIn(market: Market, programs: Programs, name = "the programs"): Uint8Array {
  return new RuleContext(market, undefined).programsIn(programs, name);
}
