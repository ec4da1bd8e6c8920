import { filter } from "@adm/core";
import { expect, it } from "vitest";
import { expectClose, pupils } from "../reference.fixture";
import { bestSubjects } from "./best-subjects";
import { describeGroups } from "./describe-groups";
import { peerMeans } from "./peer-means";
import { standardize } from "./standardize";

it("standardize works within each year, and keeps blanks blank", () => {
  const data = { gpa: [1, 2, 3, 10, null, 30, 20, 5], year: [1, 1, 1, 2, 2, 2, 2, null] };
  const table = standardize(data, "gpa", { within: "year", suffix: "Z" });
  expect([...table.column("gpaZ")]).toEqual([-1, 0, 1, -1, NaN, 1, 0, NaN]);
  expect(table.column("gpa")[3]).toBe(10);
  expect(() => standardize(data, "year", { within: "year" })).toThrow(
    /every value for year "1" is 1/,
  );
  expect(() => standardize({ x: [1, Infinity] }, "x")).toThrow(/column "x", row 2/);
});

it("peerMeans are the means of the others", () => {
  const rows = pupils(200, 15)
    .toRows()
    .map((row, i) => ({ ...row, gpa: i % 9 ? row.gpa : null }));
  const expected = rows.map((row) => {
    const peers = rows.filter(
      (other) =>
        other !== row &&
        other.gpa !== null &&
        other.school === row.school &&
        other.year === row.year,
    );
    return peers.reduce((sum, peer) => sum + peer.gpa, 0) / peers.length;
  });
  expectClose(peerMeans(rows, "gpa", { within: ["school", "year"] }), expected, 1e-12);
  expect([...peerMeans({ x: [1, 2, 3], g: ["a", null, null] }, "x", { within: "g" })]).toEqual([
    NaN,
    NaN,
    NaN,
  ]);
});

it("bestSubjects ranks by grade times the preferred program's weight", () => {
  const subjectWeights = [
    { program: "medicine", subject: "biology", weight: 0.2 },
    { program: "medicine", subject: "math", weight: 0.1 },
    { program: "physics", subject: "math", weight: 0.2 },
  ];
  const options = { subjects: ["math", "biology", "art"], program: "wish", subjectWeights };
  const rows = [
    { wish: "medicine", math: 9, biology: 6, art: 10 },
    { wish: "physics", math: 5, biology: 6, art: 10 },
    { wish: "medicine", math: 10, biology: 5, art: null },
    { wish: "physics", math: null, biology: 7, art: null },
    { wish: null, math: 5, biology: 7, art: 8 },
  ];
  const found = bestSubjects(rows, options)
    .toRows()
    .map((row) => [row.bestSubject, row.bestGrade, row.secondSubject, row.secondGrade]);
  expect(found).toEqual([
    ["biology", 6, "math", 9],
    ["math", 5, "art", 10],
    ["math", 10, "biology", 5],
    ["biology", 7, null, null],
    [null, null, null, null],
  ]);
  expect(() => bestSubjects([{ ...rows[0], wish: "law" }], options)).toThrow(
    /row 1: "law" is not in/,
  );
  expect(() => bestSubjects([{ ...rows[0], art: -1 }], options)).toThrow(
    /"art", row 1: -1 is below 0/,
  );
  expect(() =>
    bestSubjects(rows, { ...options, subjectWeights: [...subjectWeights, subjectWeights[0]] }),
  ).toThrow(/row 4.*two weights/);
});

it("describeGroups describes everyone, each group and the blanks", () => {
  const data = { x: [1, 2, 3, 4, 5, null, 7, 9], g: ["a", "a", "a", "a", "a", "a", "b", null] };
  const table = describeGroups(data, "x", { groups: "g" });
  expect(table.column("group")).toEqual(["all", "a", "b", null]);
  expect(filter(table, (row) => row.group === "a").toRows()[0]).toMatchObject({
    n: 5,
    missing: 1,
    share: 0.75,
    mean: 3,
    sd: Math.sqrt(2.5),
    standardError: expect.closeTo(Math.sqrt(0.5), 12),
    p10: 1.4,
    p75: 4,
  });
});
