import {
  AdmError,
  type Data,
  type Learner,
  type Model,
  type Reference,
  type Table,
  toTable,
} from "@adm/core";
import { isReference } from "@adm/core/authoring";
import type { Pooling } from "@adm/core/formula";

/** The options of a built-in fit that name columns. */
interface ColumnOptions {
  readonly weights?: string;
  readonly cluster?: string | readonly string[];
  readonly folds?: string | number;
  readonly pool?: Pooling;
}

/** The learner of a model, or the learner or reference itself. */
export function learnerOf(
  subject: Model | Learner | Reference,
  caller: string,
): Learner | Reference {
  if (isReference(subject)) return subject;
  const learner = (subject as Model | undefined)?.learner ?? (subject as Learner | undefined);
  if (typeof learner?.fit === "function") return learner;
  const hint =
    subject instanceof Promise ? "await the fit first" : "it needs a model with a learner";
  throw new AdmError("invalid-option", `${caller}: there is nothing to refit with: ${hint}.`);
}

/** The options that one of this package's fits was given; undefined for any other model. */
export function optionsOf({ learner }: Partial<Model>): ColumnOptions | undefined {
  if (learner?.reference?.module !== "@adm/regression/tasks") return undefined;
  return (learner.reference.input as { options: ColumnOptions }).options;
}

/** The data as a table, converting only what a refit and `more` need where that is known. */
export function refitTable(
  model: Partial<Model>,
  data: Data,
  more: readonly (string | undefined)[],
  name?: string,
): Table {
  const options = optionsOf(model);
  if (!options || !model.inputs) return toTable(data, { name });
  const { weights, cluster, folds, pool = {} } = options;
  const periods = Object.values(pool).map((rule) => rule?.per);
  const names = [model.outcome, model.inputs, weights, cluster, folds, periods, more].flat();
  return toTable(data, { name, only: names.filter((each) => typeof each === "string") });
}
