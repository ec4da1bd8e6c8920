/**
 * The option schemas that other packages reuse, where they pass options on to this one.
 *
 * @module
 */
export {
  capsOption,
  type StrategyEntries,
  strategyEntries,
} from "../preferences/strategy/strategic-lists";
export { allocationEntries, ownOptionEntries } from "../allocation/rounds/allocate";
export { ruleEntries } from "../allocation/rules/rule-schema";
