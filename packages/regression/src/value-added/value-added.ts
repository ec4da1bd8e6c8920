import { AdmError, type ColumnName, type Data } from "@adm/core";
import {
  checked,
  finiteArray,
  finiteNumber,
  optionsSchema,
  plural,
  quote,
  restore,
  wholeNumber,
} from "@adm/core/authoring";
import {
  buildDesign,
  denseColumns,
  type Design,
  encodeRows,
  INTERCEPT,
  type Pooling,
  poolOption,
} from "@adm/core/formula";
import {
  defineKind,
  estimateEntries,
  type EstimateParts,
  modelEntries,
  type ModelKind,
  partsOf,
} from "@adm/core/model";
import {
  combineColumns,
  invertCholesky,
  levelOption,
  mean,
  sandwich,
  submatrix,
  tally,
} from "@adm/core/numeric";
import * as v from "valibot";
import { fitReml, type GroupedMoments, groupedMoments, type Profile } from "./reml";
import { type GroupParts, ValueAddedFit, type ValueAddedParts } from "./value-added-fit";

/** Options of {@link valueAdded}. */
export interface ValueAddedOptions<Name extends string = string> {
  /** The column that names each row's school or program. */
  readonly group: Name;
  /** A column of weights. A row's error variance is taken as inversely proportional to its weight. */
  readonly weights?: Name;
  /** Merges the rare levels of the formula's factors. */
  readonly pool?: Pooling<Name>;
  /** The level of the groups' intervals, 0.95 by default. */
  readonly level?: number;
}

type Settings = ValueAddedOptions & { readonly level: number };

function settingsSchema(): v.GenericSchema<unknown, Settings> {
  return optionsSchema({
    group: v.string(),
    weights: v.optional(v.string()),
    pool: poolOption(),
    level: levelOption(),
  });
}

/** The coefficients and their covariance for the columns as they were before `centers` came off. */
function estimatesOf(design: Design, fit: Profile, centers: Float64Array): EstimateParts {
  const { factor, coefficients, residualVariance } = fit;
  const { size, kept } = factor;
  const estimates = coefficients.slice();
  const uncenter = new Float64Array(size * size);
  for (let j = 0; j < size; j++) {
    uncenter[j * size + j] = 1;
    uncenter[j] -= centers[j];
    estimates[0] -= centers[j] * coefficients[j];
  }
  estimates[0] += centers[size];
  const covariance = sandwich(uncenter, invertCholesky(factor), size);
  return {
    terms: kept.map((j) => design.terms[j]),
    estimates: Float64Array.from(kept, (j) => estimates[j]),
    covariance: submatrix(covariance, size, kept).map((value) => value * residualVariance),
  };
}

function groupsOf(design: Design, { sizes, means }: GroupedMoments, fit: Profile): GroupParts {
  const { theta, factor, coefficients, residualVariance } = fit;
  const [{ codes, levels }] = design.groups;
  const terms = means.slice(0, -1);
  const inverse = invertCholesky(factor);
  const rawVariance = new Float64Array(sizes.length);
  terms.forEach((column, j) => {
    const row = inverse.subarray(j * terms.length);
    const product = combineColumns(terms, row, new Float64Array(sizes.length));
    for (let g = 0; g < sizes.length; g++)
      rawVariance[g] += residualVariance * product[g] * column[g];
  });
  const subtracted = coefficients.map((value) => -value);
  return {
    names: levels,
    counts: tally(codes, levels.length),
    raw: combineColumns(terms, subtracted, means[terms.length].slice()),
    reliability: sizes.map((size) => (size * theta) / (1 + size * theta)),
    rawVariance,
  };
}

