/**
 * Quantile regression, quantiles of counts with a hurdle, and binomial mixtures.
 *
 * @module
 */
export type { Profile } from "./counts/baseline";
export type {
  CountEstimates,
  CountFit,
  CountQuantileRow,
  CountQuantiles,
} from "./counts/count-fit";
export type { CountQuantilesOptions } from "./counts/count-options";
export { countQuantiles } from "./counts/count-quantiles";
export type { PartialEffectsOptions } from "./counts/partial-effects";
export type { ProfilesOptions, QuantilesOptions } from "./counts/profiles";
export type { QuantileOptions } from "./fitting/options";
export type { FitAtLevels, QuantileEstimates, QuantileRow } from "./fitting/quantile-estimates";
export type { QuantileFit } from "./fitting/quantile-fit";
export type { HurdleQuantileRow, HurdleQuantiles } from "./hurdle/hurdle-fit";
export { hurdleQuantiles, type HurdleQuantilesOptions } from "./hurdle/hurdle-quantiles";
export { bootstrapQuantiles, type BootstrapQuantilesOptions } from "./linear/bootstrap-quantiles";
export type { EqualSlopesOptions, LinearQuantiles } from "./linear/linear-quantiles";
export { quantileRegression, type QuantileRegressionOptions } from "./linear/quantile-regression";
export { type CountModel, loadCountModel } from "./load";
export { binomialMixture, type BinomialMixtureOptions } from "./mixture/binomial-mixture";
export type { BinomialMixture, Candidate, ClassRow } from "./mixture/mixture-fit";
