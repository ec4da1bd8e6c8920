import { parseCsv } from "@adm/core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { linkRecords } from "./link-records";

const exams = parseCsv(`born,name,zip,mother,exam
1,Núria Puig,08001,low,5
2,Pau Roca,08002,low,6
2,Pau Roca,08002,high,7
3,Jordi Vila,08003,low,8
4,Anna Mas,08004,,9
5,Marc Pons,08005,low,4
,Laia Sole,08006,low,3
`);
const grades = parseCsv(`born,name,zip,mother,gpa,exam
2,Pau Roca,08002,high,7.5,1
1,Núria Puig,08001,high,5.5,2
2,Pau Roca,08002,low,6.5,3
3,JORDI  VILLA,08999,low,8.5,4
4,Anna Mas,08004,low,9.5,5
4,Anna Mas,08004,high,9.9,6
5,Oriol Font,08005,low,4.5,7
,Laia Sole,08006,low,3.5,8
`);
const options = { keys: "born", loose: "zip", spelling: { name: 1 }, tieBreakers: "mother" };

it("links exactly, by tie-breakers and fuzzily, and reports the rest", () => {
  const linkage = linkRecords(exams, grades, { ...options, prefer: { mother: ["high", "low"] } });
  expect(linkage.status).toEqual([
    "exact",
    "tie-break",
    "tie-break",
    "fuzzy",
    "ambiguous",
    "unmatched",
    "unmatched",
  ]);
  expect([...linkage.table.column("gpa")]).toEqual([5.5, 6.5, 7.5, 8.5, NaN, NaN, NaN]);
  expect(linkage.table.toRows()[0]).toMatchObject({ mother: "high", exam: 5, examRight: 2 });
  expect(linkage.table.column("zip")[3]).toBe("08003");
  expect(linkage.links.toRows()[0]).toEqual({ leftRow: 2, rightRow: 3, status: "exact" });
  expect(linkage.ambiguous.toRows()).toEqual([
    { side: "left", row: 6, candidates: 2 },
    { side: "right", row: 6, candidates: 1 },
    { side: "right", row: 7, candidates: 1 },
  ]);
  expect([...linkage.unmatched.column("row")]).toEqual([7, 8, 8, 9]);
  expect(String(linkage)).toContain("4 links for 7 left records");
});

it("makes the same one-to-one links in any order and from either side", () => {
  const small = fc.option(fc.integer({ min: 0, max: 2 }), { freq: 8 });
  const file = fc.array(fc.record({ key: small, a: small, b: small, tie: small }), {
    minLength: 1,
    maxLength: 14,
  });
  const pairs = (left, right) => {
    const { links } = linkRecords(left, right, {
      keys: "key",
      loose: ["a", "b"],
      tieBreakers: "tie",
    });
    return links.toRows().map(({ leftRow, rightRow }) => [left[leftRow - 1], right[rightRow - 1]]);
  };
  const property = fc.property(file, file, (left, right) => {
    const [found, mirrored] = [pairs(left, right), pairs(right.toReversed(), left.toReversed())];
    expect(new Set(found.flat()).size).toBe(2 * found.length);
    expect(mirrored).toHaveLength(found.length);
    for (const [a, b] of found) {
      expect(mirrored.some(([c, d]) => c === b && d === a)).toBe(true);
      expect(a.key).toBe(b.key ?? "a key");
    }
  });
  fc.assert(property, { seed: 1 });
});

it("refuses a column that one file lacks, and keys that leave too many pairs", () => {
  expect(() => linkRecords(exams, grades, { keys: "gpa" })).toThrow(/left, column "gpa"/);
  const file = (offset) => ({
    key: new Float64Array(20_000),
    zip: Float64Array.from({ length: 20_000 }, (_, i) => i + offset),
  });
  expect(() => linkRecords(file(0), file(1e6), { keys: "key", loose: "zip" })).toThrow(
    /400,000,000 pairs/,
  );
});
