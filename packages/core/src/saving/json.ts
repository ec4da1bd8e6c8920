// JSON has no NaN, infinity, typed array or table. Each is written as { $: tag, value }.
import * as v from "valibot";
import { AdmError } from "../errors/adm-error";
import { checked } from "../errors/checked";
import type { Column, NumericArray } from "../table/column";
import { columnFrom } from "../table/data";
import { asText } from "../table/roles";
import { Table } from "../table/table";

/** A value that `JSON.stringify` keeps as it is. */
export type Json =
  null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

const DEEPEST = 200;
const ARRAYS = {
  Float64Array,
  Float32Array,
  Int32Array,
  Uint32Array,
  Int16Array,
  Uint16Array,
  Int8Array,
  Uint8Array,
};

function plainNumber(value: number): number | string {
  return Object.is(value, -0) ? "-0" : Number.isFinite(value) ? value : String(value);
}

export function encode(value: unknown): Json {
  if (typeof value === "number") {
    const plain = plainNumber(value);
    return typeof plain === "number" ? plain : { $: "number", value: plain };
  }
  if (typeof value !== "object" || value === null) return (value ?? null) as Json;
  if (Array.isArray(value)) return value.map(encode);
  if (ArrayBuffer.isView(value)) {
    const array = value as NumericArray;
    return { $: array[Symbol.toStringTag], value: Array.from(array, plainNumber) };
  }
  if (value instanceof Table)
    return {
      $: "table",
      value: value.columnNames.map((name) => [name, encode(value.column(name))]),
    };
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  const object = Object.fromEntries(entries.map(([key, item]) => [key, encode(item)]));
  return "$" in object ? { $: "object", value: object } : object;
}

function decodeEntries(object: object, depth: number): object {
  return Object.fromEntries(
    Object.entries(object).map(([key, item]) => [key, decode(item, depth + 1)]),
  );
}

function decodeTagged(tag: unknown, value: unknown, depth: number): unknown {
  const read = <Schema extends v.GenericSchema>(
    schema: Schema,
    input = value,
  ): v.InferOutput<Schema> => checked(schema, input, `Saved ${String(tag)}`, "invalid-saved");
  const isNumber = (item: unknown): boolean =>
    typeof item === "number" || ["NaN", "Infinity", "-Infinity", "-0"].includes(item as string);
  if (tag === "number" && isNumber(value)) return Number(value);
  if (tag === "object" && typeof value === "object" && value) return decodeEntries(value, depth);
  if (
    typeof tag === "string" &&
    Object.hasOwn(ARRAYS, tag) &&
    Array.isArray(value) &&
    value.every(isNumber)
  ) {
    return new ARRAYS[tag as keyof typeof ARRAYS](value.map(Number));
  }
  if (tag !== "table")
    throw new AdmError(
      "invalid-saved",
      "The saved object is damaged: it holds a value of no known form.",
    );
  const columns = read(v.array(v.tuple([v.string(), v.unknown()]))).map(
    ([name, saved]): [string, Column] => {
      const cells = decode(saved, depth + 1);
      if (ArrayBuffer.isView(cells))
        return [name, { kind: "number", values: cells as NumericArray }];
      return [name, asText(columnFrom(read(v.array(v.nullable(v.string())), cells), name))];
    },
  );
  return new Table(columns);
}

export function decode(json: unknown, depth = 0): unknown {
  if (typeof json !== "object" || json === null) return json;
  if (depth > DEEPEST)
    throw new AdmError("invalid-saved", `The saved object nests more than ${DEEPEST} levels deep.`);
  if (Array.isArray(json)) return json.map((item) => decode(item, depth + 1));
  if (!("$" in json)) return decodeEntries(json, depth);
  return decodeTagged(json.$, "value" in json ? json.value : undefined, depth);
}
