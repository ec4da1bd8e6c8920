export {
  createMarket,
  type CreateMarketOptions,
  type MarketData,
} from "./allocation/market/create-market";
export { choiceTable } from "./allocation/market/market-tables";
export { resampleMarket } from "./allocation/market/resample";
export { type Rematch, type Rematcher, rematcher } from "./allocation/replicates/rematcher";
export { deferredAcceptance } from "./allocation/mechanisms/deferred-acceptance";
export { createMatching, type CreateMatchingOptions } from "./allocation/results/create-matching";
export { programsIn } from "./allocation/rules/programs-in";
export { type BlockingPairRow, blockingPairs } from "./allocation/results/blocking-pairs";
export { lotteryWinners } from "./allocation/results/cutoffs";
export { inSplitFamily } from "./allocation/results/split-families";
export { lotteryNumbers } from "./allocation/market/lottery";
export { defineMechanism, type MechanismDefinition } from "./allocation/mechanisms/declare";
export {
  admissionBeliefs,
  type AdmissionBeliefs,
  type BeliefOptions,
} from "./preferences/beliefs/beliefs";
export type { BeliefScale, Curves } from "./preferences/beliefs/chances";
export {
  type Admissions,
  expectedUtility,
  optimalPortfolio,
  optimalPortfolios,
  type Portfolio,
  type Prospects,
} from "./preferences/portfolio/portfolio";
export type { ChoiceAssumption, ChoiceFit, ChoiceFitParts } from "./preferences/models/choice-fit";
export type { PairColumn, PairColumns } from "./preferences/design/pair-columns";
export type { ChoiceModelOptions } from "./preferences/models/fit-choices";
export {
  loadChoiceModel,
  type PersonColumn,
  rankOrderedLogit,
  type RankOrderedLogitOptions,
} from "./preferences/models/rank-ordered-logit";
export { type Dimensions, revealedPairs } from "./preferences/models/revealed-pairs";
export { stabilityLogit, type StabilityLogitOptions } from "./preferences/models/stability-logit";
export {
  twoDimensionalLogit,
  type TwoDimensionalOptions,
} from "./preferences/models/two-dimensional-logit";
export type { Tastes, UtilityModel } from "./preferences/models/utility-model";
export { welfareUnit } from "./preferences/models/welfare-unit";
export type { UtilityFunction } from "./preferences/strategy/personal-utilities";
export {
  type ListRow,
  strategicLists,
  type StrategicLists,
  type StrategicListsOptions,
  type StrategyOptions,
} from "./preferences/strategy/strategic-lists";
export {
  type AllocationAudit,
  auditAllocation,
  auditMatching,
  type AuditOptions,
} from "./allocation/audit/audit-allocation";
export type { IrregularRow, LimitRow } from "./allocation/audit/breaches";
export type { CauseRow, GroupCauseRow, ProgramCauseRow } from "./allocation/audit/causes";
export type { Cause, DifferenceRow } from "./allocation/audit/differences";
export type { ChoiceValues } from "./allocation/market/predictions";
export { boston } from "./allocation/mechanisms/boston";
export type { MechanismChoice, MechanismName } from "./allocation/mechanisms/by-name";
export {
  efficiencyAdjusted,
  type EfficiencyAdjustedOptions,
} from "./allocation/mechanisms/efficiency-adjusted";
export {
  maximizeOutcomes,
  type MaximizeOutcomesOptions,
  type OutcomeMatching,
} from "./allocation/mechanisms/maximize-outcomes";
export { programProposing } from "./allocation/mechanisms/program-proposing";
export {
  serialDictatorship,
  type SerialDictatorshipOptions,
} from "./allocation/mechanisms/serial-dictatorship";
export { topTradingCycles } from "./allocation/mechanisms/top-trading-cycles";
export { allocate, type Allocation } from "./allocation/rounds/allocate";
export type { Chance, Round } from "./allocation/rounds/round";
export type { OfferRow, RoundRow, RoundsMatching } from "./allocation/rounds/run-rounds";
export { applyRules, type ApplyRulesOptions } from "./allocation/rules/apply-rules";
export type * from "./allocation/rules/rule-set";
export {
  stackChoices,
  type StackChoicesOptions,
  type StackedChoices,
} from "./allocation/market/stack-choices";
export { type CataloniaOptions, cataloniaRules } from "./allocation/schemes/catalonia";
export { type ChileOptions, chileRules } from "./allocation/schemes/chile";
export { type IranOptions, iranRules } from "./allocation/schemes/iran";
export { type NorwayOptions, norwayRules } from "./allocation/schemes/norway";
export { type ParcoursupOptions, parcoursupRules } from "./allocation/schemes/parcoursup";
export type { PreferenceBounds, TermBounds } from "./preferences/bounds/bounds-result";
export type { MomentKinds } from "./preferences/bounds/moments";
export { type BoundsOptions, preferenceBounds } from "./preferences/bounds/preference-bounds";
export { inferRules, type InferRulesOptions } from "./inference/infer-rules";
export { type InferredRules, loadInferredRules } from "./inference/inferred-rules";
export type { RecordColumns } from "./inference/records";
export {
  type AdmissionProbabilities,
  admissionProbabilities,
  type AdmissionProbabilitiesOptions,
} from "./allocation/probabilities/admission-probabilities";
export { readAllocation } from "./allocation/audit/official-seating";
export {
  type ComparedLists,
  compareLists,
  type CompareListsOptions,
} from "./preferences/diagnostics/compare-lists";
export {
  type DescribedLists,
  describeLists,
  type DescribeListsOptions,
} from "./preferences/diagnostics/describe-lists";
export {
  type ChoiceValidation,
  holdOutApplicants,
  validateChoices,
} from "./preferences/diagnostics/validate-choices";
export {
  type PlacedYear,
  type ValuedPlacements,
  valuePlacements,
} from "./preferences/diagnostics/value-placements";
export type { CapacityRow, CommonSchemeRow, SchemeRow } from "./inference/findings";
export type { Credentials, Newcomer } from "./allocation/probabilities/newcomer";
export type { ChanceRow } from "./allocation/probabilities/newcomer-chances";
