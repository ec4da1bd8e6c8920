// The policies.json that the user is writing. It holds nobody's data, and is stored after every edit.
import { computed, effect, signal } from "@preact/signals";
import { isObject, type JsonObject, pickKeys } from "../json";
import { type Preset, PRESETS } from "../presets";

const STORAGE_KEY = "adm playground 1";
/** The keys of policies.json that say how the files are read. */
const READING_KEYS = ["files", "columns", "csv"];

export interface NamedPolicy {
  /** Stays the same when the policy is renamed or moved. */
  readonly id: number;
  readonly name: string;
  readonly rules: JsonObject;
}

export interface Draft {
  /** The baseline first. */
  readonly policies: readonly NamedPolicy[];
  /** The keys that say how the files are read. */
  readonly reading: JsonObject;
  /** All other keys: title, groups, replicates and so on. */
  readonly study: JsonObject;
  /** Whether the policies are the user's own work, which a change of round must keep. */
  readonly edited: boolean;
}

/** What the policies apply to: a generated cohort, or the files of these names. */
export type Source = Preset | readonly string[];

function named(policies: JsonObject): NamedPolicy[] {
  return Object.entries(policies).map(([name, rules], id) => {
    if (isObject(rules)) return { id, name, rules };
    throw new Error(
      `The policy "${name}" must be an object of rules, such as {}, but is ${JSON.stringify(rules)}.`,
    );
  });
}

/** The policies to start from. */
export function startingDraft(source: Source): Draft {
  const policies =
    typeof source === "string" ? PRESETS[source].policies : { today: {}, "new rule": {} };
  return { policies: named(policies), reading: {}, study: {}, edited: false };
}

/** The draft of a parsed policies.json. */
export function draftOf({ policies = { today: {} }, ...rest }: JsonObject): Draft {
  if (!isObject(policies) || Object.keys(policies).length === 0)
    throw new Error('"policies" must have a key for each policy, such as { "today": {} }.');
  return {
    policies: named(policies),
    reading: pickKeys(rest, (key) => READING_KEYS.includes(key)),
    study: pickKeys(rest, (key) => !READING_KEYS.includes(key) && key !== "$schema"),
    edited: true,
  };
}

/** A tab keeps its own work through a reload. A new tab starts from the work last stored by any. */
function stored(): { draft: Draft; source: Source } | undefined {
  try {
    return JSON.parse(
      sessionStorage.getItem(STORAGE_KEY) ?? localStorage.getItem(STORAGE_KEY) ?? "",
    );
  } catch {
    return undefined;
  }
}

const restored = stored();
export const source = signal<Source>(restored?.source ?? "catalonia");
export const draft = signal<Draft>(restored?.draft ?? startingDraft(source.value));
/** Whether the browser refuses to store the draft. */
export const unstored = signal(false);
/** The draft before the last step that threw work away, with words for that step. */
export const undo = signal<{ readonly step: string; readonly draft: Draft } | undefined>(undefined);

export const selectedId = signal<number | undefined>(undefined);
/** The policy in the form. */
export const selected = computed(() => {
  const { policies } = draft.value;
  return policies.find(({ id }) => id === selectedId.value) ?? policies[1] ?? policies[0];
});

export function edit(change: Partial<Draft>): void {
  draft.value = { ...draft.value, ...("policies" in change && { edited: true }), ...change };
}

/** An edit that the user can take back. */
export function replace(step: string, change: Partial<Draft>): void {
  undo.value = draft.value.edited ? { step, draft: draft.value } : undefined;
  edit(change);
}

/** The keys of policies.json that decide a study of a round already read. */
export function studySettings({ study, policies }: Draft): JsonObject {
  return {
    ...study,
    policies: Object.fromEntries(policies.map(({ name, rules }) => [name, rules])),
  };
}

/** Stores the draft whenever it changes. */
export function keepDraft(): void {
  effect(() => {
    const text = JSON.stringify({ draft: draft.value, source: source.value });
    try {
      for (const storage of [sessionStorage, localStorage]) storage.setItem(STORAGE_KEY, text);
      unstored.value = false;
    } catch {
      unstored.value = true;
    }
  });
}
