// Synthesizers and populations hold lists, such as their rules, that nothing else fixes the length of.
// Format 2 therefore states how many entries all its lists have, and a file that has lost one is refused.
import {
  AdmError,
  type Json,
  type Loader,
  type LoadOptions,
  type Saved,
  type SavedKind,
} from "@adm/core";
import { loaderOf, restore, save, savedTable, finiteNumber } from "@adm/core/authoring";
import * as v from "valibot";
import type { Guarantee } from "../privacy/noise-budget";

const DEEPEST = 200;

function countEntries(json: Json, depth = 0): number {
  if (typeof json !== "object" || json === null || depth > DEEPEST) return 0;
  const items = Object.values(json);
  return items.reduce(
    (total: number, item) => total + countEntries(item, depth + 1),
    Array.isArray(json) ? items.length : 0,
  );
}

/** Saves content in format 2. */
export function saveCounted(kind: string, content: object): Saved {
  const saved = save(kind, 2, content);
  return {
    ...saved,
    content: { ...(saved.content as object), entries: countEntries(saved.content) },
  };
}

/** The content of a file in format 1 or 2. */
export function restoreCounted<Schema extends v.GenericSchema>(
  saved: Saved,
  schema: Schema,
): v.InferOutput<Schema> {
  const { kind, formatVersion } = saved;
  if (
    formatVersion === 2 &&
    (saved.content as { entries?: Json } | null)?.entries !== countEntries(saved.content)
  )
    throw new AdmError(
      "invalid-saved",
      `The saved ${kind} is damaged: one of its lists has lost or gained entries.`,
    );
  return restore(saved, kind, formatVersion === 1 ? 1 : 2, schema);
}

/** The schema of a saved guarantee. */
export function guaranteeSchema(): v.GenericSchema<unknown, Guarantee> {
  return v.object({
    epsilon: finiteNumber(0),
    delta: finiteNumber(0, 1),
    steps: savedTable<{ step: string; mechanism: string; share: number }>([
      "step",
      "mechanism",
      "share",
    ]),
    warnings: v.optional(v.array(v.string()), []),
  });
}

/** The loader of a kind that opens asynchronously. It reports every fault through its promise. */
export function asyncLoaderOf<Opened>(kind: SavedKind<Promise<Opened>>): Loader<Promise<Opened>> {
  const load = loaderOf([kind]);
  const later = async (saved: unknown, options: LoadOptions = {}): Promise<unknown> =>
    load(saved, options);
  return Object.assign(later, { kinds: load.kinds }) as Loader<Promise<Opened>>;
}
