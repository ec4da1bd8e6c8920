import type { Loader } from "@adm/core";
import { loaderOf } from "@adm/core/authoring";
import type { CountQuantiles } from "./counts/count-fit";
import { countQuantilesKind } from "./counts/count-quantiles";
import { quantileLevelKind, type QuantileEstimates } from "./fitting/quantile-estimates";
import type { HurdleQuantiles } from "./hurdle/hurdle-fit";
import { hurdleQuantilesKind } from "./hurdle/hurdle-quantiles";
import type { LinearQuantiles } from "./linear/linear-quantiles";
import { quantileRegressionKind } from "./linear/quantile-regression";
import { binomialMixtureKind } from "./mixture/binomial-mixture";
import type { BinomialMixture } from "./mixture/mixture-fit";

/** Any model of this package. Its `kind` says which. */
export type CountModel =
  LinearQuantiles | CountQuantiles | HurdleQuantiles | BinomialMixture | QuantileEstimates;

/**
 * Opens what a fit's `toJSON()` gave, or its JSON text. The model predicts exactly as it did. Give
 * `loaders` to open the models of other packages too.
 *
 * @example
 * const model = loadCountModel(JSON.stringify(fit));
 * if (model.kind === "hurdle-quantiles") model.zero.coefficients;
 */
export const loadCountModel: Loader<CountModel> = /* @__PURE__ */ loaderOf([
  quantileRegressionKind,
  countQuantilesKind,
  hurdleQuantilesKind,
  binomialMixtureKind,
  quantileLevelKind,
]);
