// What crosses to another thread or machine is plain data. A table travels as its columns, and a
// model, learner or mechanism as its reference.
import { AdmError } from "../errors/adm-error";
import type { Column } from "../table/column";
import { type Source, Table } from "../table/table";
import {
  type Importer,
  isReference,
  type Portable,
  type Reference,
  resolveReference,
} from "./reference";

const TABLE = "adm.Table";
const LEAST_SHARED_BYTES = 2 ** 16;

interface PackedTable {
  readonly [TABLE]: { readonly columns: ReadonlyMap<string, Column>; readonly source: Source };
}

function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

function hasBehavior(value: object): boolean {
  const isFunction = (item: unknown): boolean => typeof item === "function";
  return isFunction(value) || !isPlain(value) || Object.values(value).some(isFunction);
}

function isPrimitive(value: unknown): boolean {
  return value === null || (typeof value !== "object" && typeof value !== "function");
}

/** Copies data, with some of its objects replaced. What was one object in two places still is. */
class Copier {
  readonly copies = new Map<unknown, unknown>();
  private readonly path: unknown[] = [];

  constructor(
    private readonly subject: string,
    private readonly replace: (value: object, copier: Copier) => unknown,
    private readonly copiesArrays = false,
  ) {}

  copy(value: unknown, key?: unknown): unknown {
    if (isPrimitive(value)) return value;
    if (this.copies.has(value)) return this.copies.get(value);
    if (this.path.push(key) > 200)
      throw this.refusal("it contains itself, or nests too deeply.", 4);
    const copy = this.replace(value as object, this) ?? this.contents(value as object);
    this.path.pop();
    this.copies.set(value, copy);
    return copy;
  }

  contents(value: object): unknown {
    if (ArrayBuffer.isView(value) && "length" in value) {
      // A view would take the whole of its buffer along.
      const whole = value.byteLength === value.buffer.byteLength && !this.copiesArrays;
      return whole ? value : Uint8Array.prototype.slice.call(value);
    }
    if (Array.isArray(value)) return value.map((item, at) => this.copy(item, at));
    if (value instanceof Map)
      return new Map(Array.from(value, ([key, item]) => [this.copy(key), this.copy(item, key)]));
    if (value instanceof Set) return new Set(Array.from(value, (item) => this.copy(item)));
    if (value instanceof Date) return value;
    if (typeof value !== "function" && isPlain(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, item]) => [key, this.copy(item, key)]),
      );
    const what = typeof value === "function" ? "a function" : `a ${value.constructor.name}`;
    throw this.refusal(
      `it is ${what}, and only data can travel. Export it from a module and pass { module, export } in its place, or leave out "executor".`,
    );
  }

  private refusal(reason: string, depth?: number): AdmError {
    const steps = this.path.filter((key) => key !== undefined).slice(0, depth);
    const place = [this.subject, ...steps.map(String)].join(".");
    return new AdmError("executor", `Cannot send ${place} between threads or machines: ${reason}`);
  }
}

function packTable(value: object, copier: Copier): unknown {
  if (!(value instanceof Table)) return undefined;
  return { [TABLE]: copier.contents({ columns: value.columns, source: value.source }) };
}

function unpackTable(value: object, copier: Copier): Table | undefined {
  if (!(TABLE in value)) return undefined;
  const { columns, source } = copier.copy(value[TABLE]) as PackedTable[typeof TABLE];
  return new Table(columns, source);
}

/** A large typed array in memory that threads share. */
function sharedCopy(value: ArrayBufferView): unknown {
  if (value.byteLength < LEAST_SHARED_BYTES) return undefined;
  const memory = new SharedArrayBuffer(value.byteLength);
  new Uint8Array(memory).set(new Uint8Array(value.buffer, value.byteOffset, value.byteLength));
  return new (value.constructor as new (memory: SharedArrayBuffer) => unknown)(memory);
}

/** A task's input as plain data. It refuses closures, and objects of a class that has no reference. */
export function packInput(input: unknown, shared = false): unknown {
  return new Copier("input", (value, copier) => {
    if (shared && ArrayBuffer.isView(value)) return sharedCopy(value);
    const { reference } = value as Portable;
    return isReference(reference) && hasBehavior(value)
      ? copier.copy(reference)
      : packTable(value, copier);
  }).copy(input);
}

/** The input again, with every reference in it opened through `load`, so that no task opens one itself. */
export async function unpackInput(packed: unknown, load?: Importer): Promise<unknown> {
  const references: Reference[] = [];
  new Copier("input", (value, copier) => {
    if (ArrayBuffer.isView(value)) return value;
    if (!isReference(value)) return undefined;
    copier.contents(value);
    return references.push(value);
  }).copy(packed);
  const copier = new Copier("input", unpackTable);
  for (const reference of references)
    copier.copies.set(reference, await resolveReference(copier.copy(reference), load));
  return copier.copy(packed);
}

/** A replicate's result as plain data, copied in case the next replicate writes to the same arrays. */
export function packResult(result: unknown): unknown {
  return new Copier("result", packTable, true).copy(result);
}

export function unpackResult(packed: unknown): unknown {
  return new Copier("result", unpackTable).copy(packed);
}
