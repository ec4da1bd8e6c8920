/** An object of a policies.json, or a part of one, which has yet to be checked. */
export type JsonObject = Readonly<Record<string, unknown>>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A copy with one key set in its place, or removed if the value is undefined. */
export function withKey(object: JsonObject, key: string, value: unknown): JsonObject {
  return pickKeys({ ...object, [key]: value }, (each) => each !== key || value !== undefined);
}

export function pickKeys(object: JsonObject, keep: (key: string) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => keep(key)));
}

/** The key under which an object holds typed text that is not JSON yet, so that it is kept with the rest. */
export const UNREAD = "// not JSON yet";

/** Text in a JSON field that is still being typed, or that could not be read and why. */
export interface Unread {
  readonly text: string;
  readonly message?: string;
}

export function hasUnread(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return UNREAD in value || Object.values(value).some(hasUnread);
}
