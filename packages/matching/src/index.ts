export { createMarket, type CreateMarketOptions, type MarketData } from "./market/create-market";
export { choiceTable } from "./market/market-tables";
export { resampleMarket } from "./market/resample";
export { deferredAcceptance } from "./mechanisms/deferred-acceptance";
export { createMatching, type CreateMatchingOptions } from "./results/create-matching";
export { blockingPairs } from "./stability/blocking-pairs";
export { admissionBeliefs, type AdmissionBeliefs, type BeliefOptions } from "./beliefs/beliefs";
export type { Curves } from "./beliefs/chances";
export {
  type Admissions,
  expectedUtility,
  optimalPortfolio,
  optimalPortfolios,
  type Portfolio,
  type Prospects,
} from "./portfolio/portfolio";
export { type ChoiceFit, loadChoiceModel } from "./preferences/choice-fit";
export type { PairColumn, PairColumns } from "./preferences/design/pair-columns";
export type { ChoiceModelOptions } from "./preferences/logit/fit-choices";
export {
  type PersonColumn,
  rankOrderedLogit,
  type RankOrderedLogitOptions,
} from "./preferences/rank-ordered-logit";
export { type Dimensions, revealedPairs } from "./preferences/revealed-pairs";
export { stabilityLogit, type StabilityLogitOptions } from "./preferences/stability-logit";
export {
  twoDimensionalLogit,
  type TwoDimensionalOptions,
} from "./preferences/two-dimensional-logit";
export type { Tastes, UtilityModel } from "./preferences/utility-model";
export { welfareUnit } from "./preferences/welfare-unit";
export type { UtilityFunction } from "./strategy/personal-utilities";
export {
  strategicLists,
  type StrategicLists,
  type StrategicListsOptions,
  capsOption,
  strategyEntries,
  type StrategyOptions,
} from "./strategy/strategic-lists";
export { type AllocationAudit, auditAllocation } from "./audit/audit-allocation";
export type { ChoiceValues } from "./market/predictions";
export { boston } from "./mechanisms/boston";
export type { MechanismChoice, MechanismName } from "./mechanisms/by-name";
export {
  efficiencyAdjusted,
  type EfficiencyAdjustedOptions,
} from "./mechanisms/efficiency-adjusted";
export {
  maximizeOutcomes,
  type MaximizeOutcomesOptions,
  type OutcomeMatching,
} from "./mechanisms/maximize-outcomes";
export { programProposing } from "./mechanisms/program-proposing";
export {
  serialDictatorship,
  type SerialDictatorshipOptions,
} from "./mechanisms/serial-dictatorship";
export { topTradingCycles } from "./mechanisms/top-trading-cycles";
export { allocate, type Allocation, allocationEntries } from "./rounds/allocate";
export type { Chance, Round } from "./rounds/round";
export type { RoundsMatching } from "./rounds/run-rounds";
export { applyRules, type ApplyRulesOptions } from "./rules/apply-rules";
export {
  type Bonus,
  type Programs,
  type QuotaRule,
  type Ranking,
  ruleEntries,
  type Rules,
  type Seats,
  type SharedCapRule,
} from "./rules/rule-set";
export {
  stackChoices,
  type StackChoicesOptions,
  type StackedChoices,
} from "./market/stack-choices";
export {
  type CataloniaOptions,
  cataloniaRules,
  type IranOptions,
  iranRules,
  type NorwayOptions,
  norwayRules,
} from "./schemes/schemes";
export type { PreferenceBounds } from "./preferences/bounds/bounds-result";
export type { MomentKinds } from "./preferences/bounds/moments";
export { type BoundsOptions, preferenceBounds } from "./preferences/preference-bounds";
export { inferRules, type InferRulesOptions } from "./inference/infer-rules";
export { type InferredRules, loadInferredRules } from "./inference/inferred-rules";
export type { RecordColumns } from "./inference/records";
export {
  type AdmissionProbabilities,
  admissionProbabilities,
  type AdmissionProbabilitiesOptions,
} from "./probabilities/admission-probabilities";
export { readAllocation } from "./audit/official-seating";
export {
  type ComparedLists,
  compareLists,
  type CompareListsOptions,
} from "./diagnostics/compare-lists";
export {
  type DescribedLists,
  describeLists,
  type DescribeListsOptions,
} from "./diagnostics/describe-lists";
export {
  type ChoiceValidation,
  holdOutApplicants,
  validateChoices,
} from "./diagnostics/validate-choices";
export {
  type PlacedYear,
  type ValuedPlacements,
  valuePlacements,
} from "./diagnostics/value-placements";
