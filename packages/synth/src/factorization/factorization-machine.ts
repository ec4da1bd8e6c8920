import {
  AdmError,
  type ColumnName,
  createRandom,
  type Data,
  type Learner,
  type Loader,
  type LongCallOptions,
} from "@adm/core";
import { checked, loaderOf, longCallEntries, optionsSchema, quote } from "@adm/core/authoring";
import { buildDesign } from "@adm/core/formula";
import { defineKind, type ModelKind, partsOf } from "@adm/core/model";
import { mean, standardDeviation, sumOfSquares } from "@adm/core/numeric";

import { fitMachine } from "./fit-machine";
import {
  FactorizationMachine,
  type FactorizationSettings,
  KIND,
  predictTerms,
  restoreMachine,
  settingsEntries,
  termsOf,
} from "./machine-fit";

/** Options of {@link factorizationMachine}. */
export interface FactorizationOptions<Name extends string = string>
  extends FactorizationSettings<Name>, LongCallOptions {}

async function fit(
  data: Data,
  formula: string,
  options: FactorizationOptions,
  rowWeights?: Float64Array,
): Promise<FactorizationMachine> {
  const caller = "factorizationMachine";
  const { signal, onProgress, ...settings } = checked(
    optionsSchema({ ...settingsEntries(), ...longCallEntries() }),
    options,
    caller,
  );
  const { person, factors = 4, sweeps = 8 } = settings;
  const design = buildDesign(data, formula, {
    caller,
    weights: settings.weights,
    pool: settings.pool,
    rowWeights,
    person,
    groups: person === undefined ? [] : [person],
  });
  const { y, variables, groups, rowCount, weights } = design;
  const ids = design.formula.inputs.find(
    (name) => name === person || /^(applicant|person|student)$/i.test(name),
  );
  if (ids !== undefined)
    throw new AdmError(
      "invalid-formula",
      `${caller}: take ${quote(ids)} out of the formula and pass it as "person", which keeps ids out of a saved model.`,
    );
  if (design.formula.terms.some((term) => term.length > 1))
    throw new AdmError(
      "invalid-formula",
      `${caller}: the machine crosses all terms itself. Join them with "+" only.`,
    );
  const scales = variables.map((each): [number, number] =>
    each.kind === "number" ? [mean(each.values), standardDeviation(each.values) || 1] : [0, 1],
  );
  const terms = termsOf([...variables, ...groups], scales);
  const random = createRandom(settings.seed, "factorization machine");
  const machine = await fitMachine(terms, y, {
    factors,
    sweeps,
    random,
    weights,
    stage: "sweep",
    signal,
    onProgress,
  });
  const range = y.every((value) => value >= 0 && value <= 1)
    ? ([0, 1] as const)
    : ([-Infinity, Infinity] as const);
  const errors = predictTerms({ machine, range }, terms, rowCount).map(
    (value, row) => value - y[row],
  );
  const rmse = Math.sqrt(sumOfSquares(errors, 0) / rowCount);
  const persons = groups[0]?.levels ?? [];
  const parts = { ...partsOf(design), settings, scales, machine, persons, range, rmse };
  return new FactorizationMachine(factorizationKind, parts);
}

/** How a factorization machine is refitted, opened and found by workers. */
export const factorizationKind: ModelKind<FactorizationMachine, FactorizationSettings> =
  /* @__PURE__ */ defineKind({
    kind: KIND,
    reference: { module: "@adm/synth/tasks", export: "factorizationKind" },
    fit: (data, { formula, options }, { weights, seed = options.seed }) =>
      fit(data, formula, { ...options, seed }, weights),
    otherColumns: ({ person }) => [person],
    open: (saved): FactorizationMachine =>
      new FactorizationMachine(factorizationKind, restoreMachine(saved)),
  });

/**
 * Predicts an outcome from its terms and all their pairs, with a short vector for each level and
 * number (Rendle, "Factorization Machines"; Bayer, "fastFM"). So it can say how someone would fare
 * in a program that nobody like them attended. Numbers are standardized and the penalties are learned,
 * so raw columns need no tuning. An outcome that lies from 0 to 1 is predicted in that range.
 *
 * @example
 * const model = await factorizationMachine(students, "grade ~ gpa + gender + program");
 * model.predict(choiceTable(market));
 */
export function factorizationMachine<D extends Data>(
  data: D,
  formula: string,
  options: FactorizationOptions<ColumnName<D>> = {},
): Promise<FactorizationMachine> {
  return fit(data, formula, options);
}

/** The `Learner` of a formula and options, without a first fit. A fitted machine has its own as `learner`. */
export function factorizationLearner({
  formula,
  options = {},
}: {
  readonly formula: string;
  readonly options?: FactorizationSettings;
}): Learner<FactorizationMachine> {
  return factorizationKind.learner({ formula, options });
}

/** Opens a saved factorization machine, given as the object or its JSON text. */
export const loadFactorizationMachine: Loader<FactorizationMachine> = /* @__PURE__ */ loaderOf([
  factorizationKind,
]);
