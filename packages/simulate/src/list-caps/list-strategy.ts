import { AdmError } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import { type StrategicLists, strategicLists, type StrategyOptions } from "@adm/matching";
import { strategyEntries } from "@adm/matching/schemas";
import type { ListStrategy } from "../policy/policy";
import { describeStrategy } from "./assumptions";

/**
 * Lets a policy's applicants choose their best lists under its `listCap`, where they would otherwise
 * have their lists cut short. Winners and losers then go by utility.
 *
 * Give the baseline the same strategy. Otherwise the comparison also holds the gap between real lists
 * and modeled ones. Beliefs go by national rank, and do not respond to a policy's other rules.
 *
 * @example
 * const lists = listStrategy({ utilities: fit });
 * await comparePolicies(cohort, { policies: { now: { listCap: 100, lists }, ten: { listCap: 10, lists } } });
 */
export function listStrategy(options: StrategyOptions): ListStrategy {
  const given = checked(optionsSchema(strategyEntries()), options, "listStrategy");
  let latest: StrategicLists | undefined;
  return {
    description: describeStrategy(given).join(" "),
    async applications(cohort, { listCap = Infinity, seed }) {
      const lists = await strategicLists(cohort, {
        ...given,
        seed: options.seed ?? seed,
        caps: listCap,
      });
      latest = lists;
      return lists.at(listCap).applications;
    },
    utility(applicant, program) {
      if (latest) return latest.utility(applicant, program);
      throw new AdmError(
        "invalid-option",
        "listStrategy: utilities are known only once it has made lists.",
      );
    },
  };
}
