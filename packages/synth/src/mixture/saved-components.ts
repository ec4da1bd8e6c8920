import { cholesky } from "@adm/core/numeric";
import * as v from "valibot";
import type { Component } from "./component";

/** The schema of a saved array of finite numbers. */
export function finiteArray(): v.GenericSchema<Float64Array> {
  return v.custom(
    (value) => value instanceof Float64Array && value.every(Number.isFinite),
    "expected finite numbers.",
  );
}

function isGaussian({ weight, mean, covariance }: Component, size: number): boolean {
  const fits =
    weight > 0 && weight <= 1 && mean.length === size && covariance.length === size * size;
  return fits && cholesky(covariance, size, 0).dropped.length === 0;
}

/** The schema of a mixture's saved components, which all have one dimension. */
export function componentsSchema(): v.GenericSchema<Component[]> {
  return v.pipe(
    v.array(v.object({ weight: v.number(), mean: finiteArray(), covariance: finiteArray() })),
    v.minLength(1),
    v.check(
      (components) => components.every((each) => isGaussian(each, components[0].mean.length)),
      "a component is damaged.",
    ),
  );
}
