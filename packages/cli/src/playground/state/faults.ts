// Where in the forms each fault is shown. A field's path is its scope, then its keys: "p3.quotas.0.share".
import { signal } from "@preact/signals";
import type { Outcome } from "../worker/session";
import type { NamedPolicy } from "./draft";

/** The scope of the options that all policies share. */
export const STUDY_SCOPE = "study";

export function scopeOf({ id }: NamedPolicy): string {
  return `p${id}`;
}

/** The messages by the path of their field, or by their scope where no edit caused them. */
export const faultAt = signal<ReadonlyMap<string, string>>(new Map());

let lastEdited = "";
/** The field whose edit first caused each message, to which it returns. */
const causes = new Map<string, string>();

export function noteEdit(path: string): void {
  lastEdited = path;
}

/** To call when fields move or vanish, so that no message is left at a path that is gone. */
export function forgetCauses(path = ""): void {
  causes.clear();
  noteEdit(path);
}

/** The field edited last. */
export function editedPath(): string {
  return lastEdited;
}

/** Shows each fault beside the field whose edit brought it on. */
export function placeFaults(
  faults: Outcome["faults"],
  policies: readonly NamedPolicy[],
  edited: string,
): void {
  const placed = faults.map(({ policy: name, message }): [string, string] => {
    const policy = policies.find((each) => each.name === name);
    const scope = policy ? scopeOf(policy) : STUDY_SCOPE;
    const cause = `${scope} ${message.replaceAll(JSON.stringify(name ?? ""), "")}`;
    if (!causes.has(cause)) causes.set(cause, edited.startsWith(`${scope}.`) ? edited : scope);
    return [causes.get(cause) ?? scope, message];
  });
  if (faults.length === 0) causes.clear();
  faultAt.value = new Map(placed);
}
