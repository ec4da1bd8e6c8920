import type { Reference } from "../execution/reference";
import { parseFormula } from "../formula/parse-formula";
import type { Pooling } from "../formula/pooling";
import { columnsIn } from "../formula/syntax";
import type { FitOptions, Learner, Model, QuickRefit, Resampling } from "../interfaces/model";
import { type Loader, loaderOf, type SavedKind } from "../saving/loader";
import type { Data } from "../table/data";

/** A call without its data: all that a refit needs, as plain values. */
export interface Specification<Options extends object = object> {
  readonly formula: string;
  readonly options: Options;
}

/** What {@link defineKind} takes: how one kind of model is fitted, opened and found by a worker. */
export interface KindDefinition<Fit extends Model, Options extends object> extends SavedKind<Fit> {
  /** The format that `toJSON()` writes; 1 by default. */
  readonly formatVersion?: number;
  /** The module that exports the defined kind, and under which name. Without it nothing travels. */
  readonly reference?: Pick<Reference, "module" | "export">;
  /** Fits a specification. A refit's seed has already replaced the one in its options. */
  fit(data: Data, specification: Specification<Options>, refit: FitOptions): Fit | Promise<Fit>;
  /**
   * The columns that a fit reads besides those of its formula, `weights`, `cluster` and `pool`. With
   * it, a bootstrap converts and sends only the columns in use.
   */
  otherColumns?(options: Options): readonly (string | number | undefined)[];
  /** A faster way to refit on resampled clusters, where there is one. */
  prepareRefit?(
    specification: Specification<Options>,
    resampling: Resampling,
  ): QuickRefit | undefined;
}

/** One kind of model, with its loader and its learners. */
export interface ModelKind<
  Fit extends Model = Model,
  Options extends object = object,
> extends KindDefinition<Fit, Options> {
  /** Opens a saved model of this kind. */
  readonly load: Loader<Fit>;
  /** The learner of a specification. */
  learner(specification: Specification<Options>): Learner<Fit>;
}

/** The options that mean the same in every kind that has them. */
interface SharedOptions {
  readonly weights?: string;
  readonly cluster?: string | readonly string[];
  readonly pool?: Pooling;
  readonly seed?: unknown;
}

function columnsOf<Options extends object>(
  definition: KindDefinition<Model, Options>,
  specification: Specification<Options>,
): string[] | undefined {
  const formula = parseFormula(specification.formula);
  if (!definition.otherColumns || formula.dotted) return undefined;
  const { weights, cluster, pool = {} } = specification.options as SharedOptions;
  const named = [
    [...columnsIn(formula.outcome.expression)],
    formula.inputs,
    formula.instruments?.inputs ?? [],
    [weights, cluster].flat(),
    Object.values(pool).map((rule) => rule?.per),
    definition.otherColumns(specification.options),
  ];
  return named.flat().filter((name) => typeof name === "string");
}

/**
 * Completes a kind of model with its loader and learners. Export the result where its `reference` says.
 *
 * @example
 * export const tobitKind: ModelKind<TobitFit, TobitOptions> = defineKind({
 *   kind: "tobit",
 *   reference: { module: "my-package", export: "tobitKind" },
 *   fit: (data, specification, refit) => new TobitFit(tobitKind, solve(data, specification, refit)),
 *   open: (saved) => new TobitFit(tobitKind, restore(saved, "tobit", 1, tobitSchema())),
 * });
 */
export function defineKind<Fit extends Model, Options extends object>(
  definition: KindDefinition<Fit, Options>,
): ModelKind<Fit, Options> {
  const { reference, prepareRefit } = definition;
  const learner = (specification: Specification<Options>): Learner<Fit> => {
    const { formula, options } = specification;
    const shared = options as SharedOptions;
    return {
      fit(data, refit = {}) {
        const isReseeded = refit.seed !== undefined && shared.seed !== undefined;
        const seeded = isReseeded ? { ...options, seed: refit.seed } : options;
        return definition.fit(data, { formula, options: seeded }, refit);
      },
      columns: columnsOf(definition, specification),
      clusters: [shared.cluster ?? []].flat(),
      prepareRefit: prepareRefit && ((resampling) => prepareRefit(specification, resampling)),
      reference: reference && { ...reference, method: "learner", input: specification },
    };
  };
  return { ...definition, load: loaderOf([definition]) as Loader<Fit>, learner };
}
