import { AdmError, type EstimateRow, type Table } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import { visitRows } from "@adm/core/formula";
import { type EstimateParts, ParametricEstimates } from "@adm/core/model";
import { dot, levelOption, sandwich } from "@adm/core/numeric";
import * as v from "valibot";
import { type Layout } from "../fitting/layout";
import { type Input, type Profile, profileOf, profileValue } from "./baseline";

/** Options of `partialEffects`. */
export interface PartialEffectsOptions {
  /** Values that replace those of the baseline, which has measurements at their means and the rest at 0. */
  readonly at?: Profile;
  /** The confidence level; 0.95 by default. */
  readonly level?: number;
}

/** A model whose outcome is a function of x·β. */
export interface IndexModel {
  readonly layout: Pick<Layout, "encoding" | "terms">;
  /** All that a profile may set, and those of them that this part reads. */
  readonly inputs: readonly Input[];
  readonly varied: readonly Input[];
  readonly estimates: Omit<EstimateParts, "terms">;
  readonly value: (eta: number) => number;
  readonly slope: (eta: number) => number;
}

/** An effect is the change in the outcome from one profile to another, divided by `span`. */
interface Contrast {
  readonly term: string;
  readonly from: Profile;
  readonly to: Profile;
  readonly span: number;
}

function contrastsOf({ name, value, levels, range = [0, 1] }: Input, profile: Profile): Contrast[] {
  const at = (other: number | string): Profile => ({ ...profile, [name]: other });
  if (levels) {
    const others = levels.filter((level) => level !== value);
    return others.map((level) => ({
      term: level === 1 ? name : `${name}[${level}]`,
      from: at(value),
      to: at(level),
      span: 1,
    }));
  }
  const step = 1e-5 * (range[1] - range[0] || 1);
  const [low, high] = [Number(profile[name]) - step, Number(profile[name]) + step];
  return [{ term: name, from: at(low), to: at(high), span: high - low }];
}

/** The values of the terms for each profile. */
function termsAt(
  layout: IndexModel["layout"],
  profiles: readonly Profile[],
  caller: string,
): Float64Array[] {
  const rows = visitRows(
    layout,
    profiles,
    (): Float64Array[] => [],
    (x, _, out) => out.push(x.slice()),
  );
  if (rows.length === profiles.length) return rows;
  throw new AdmError(
    "invalid-option",
    `${caller}: a term of the formula has no finite value for this profile.`,
  );
}

/**
 * The derivative for each measurement and the change from the baseline for each other level, with
 * errors by the delta method. An input moves all its terms, so squares and interactions count.
 */
export function partialEffects(
  model: IndexModel,
  options: PartialEffectsOptions,
): Table<EstimateRow> {
  const caller = "partialEffects";
  const schema = optionsSchema({
    at: v.optional(v.record(v.string(), profileValue()), {}),
    level: levelOption(),
  });
  const { at, level } = checked(schema, options, caller);
  const profile = profileOf(model.inputs, at, caller);
  const contrasts = model.varied.flatMap((input) => contrastsOf(input, profile));
  const rows = termsAt(
    model.layout,
    contrasts.flatMap(({ from, to }) => [from, to]),
    caller,
  );
  const { estimates: beta, covariance, degreesOfFreedom } = model.estimates;
  const jacobian = new Float64Array(contrasts.length * beta.length);
  const estimates = Float64Array.from(contrasts, ({ span }, k) => {
    const [from, to] = [rows[2 * k], rows[2 * k + 1]];
    const [before, after] = [dot(from, beta), dot(to, beta)];
    jacobian.set(
      to.map((x, j) => (model.slope(after) * x - model.slope(before) * from[j]) / span),
      k * beta.length,
    );
    return (model.value(after) - model.value(before)) / span;
  });
  const terms = contrasts.map(({ term }) => term);
  return new ParametricEstimates({
    terms,
    estimates,
    covariance: sandwich(jacobian, covariance, beta.length),
    degreesOfFreedom,
  }).tidy({ level });
}
