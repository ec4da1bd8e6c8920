import { isRecord } from "@adm/core/authoring";
import * as v from "valibot";

/** An object of things by name, read as a map. Unlike `v.record`, it drops no name. */
export function byName<Item extends v.GenericSchema>(
  item: Item,
): v.GenericSchema<unknown, Map<string, v.InferOutput<Item>>> {
  return v.pipe(
    v.custom<object>(isRecord, "expected an object with a key for each name."),
    v.transform((record) => new Map(Object.entries(record))),
    v.map(v.string(), item),
  );
}

/** Anything that has this method. */
export function withMethod<Value>(method: string, message: string): v.GenericSchema<Value> {
  return v.custom((value) => isRecord(value) && typeof value[method] === "function", message);
}

/** A function. */
export function functionSchema<Fn>(): v.GenericSchema<Fn> {
  return v.custom((value) => typeof value === "function", "expected a function.");
}
