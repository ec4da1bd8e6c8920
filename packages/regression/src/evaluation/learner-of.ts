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

/** The data as a table, converting only what a refit and `more` need where that is known. */
export function refitTable(
  model: Partial<Model>,
  data: Data,
  more: readonly (string | undefined)[],
  name?: string,
): Table {
  const { columns } = model.learner ?? (model as Partial<Learner>);
  const only = columns && [...columns, ...more.filter((each) => each !== undefined)];
  return toTable(data, { name, only });
}
