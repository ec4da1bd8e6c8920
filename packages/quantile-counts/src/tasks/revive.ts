import type { Learner, Model, Saved } from "@adm/core";
import { fitCounts } from "../counts/count-quantiles";
import {
  type FormulaModel,
  type Kind,
  learnerOf,
  type Refit,
  type Specification,
} from "../fitting/formula-model";
import { learnerAt, type Parent } from "../fitting/quantile-estimates";
import { fitHurdle } from "../hurdle/hurdle-quantiles";
import { fitLinear } from "../linear/quantile-regression";
import { loadCountModel } from "../load";
import { fitMixture } from "../mixture/binomial-mixture";

/** A saved model, at one of its levels if `tau` is given. */
export function reviveModel({ saved, tau }: { saved: Saved; tau?: number }): Model {
  const model = loadCountModel(saved);
  return tau !== undefined && "at" in model ? model.at(tau) : model;
}

/** The learner of a specification, at one of its levels if `tau` is given. */
export function reviveLearner({
  specification,
  tau,
}: {
  specification: Specification;
  tau?: number;
}): Learner {
  const refits: Record<Kind, Refit<FormulaModel>> = {
    "quantile-regression": fitLinear,
    "count-quantiles": fitCounts,
    "hurdle-quantiles": fitHurdle,
    "binomial-mixture": fitMixture,
  };
  const learner = learnerOf(specification, refits[specification.kind]);
  return tau === undefined ? learner : learnerAt(learner as Learner<Parent>, tau);
}
