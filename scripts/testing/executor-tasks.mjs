// Tasks for the executors' tests. Workers load this file as it is, so it is JavaScript.
import { AdmError, createRandom, Table, toTable } from "@adm/core";

/** Returns one array again and again, as a thrifty task may. */
export function draws({ table, model, scale, seed }) {
  const predicted = model.predict(table);
  const values = new Float64Array(4);
  return (replicate) => {
    const noise = createRandom(seed, "test", replicate).normal();
    values.set([scale(noise), predicted[replicate % predicted.length], -0, NaN]);
    return {
      replicate,
      values,
      isTable: table instanceof Table,
      names: toTable({ name: [`r${replicate}`] }),
    };
  };
}

export function memoryOf({ values }) {
  const shared = values.buffer instanceof SharedArrayBuffer;
  return () => ({ shared, first: values[0], length: values.length });
}

export function linearModel({ slope }) {
  return { predict: (table) => table.column("x").map((x) => slope * x) };
}

export const halve = (x) => x / 2;

export function failing({ at, how }) {
  return (replicate) => {
    if (replicate !== at) return replicate;
    if (how === "exit") globalThis.process.exit(3);
    while (how === "hang");
    if (how === "bug") throw new TypeError("oops");
    throw new AdmError("not-converged", "No luck.", { faults: [{ message: "here", row: 7 }] });
  };
}

/** Says which process prepared it, and when, so that a test can tell who did what. */
export function slow({ milliseconds }) {
  const prepared = `${globalThis.process.pid} ${Math.random()}`;
  return (replicate) => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
    return { replicate, prepared, at: Date.now() };
  };
}

export function bulky({ bytes }) {
  return () => new Uint8Array(bytes);
}
