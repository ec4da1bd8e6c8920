import type { Data } from "@adm/core";
import { finiteNumber, oneOrMany, optionsSchema, wholeNumber } from "@adm/core/authoring";
import {
  buildDesign,
  denseColumns,
  type Design,
  type FactorValues,
  type Frame,
  INTERCEPT,
  type Pooling,
  poolOption,
} from "@adm/core/formula";
import { type Specification, type Vcov, vcovOption } from "@adm/core/model";
import type { Grouping } from "@adm/core/numeric";
import * as v from "valibot";
import { EffectLayout } from "../fixed-effects/effect-layout";
import { omitPerfectFits } from "../fixed-effects/perfect-fits";
import { roughCenter } from "./within";

/** Options of {@link ols}. */
export interface OlsOptions<Name extends string = string> {
  /** A column of weights. Rows where it is 0 or missing are left out. */
  readonly weights?: Name;
  /** One or two columns within whose levels the errors may be correlated. */
  readonly cluster?: Name | readonly Name[];
  /** Without clusters: `"iid"`, the default, or for errors of unequal variance `"hc1"` or, without its small-sample factor, `"robust"`. */
  readonly vcov?: Vcov;
  /** Merges the rare levels of factors or fixed effects, as in `{ school: { minimum: 6, per: "year" } }`. */
  readonly pool?: Pooling<Name>;
  /** Whether rows alone in a level of a fixed effect are left out, as they are by default. */
  readonly singletons?: "drop" | "keep";
}

/** Options of {@link logit}. */
export interface LogitOptions<Name extends string = string> extends OlsOptions<Name> {
  /** 100 by default. */
  readonly maxIterations?: number;
  /** The fit ends when no row's log-odds move by over `tolerance × (1 + |log-odds|)`; 1e-9 by default. */
  readonly tolerance?: number;
}

/** The checked options of a regression. */
export type RegressionSettings = Omit<LogitOptions, "cluster"> & {
  readonly cluster?: readonly string[];
};

/** The schema of {@link OlsOptions} with any further entries. */
export function regressionOptions(
  more: v.ObjectEntries = {},
): v.GenericSchema<unknown, RegressionSettings> {
  return v.pipe(
    optionsSchema({
      weights: v.optional(v.string()),
      cluster: v.optional(
        v.pipe(oneOrMany(v.string()), v.maxLength(2, "give one or two columns.")),
      ),
      vcov: vcovOption(),
      pool: poolOption(),
      singletons: v.optional(v.picklist(["drop", "keep"])),
      ...more,
    }) as v.GenericSchema<unknown, RegressionSettings>,
    v.check(
      ({ cluster, vcov }) => !cluster?.length || vcov !== "iid",
      'clustered errors cannot be "iid"; give "cluster" or "vcov".',
    ),
  );
}

/** The schema of {@link LogitOptions}. */
export function logitOptions(): ReturnType<typeof regressionOptions> {
  return regressionOptions({
    maxIterations: v.optional(wholeNumber(1, 10_000)),
    tolerance: v.optional(finiteNumber(1e-12, 0.1)),
  });
}

/** The design that `ols` or `logit` fits, with its clusters as `groups`. */
export function regressionDesign(
  kind: "ols" | "logit",
  data: Data,
  { formula, options }: Specification<RegressionSettings>,
  rowWeights?: Float64Array,
  inspect?: (frame: Frame) => void,
): Design {
  const { weights, cluster, pool, singletons } = options;
  const rule = { singletons: singletons !== "keep", constantOutcome: kind === "logit" };
  const prune = (frame: Frame): void => {
    inspect?.(frame);
    omitPerfectFits(frame, rule);
  };
  const groups = [...new Set(cluster)];
  return buildDesign(data, formula, {
    caller: kind,
    effects: true,
    instruments: kind === "ols",
    weights,
    rowWeights,
    groups,
    pool,
    prune,
  });
}

export function groupingOf({ codes, levels }: FactorValues): Grouping {
  return { codes, count: levels.length };
}

/** A design as the kernels take it. */
export interface Regressors {
  readonly columns: readonly Float64Array[];
  /** 0 for the intercept, and for every column where nothing absorbs a constant. */
  readonly centers: readonly number[];
  readonly layout: EffectLayout;
  /** The position of the intercept, or −1 if there is none. */
  readonly intercept: number;
  /** Whether an intercept or a fixed effect absorbs a constant. */
  readonly centered: boolean;
}

/** The design's own columns, or others that stand for its terms. */
export function regressorsOf(
  design: Design,
  columns: readonly Float64Array[] = denseColumns(design),
  layout = new EffectLayout(design.effects.map(groupingOf)),
): Regressors {
  const intercept = design.terms.indexOf(INTERCEPT);
  const centered = intercept >= 0 || design.effects.length > 0;
  const centers = columns.map((each, j) => (centered && j !== intercept ? roughCenter(each) : 0));
  return {
    columns,
    centers,
    intercept,
    centered,
    layout,
  };
}
