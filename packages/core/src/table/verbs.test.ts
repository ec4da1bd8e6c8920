import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { toTable } from "./data";
import { join } from "./join";
import { summarize } from "./summarize";
import { derive, filter, rename, select } from "./verbs";

const people = [
  { id: "007", region: "south", gpa: 7 },
  { id: "7", region: "north", gpa: 9 },
  { id: "8", region: "south", gpa: 8 },
  { id: "9", region: null, gpa: null },
];

describe("toTable", () => {
  it("reads rows and columns alike, and does not copy typed arrays", () => {
    const gpa = Float64Array.of(7, 9, 8, NaN);
    const table = toTable({
      id: ["007", "7", "8", "9"],
      region: ["south", "north", "south", ""],
      gpa,
    });
    expect(table.toRows()).toEqual(people);
    expect(table.column("gpa")).toBe(gpa);
    expect(toTable([{ a: true }, { b: 12345678901234567890n }]).toRows()).toEqual([
      { a: 1, b: null },
      { a: null, b: "12345678901234567890" },
    ]);
  });

  it("names what is wrong", () => {
    expect(() => toTable({ a: [1], b: [1, 2] })).toThrow(
      'column "b": it has 2 rows, but "a" has 1',
    );
    expect(() => toTable([{ a: 1 }, { a: {} }])).toThrow('column "a", row 2');
    expect(() => toTable(people).column("regoin")).toThrow('Did you mean "region"?');
  });

  it("prints as a table", () => {
    expect(inspect(select(people.slice(0, 2), ["id", "gpa"]))).toBe("id   gpa\n007    7\n7      9");
  });
});

it("filters, derives and renames", () => {
  const south = derive(
    filter(people, (row) => row.region === "south"),
    { twice: (row) => 2 * row.gpa, n: [1, 2] },
  );
  expect(select(rename(south, { who: "id" }), ["who", "twice", "n"]).toRows()).toEqual([
    { who: "007", twice: 14, n: 1 },
    { who: "8", twice: 16, n: 2 },
  ]);
});

describe("join", () => {
  const choices = { id: [7, 8, 7, 5], rank: [1, 1, 2, 1] };

  it("matches keys as text", () => {
    expect([...join(choices, people, { by: "id", unmatched: "keep" }).column("gpa")]).toEqual([
      9,
      8,
      9,
      NaN,
    ]);
    expect(join(choices, people, { by: "id", unmatched: "drop" }).rowCount).toBe(3);
  });

  it("matches several keys", () => {
    const right = { id: [7, 7, 8, 5], rank: [2, 1, 1, 1], n: [1, 2, 3, 4] };
    expect([...join(choices, right, { by: ["id", "rank"] }).column("n")]).toEqual([2, 3, 1, 4]);
  });

  it("neither loses nor multiplies rows", () => {
    expect(() => join(choices, people, { by: "id" })).toThrow(
      'row 4: "5" is not in the right table',
    );
    expect(() => join(people, choices, { by: "id", unmatched: "keep" })).toThrow(
      'row 3: the key "7" is repeated',
    );
  });
});

describe("summarize", () => {
  const columns = { mean: ["mean", "gpa"], top: ["max", "gpa"], known: ["count", "gpa"] };

  it("gives sorted groups, with the missing one last", () => {
    expect(summarize(people, { by: "region", columns, missing: "skip" }).toRows()).toEqual([
      { region: "north", rows: 1, mean: 9, top: 9, known: 1 },
      { region: "south", rows: 2, mean: 7.5, top: 8, known: 2 },
      { region: null, rows: 1, mean: null, top: null, known: 0 },
    ]);
  });

  it("skips nothing unless told", () => {
    expect(() => summarize(people, { columns })).toThrow(
      'column "gpa", row 4: the value is missing',
    );
    expect(() => summarize(people, { bye: "region" })).toThrow('Did you mean "by"?');
  });
});
