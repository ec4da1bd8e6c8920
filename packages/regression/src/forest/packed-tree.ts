// A saved tree lists its nodes in preorder: a split, all of its left side, then all of its right.
// That order says which node is whose child, so a node needs only its value, and a split one number more.
import { AdmError } from "@adm/core";
import * as v from "valibot";
import type { Tree } from "../trees/tree";

const ARRAYS = {
  u8: Uint8Array,
  u16: Uint16Array,
  u32: Uint32Array,
  f32: Float32Array,
  f64: Float64Array,
};
const CHUNK = 8192;

/** A tree as text. Each list is the name of its number type, a colon, and its little-endian bytes in Base64. */
export interface PackedTree {
  /** For each split, 4 × its input, plus 1 if its left child is a leaf, plus 2 if its right one is. */
  readonly splits: string;
  readonly values: string;
  readonly places: readonly string[];
}

/** Numbers in the narrowest type that holds them exactly. */
function packNumbers(numbers: ArrayLike<number>): string {
  const all = Float64Array.from(numbers);
  const holds = (type: keyof typeof ARRAYS): boolean => {
    const narrow: ArrayLike<number> = new ARRAYS[type](all);
    return all.every((value, i) => narrow[i] === value);
  };
  const type = (["u8", "u16", "u32", "f32"] as const).find(holds) ?? "f64";
  const bytes = new Uint8Array(new ARRAYS[type](all).buffer);
  let text = "";
  for (let from = 0; from < bytes.length; from += CHUNK)
    text += String.fromCharCode(...bytes.subarray(from, from + CHUNK));
  return `${type}:${btoa(text)}`;
}

function damaged(cause?: unknown): AdmError {
  return new AdmError("invalid-saved", "Saved forest: a tree's nodes do not fit together.", {
    cause,
  });
}

function unpackNumbers(packed: string): ArrayLike<number> {
  const [type, base64] = packed.split(":");
  try {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
    if (Object.hasOwn(ARRAYS, type)) return new ARRAYS[type as keyof typeof ARRAYS](bytes.buffer);
  } catch (cause) {
    throw damaged(cause);
  }
  throw damaged();
}

export function packTree({ input, next, value, places }: Tree): PackedTree {
  const splits: number[] = [];
  const values: number[] = [];
  const waiting = [0];
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    values.push(value[node]);
    if (input[node] < 0) continue;
    const left = next[node];
    splits.push(4 * input[node] + Number(input[left] < 0) + 2 * Number(input[left + 1] < 0));
    waiting.push(left + 1, left);
  }
  return {
    splits: packNumbers(splits),
    values: packNumbers(values),
    places: places.map(packNumbers),
  };
}

function unpackTree(packed: PackedTree): Tree {
  const [splits, values] = [packed.splits, packed.values].map(unpackNumbers);
  const size = 2 * splits.length + 1;
  if (values.length !== size) throw damaged();
  // A node's input is −1 from the moment that its parent says it is a leaf.
  const input = new Int32Array(size).fill(size === 1 ? -1 : 0);
  const next = new Int32Array(size);
  const value = new Float64Array(size);
  const waiting = [0];
  let leafCount = 0;
  for (let at = 0, splitCount = 0; at < size; at++) {
    const node = waiting.pop();
    if (node === undefined) throw damaged();
    value[node] = values[at];
    if (input[node] < 0) {
      next[node] = leafCount++;
      continue;
    }
    if (splitCount === splits.length) throw damaged();
    const left = 2 * splitCount + 1;
    const split = splits[splitCount++];
    input[node] = Math.floor(split / 4);
    input[left] = -(split % 2);
    input[left + 1] = -Number(split % 4 >= 2);
    next[node] = left;
    waiting.push(left + 1, left);
  }
  const places = packed.places.map((each) => Int32Array.from(unpackNumbers(each)));
  return { input, next, value, places, leafCount };
}

/** The schema of a {@link PackedTree}, which it reads as a tree. */
export function packedTreeSchema(): v.GenericSchema<PackedTree, Tree> {
  const packed = v.object({ splits: v.string(), values: v.string(), places: v.array(v.string()) });
  return v.pipe(packed as v.GenericSchema<PackedTree>, v.transform(unpackTree));
}
