import fc from "fast-check";
import { expect, it } from "vitest";
import { Dictionary } from "../table/dictionary";
import { ByteDictionary } from "./byte-dictionary";
import { parseCsv } from "./parse-csv";

it("codes labels as a map does, in order or not", () => {
  const label = fc.string({ unit: fc.constantFrom(..."ab\0é名"), maxLength: 10 });
  const agrees = (first, others) => {
    const labels = [
      ...first.toSorted((a, b) => a.length - b.length || (a < b ? -1 : 1)),
      ...others,
    ];
    const [bytes, plain] = [new ByteDictionary(), new Dictionary()];
    expect(labels.map((text) => bytes.codeOf(Buffer.from(text)))).toEqual(
      labels.map((text) => plain.code(text)),
    );
    expect(bytes.decode().labels).toEqual(plain.labels);
  };
  const labels = fc.array(label, { maxLength: 150, size: "max" });
  fc.assert(fc.property(labels, labels, agrees), { seed: 7, numRuns: 100 });
});

it("gives a label one code, whether it is bare, quoted or padded", () => {
  for (const id of ["a", "abc", "abcd", "abcde", "éé", "abcdefgh"]) {
    const table = parseCsv(`id,n\n${id},1\n"${id}",2\n ${id} ,3`);
    expect(table.columns.get("id")).toMatchObject({ labels: [id] });
  }
});

it("reads decimals of any length to the nearest double", () => {
  const digits = fc.string({ unit: fc.constantFrom(..."0123456789"), minLength: 1, maxLength: 24 });
  const agrees = (whole, fraction) => {
    const text = `${whole}.${fraction}`;
    expect(parseCsv(`a,b\n${text},:`).column("a")[0]).toBe(Number(text));
  };
  fc.assert(fc.property(fc.nat(), digits, agrees), { seed: 8, numRuns: 500 });
});