function solve(design: Design, options: Settings): ValueAddedParts {
  const { y, weights, rowCount, terms } = design;
  const [{ codes, levels }] = design.groups;
  const refuse = (cause: string): AdmError =>
    new AdmError("not-identified", `valueAdded: ${cause}`);
  if (levels.length < 2 || levels.length === rowCount) {
    const found = `${plural(levels.length, "level")} in ${plural(rowCount, "row")}`;
    throw refuse(
      `${quote(options.group)} has ${found}. It needs two or more, and some with several rows.`,
    );
  }
  if (design.formula.inputs.includes(options.group))
    throw refuse(`${quote(options.group)} is the group, so leave it out of the formula.`);
  const columns = [...denseColumns(design), y];
  const moments = groupedMoments(columns, { codes, count: levels.length }, weights);
  // Beside an intercept the other columns are centered, so that large means cost no digits.
  const centers = Float64Array.from(moments.means, (means, j) =>
    j > 0 && terms[0] === INTERCEPT ? mean(means, moments.sizes) : 0,
  );
  moments.means.forEach((means, j) => means.set(means.map((value) => value - centers[j])));
  const fit = fitReml(moments);
  if (!fit || !(fit.residualVariance > 0))
    throw refuse(`the terms and ${quote(options.group)} leave nothing of the outcome unexplained.`);
  const groups = groupsOf(design, moments, fit);
  // Each group's leverage is 1 when the terms can fit any set of group means.
  const k = moments.sizes.map((size, g) => size * (1 - groups.reliability[g]));
  const absorbed = k.map((value, g) => (value * groups.rawVariance[g]) / fit.residualVariance);
  if (absorbed.every((share) => share > 1 - 1e-8))
    throw refuse(`the terms already tell every level of ${quote(options.group)} apart.`);
  return {
    ...partsOf(design),
    ...estimatesOf(design, fit, centers),
    degreesOfFreedom: Infinity,
    collinear: fit.factor.dropped.map((j) => terms[j]),
    options,
    groupSd: Math.sqrt(fit.theta * fit.residualVariance),
    residualSd: Math.sqrt(fit.residualVariance),
    groupCount: levels.length,
    groups,
  };
}

function savedSchema(): v.GenericSchema<unknown, ValueAddedParts> {
  const groups = v.pipe(
    v.object({
      names: v.array(v.string()),
      counts: finiteArray(),
      raw: finiteArray(),
      reliability: finiteArray(),
      rawVariance: finiteArray(),
    }),
    v.check(
      (each) => Object.values(each).every(({ length }) => length === each.names.length),
      "the arrays of the groups differ in length.",
    ),
  );
  return v.pipe(
    v.object({
      ...modelEntries(),
      ...estimateEntries(),
      collinear: v.array(v.string()),
      options: settingsSchema(),
      groupSd: finiteNumber(0),
      residualSd: finiteNumber(0),
      groupCount: wholeNumber(2),
      groups,
    }),
    v.check(
      ({ encoding, terms, collinear }) =>
        encodeRows(encoding, []).terms.length === terms.length + collinear.length,
      "the terms do not fit the formula.",
    ),
  );
}

/** How value added is fitted, opened and found by a worker. */
export const valueAddedKind: ModelKind<ValueAddedFit, Settings> = /* @__PURE__ */ defineKind({
  kind: "value-added",
  reference: { module: "@adm/regression/tasks", export: "valueAddedKind" },
  fit(data, { formula, options }, refit) {
    const { group, weights, pool } = options;
    const roles = {
      caller: "valueAdded",
      groups: [group],
      weights,
      rowWeights: refit.weights,
      pool,
    };
    return new ValueAddedFit(valueAddedKind, solve(buildDesign(data, formula, roles), options));
  },
  open: (saved) =>
    new ValueAddedFit(valueAddedKind, restore(saved, "value-added", 1, savedSchema())),
  otherColumns: ({ group }) => [group],
});

/**
 * What each school or program adds to an outcome, beyond what the formula's terms predict. The
 * effects are random intercepts, fitted by restricted maximum likelihood as in Bates, Mächler,
 * Bolker and Walker's lme4, so that a small group's effect is shrunk toward the average.
 *
 * @example
 * const fit = valueAdded(pupils, "score ~ gcsescore", { group: "school" });
 * fit.groups; // group, n, raw, reliability, effect, sd, standardError, lower, upper
 */
export function valueAdded<D extends Data>(
  data: D,
  formula: string,
  options: ValueAddedOptions<ColumnName<D>>,
): ValueAddedFit {
  const settings = checked(settingsSchema(), options, "valueAdded");
  return valueAddedKind.fit(data, { formula, options: settings }, {}) as ValueAddedFit;
}
