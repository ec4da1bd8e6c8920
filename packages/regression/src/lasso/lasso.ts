import type { ColumnName, Data, RunOptions } from "@adm/core";
import { checked, requireKnown, runEntries, splitRunOptions } from "@adm/core/authoring";
import { buildDesign, type Design, INTERCEPT } from "@adm/core/formula";
import { defineKind, type ModelKind, partsOf, type Specification } from "@adm/core/model";
import { sum } from "@adm/core/numeric";
import { eachRow, foldColumn, splitFolds } from "../evaluation/folds";
import { crossProducts, fitPath, validatePath } from "./fit-path";
import { FIRST_TERM } from "./gram";
import { LassoFit, restoreLasso } from "./lasso-fit";
import { type LassoOptions, type LassoSettings, lassoSettingsSchema } from "./options";
import { type SparseMatrix, sparseMatrixOf } from "./sparse-matrix";

/** The loading of each column of the matrix. A refit may lack a level that the first fit named. */
function loadingsOf(
  { terms, blocks }: Design,
  { size, columnOfTerm }: SparseMatrix,
  given: LassoSettings["loadings"],
  isRefit: boolean,
): Float64Array {
  const bare = (name: string): string => name.replace(/\bfactor\(([^(),]*)\)/g, "$1");
  const named = new Map(Object.entries(given).map(([name, loading]) => [bare(name), loading]));
  const known = [...blocks.map((block) => block.name), ...terms].filter(
    (name) => name !== INTERCEPT,
  );
  if (!isRefit)
    requireKnown('lasso, "loadings": there is no term', named.keys(), [...new Set(known)]);
  const loadings = new Float64Array(size);
  for (const { name, first, width } of blocks) {
    for (let j = first; j < first + width && name !== INTERCEPT; j++)
      loadings[columnOfTerm[j]] = named.get(terms[j]) ?? named.get(name) ?? 1;
  }
  const average = sum(loadings) / (size - FIRST_TERM);
  return loadings.map((loading) => loading && loading / average);
}

async function fitLasso(
  data: Data,
  { formula, options: settings }: Specification<LassoSettings>,
  run: RunOptions,
  refit?: { readonly weights?: Float64Array },
): Promise<LassoFit> {
  const fixed = typeof settings.lambda === "number" ? settings.lambda : undefined;
  const by = foldColumn(settings, "lasso");
  const design = buildDesign(data, formula, {
    caller: "lasso",
    weights: settings.weights,
    rowWeights: refit?.weights,
    groups: by === undefined ? [] : [by],
    pool: settings.pool,
  });
  const matrix = sparseMatrixOf(design);
  const loadings = loadingsOf(design, matrix, settings.loadings, refit !== undefined);
  const penalty = { ...settings, loadings, intercept: design.formula.intercept };
  const [group] = design.groups;
  const units = group
    ? { codes: group.codes, count: group.levels.length }
    : eachRow(design.rowCount);
  const rowsOfFolds =
    fixed === undefined ? splitFolds(units, settings, "lasso") : [eachRow(design.rowCount).codes];
  const { whole, folds } = await crossProducts(matrix, rowsOfFolds, run);
  const path = await fitPath(matrix, whole, penalty, { ...run, grid: settings.grid, fixed });
  const input = { whole, folds, lambdas: path.lambdas, penalty };
  const validation = fixed === undefined ? await validatePath(input, run) : undefined;
  return new LassoFit(lassoKind, { ...partsOf(design), settings, ...path, validation });
}

/** How a lasso is refitted, opened and found by workers. A refit chooses its penalty again. */
export const lassoKind: ModelKind<LassoFit, LassoSettings> = /* @__PURE__ */ defineKind({
  kind: "lasso",
  reference: { module: "@adm/regression/tasks", export: "lassoKind" },
  fit: (data, specification, refit) => fitLasso(data, specification, {}, refit),
  otherColumns: ({ folds }) => [folds],
  open: (saved): LassoFit => new LassoFit(lassoKind, restoreLasso(saved)),
});

/**
 * Linear regression that shrinks its coefficients and sets the weakest to 0 (Tibshirani,
 * "Regression Shrinkage and Selection via the Lasso"), with the penalty chosen by cross-validation.
 * Factors stay sparse, so a dummy for each of thousands of schools is cheap.
 *
 * @example
 * const fit = await lasso(data, "exam ~ gpa + factor(school)", { folds: 10, loadings: { gpa: 0 } });
 * fit.selected;
 * fit.at("1se").predict(nextYear);
 */
export async function lasso<D extends Data>(
  data: D,
  formula: string,
  options: LassoOptions<ColumnName<D>> = {},
): Promise<LassoFit> {
  const { settings, run } = splitRunOptions(
    checked(lassoSettingsSchema(runEntries()), options, "lasso"),
  );
  return fitLasso(data, { formula, options: settings }, run);
}
