import { AdmError, type ColumnName, type Data, toTable } from "@adm/core";
import { checked, formatNumber, quote, restore } from "@adm/core/authoring";
import {
  buildDesign,
  denseColumns,
  type Design,
  type Encoding,
  parseFormula,
} from "@adm/core/formula";
import { defineKind, type ModelKind } from "@adm/core/model";
import { type Bandwidths, chooseBandwidths } from "./bandwidths";
import { binnedMeans, SMALLEST_BIN } from "./bins";
import { testBunching } from "./bunching";
import { DiscontinuityFit } from "./discontinuity-fit";
import { estimateJump, type Limit, limitsOf } from "./jump";
import { type DiscontinuityOptions, type DiscontinuitySettings, settingsSchema } from "./options";
import { partsSchema } from "./parts";
import { hasMassPoints, type Sides, splitAtCutoff } from "./sides";

/** The bins of the plot reach this many bandwidths from the cutoff. */
const PLOT_REACH = 2.5;

/** The design whose terms are the intercept, the score, any treatment, and the covariates. */
function designOf(
  data: Data,
  text: string,
  settings: DiscontinuitySettings,
  rowWeights?: Float64Array,
): Design {
  const { treatment, covariates, cluster, weights } = settings;
  const { variables, terms, intercept, effects, dotted } = parseFormula(text);
  const refuse = (message: string): AdmError =>
    new AdmError("invalid-formula", `discontinuity: ${message}`);
  if (terms.length !== 1 || variables.length !== 1 || !intercept || effects.length > 0 || dotted)
    throw refuse('write the formula as "outcome ~ score", and give other terms as "covariates".');
  if (treatment !== undefined && covariates.includes(treatment))
    throw refuse(`the treatment ${quote(treatment)} cannot be a covariate too.`);
  const isTerm = (name: string): boolean =>
    /[(:*`]/.test(name) && !toTable(data, { only: [name] }).columns.has(name);
  const whole = [
    text,
    ...(treatment === undefined ? [] : [`I(\`${treatment}\`)`]),
    ...covariates.map((name) => (isTerm(name) ? name : `\`${name}\``)),
  ].join(" + ");
  const groups = cluster === undefined ? [] : [cluster];
  const design = buildDesign(data, whole, { caller: "discontinuity", weights, rowWeights, groups });
  if (design.variables[0].kind === "number") return design;
  throw refuse(`the score ${quote(variables[0].name)} must be a number, but it is a category.`);
}

function sidesOf(design: Design, cutoff: number): Sides {
  const [, scores, ...others] = denseColumns(design);
  const [group] = design.groups;
  const clusters = group && { codes: group.codes, count: group.levels.length };
  const { y, weights } = design;
  const sides = splitAtCutoff({ scores, columns: [y, ...others], weights, clusters }, cutoff);
  const empty = sides.find((side) => side.scores.length === 0);
  if (!empty) return sides;
  const where = `${empty.sign < 0 ? "below" : "at or above"} the cutoff, ${formatNumber(cutoff)}`;
  const message = `no ${quote(design.terms[1])} is ${where}. Is "cutoff" on the same scale?`;
  throw new AdmError("not-identified", `discontinuity: ${message}`);
}

/** The encoding of the formula as it was written. Predictions read the score alone. */
function scoreEncoding({ encoding }: Design, formula: string): Encoding {
  const support = parseFormula(formula).inputs.map(
    (name) => [name, encoding.support[name]] as const,
  );
  const variables = encoding.variables.slice(0, 1);
  return { formula, others: [], variables, effects: [], support: Object.fromEntries(support) };
}

/** The polynomials of the outcome and any treatment; none where so few rows would be given away. */
function polynomialsOf({ fit }: Limit, fuzzy: boolean): Float64Array[] {
  return fit.side.columns
    .slice(0, fit.count < SMALLEST_BIN ? 0 : fuzzy ? 2 : 1)
    .map((column) => fit.coefficients(column).map((value, k) => value / fit.bandwidth ** k));
}

function fitDiscontinuity(
  data: Data,
  formula: string,
  options: DiscontinuitySettings,
  rowWeights?: Float64Array,
): DiscontinuityFit {
  const { cutoff, treatment, bandwidth, biasBandwidth, degree, kernel } = options;
  const design = designOf(data, formula, options, rowWeights);
  const sides = sidesOf(design, cutoff);
  const fuzzy = treatment !== undefined;
  const local = { degree, kernel, fuzzy };
  const bandwidths: Bandwidths = bandwidth
    ? { main: bandwidth, bias: biasBandwidth ?? bandwidth }
    : chooseBandwidths(sides, local);
  const limits = limitsOf(sides, bandwidths, local);
  const { effect, firstStage, dropped } = estimateJump(limits, fuzzy);
  if (firstStage && Math.abs(firstStage.estimate) < 1e-10) {
    const message = `the treatment ${quote(treatment)} does not change at the cutoff.`;
    throw new AdmError("not-identified", `discontinuity: ${message}`);
  }
  const farthest = Math.max(...sides.map(({ distances }) => distances[distances.length - 1]));
  // A bandwidth that stopped at the farthest score would give that person's score away.
  const blurred = (width: number): number =>
    width === farthest && !bandwidth ? Number(width.toPrecision(1)) : width;
  const parts = {
    encoding: scoreEncoding(design, formula),
    rowCount: design.rowCount,
    leftOut: design.leftOut,
    collinear: dropped.map((j) => design.terms[j + (fuzzy ? 3 : 2)]),
    options,
    bandwidth: blurred(bandwidths.main),
    biasBandwidth: blurred(bandwidths.bias),
    effect,
    firstStage,
    bunching: testBunching(sides),
    massPoints: hasMassPoints(sides),
    rowsUsed: [limits[0].fit.count, limits[1].fit.count] as const,
    bins: binnedMeans(sides, cutoff, Math.min(farthest, PLOT_REACH * bandwidths.main), fuzzy),
    polynomials: limits.map((limit) => polynomialsOf(limit, fuzzy)),
  };
  return new DiscontinuityFit(discontinuityKind, parts, bandwidths);
}

/** How a discontinuity is fitted, opened and found by a worker. */
export const discontinuityKind: ModelKind<DiscontinuityFit, DiscontinuitySettings> =
  /* @__PURE__ */ defineKind({
    kind: "discontinuity",
    reference: { module: "@adm/regression/tasks", export: "discontinuityKind" },
    fit: (data, { formula, options }, { weights }) =>
      fitDiscontinuity(data, formula, options, weights),
    open: (saved) =>
      new DiscontinuityFit(discontinuityKind, restore(saved, "discontinuity", 1, partsSchema())),
  });

/**
 * The effect of crossing a cutoff, from local polynomials on each side of it. The bandwidth and the
 * robust interval are those of Calonico, Cattaneo and Titiunik, "Robust Nonparametric Confidence
 * Intervals for Regression-Discontinuity Designs", with the defaults of their rdrobust.
 *
 * @example
 * const fit = discontinuity(data, "enrolled ~ margin", { cutoff: 0, treatment: "scholarship" });
 * fit.estimate;
 * fit.interval;
 */
export function discontinuity<D extends Data>(
  data: D,
  formula: string,
  options: DiscontinuityOptions<ColumnName<D>> = {},
): DiscontinuityFit {
  return fitDiscontinuity(data, formula, checked(settingsSchema(), options, "discontinuity"));
}
