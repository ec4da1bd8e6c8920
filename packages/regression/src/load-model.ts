import type { Saved } from "@adm/core";
import { openSaved } from "@adm/core/authoring";
import { type ConformalModel, loadConformal } from "./evaluation/conformal";
import { loadForest } from "./forest/forest-fit";
import { loadLasso } from "./lasso/lasso-fit";
import { loadLogit, loadOls } from "./linear/saved";

const LOADERS = {
  ols: loadOls,
  logit: loadLogit,
  lasso: loadLasso,
  forest: loadForest,
  conformal: (saved: Saved): ConformalModel => loadConformal(saved, loadModel),
};

/** Any model of this package. Its `kind` says which. */
export type LoadedModel = ReturnType<(typeof LOADERS)[keyof typeof LOADERS]>;

/**
 * Opens what a fit's `toJSON()` gave, or its JSON text. The model predicts exactly as it did.
 *
 * @example
 * const model = loadModel(JSON.stringify(fit));
 */
export function loadModel(saved: unknown): LoadedModel {
  const opened = openSaved(saved, Object.keys(LOADERS));
  return LOADERS[opened.kind as keyof typeof LOADERS](opened);
}
