// A saved tree lists its nodes in preorder: a split, all of its left side, then all of its right.
// That order says which node is whose child, so a node needs only its input and its value.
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
  /** Each node's input plus 1, or 0 at a leaf. */
  readonly inputs: string;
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
  const inputs = new Int32Array(input.length);
  const values = new Float64Array(input.length);
  const waiting = [0];
  for (let at = 0; waiting.length > 0 && at < input.length; at++) {
    const node = waiting.pop() as number;
    inputs[at] = input[node] + 1;
    values[at] = value[node];
    if (input[node] >= 0) waiting.push(next[node] + 1, next[node]);
  }
  return {
    inputs: packNumbers(inputs),
    values: packNumbers(values),
    places: places.map(packNumbers),
  };
}

function unpackTree(packed: PackedTree): Tree {
  const [inputs, values] = [packed.inputs, packed.values].map(unpackNumbers);
  const size = inputs.length;
  const input = new Int32Array(size);
  const next = new Int32Array(size);
  const value = new Float64Array(size);
  const waiting = [0];
  let leafCount = 0;
  for (let at = 0, nodeCount = 1; at < size; at++) {
    const node = waiting.pop();
    if (node === undefined) throw damaged();
    input[node] = inputs[at] - 1;
    value[node] = values[at];
    if (inputs[at] === 0) next[node] = leafCount++;
    else {
      next[node] = nodeCount;
      waiting.push(nodeCount + 1, nodeCount);
      nodeCount += 2;
    }
  }
  if (waiting.length > 0 || values.length !== size) throw damaged();
  const places = packed.places.map((each) => Int32Array.from(unpackNumbers(each)));
  return { input, next, value, places, leafCount };
}

/** The schema of a {@link PackedTree}, which it reads as a tree. */
export function packedTreeSchema(): v.GenericSchema<PackedTree, Tree> {
  const packed = v.object({ inputs: v.string(), values: v.string(), places: v.array(v.string()) });
  return v.pipe(packed as v.GenericSchema<PackedTree>, v.transform(unpackTree));
}
