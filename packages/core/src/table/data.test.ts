import { expect, it } from "vitest";
import { toTable } from "./data";

class Pupil {
  id = "b";
  get gpa() {
    return 6;
  }
}

it.each([0, 40])("reads the wanted columns of rows with %i further keys", (further) => {
  const others = Object.fromEntries(Array.from({ length: further }, (_, k) => [`k${k}`, {}]));
  const rows = [
    { ...others, id: "a", gpa: 7.5, note: {} },
    new Pupil(),
    { gpa: 4, id: 3 },
    { id: "d" },
  ];
  expect(toTable(rows, { only: ["gpa", "id"] }).toRows()).toEqual([
    { gpa: 7.5, id: "a" },
    { gpa: 6, id: "b" },
    { gpa: 4, id: "3" },
    { gpa: null, id: "d" },
  ]);
});

it.each([undefined, ["a"]])("names the first row that is no object, reading %j", (only) => {
  for (const bad of [null, 3, [1]])
    expect(() => toTable([{ a: 1 }, bad, null], { only })).toThrow(/row 2.*must be an object/is);
});
