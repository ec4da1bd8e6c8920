import type { Loader } from "@adm/core";
import { loaderOf } from "@adm/core/authoring";
import { discontinuityKind } from "./discontinuity/discontinuity";
import type { DiscontinuityFit } from "./discontinuity/discontinuity-fit";
import { conformalKind, type ConformalModel } from "./evaluation/conformal-model";
import type { ForestFit } from "./forest/forest-fit";
import { forestKind } from "./forest/random-forest";
import { lassoKind } from "./lasso/lasso";
import type { LassoFit } from "./lasso/lasso-fit";
import { type LogitFit, logitKind } from "./linear/logit";
import { type OlsFit, olsKind } from "./linear/ols";
import { valueAddedKind } from "./value-added/value-added";
import type { ValueAddedFit } from "./value-added/value-added-fit";

/** Any model of this package. Its `kind` says which. */
export type LoadedModel =
  OlsFit | LogitFit | LassoFit | ForestFit | ConformalModel | DiscontinuityFit | ValueAddedFit;

/**
 * Opens what a fit's `toJSON()` gave, or its JSON text. The model predicts exactly as it did. Give
 * `loaders` to open the models of other packages too, alone or nested.
 *
 * @example
 * const model = loadModel(JSON.stringify(fit));
 * loadModel(text, { loaders: [loadCountModel] });
 */
export const loadModel: Loader<LoadedModel> = /* @__PURE__ */ loaderOf([
  olsKind,
  logitKind,
  lassoKind,
  forestKind,
  conformalKind,
  discontinuityKind,
  valueAddedKind,
]);
