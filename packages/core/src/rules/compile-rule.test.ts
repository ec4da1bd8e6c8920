import fc from "fast-check";
import * as math from "mathjs/lib/browser/math.js";
import { describe, expect, it } from "vitest";
import { AdmError } from "../errors/adm-error";
import { toTable } from "../table/data";
import { compileRule } from "./compile-rule";

function scopeOf(columns) {
  const table = toTable(columns, { name: "applicants.csv" });
  return {
    rowCount: table.rowCount,
    sources: [{ name: "applicant", table }],
    describeRow: (row) => `applicant "A${row + 1}"`,
  };
}
const run = (text, columns = { x: [0] }) => [...compileRule(text).evaluate(scopeOf(columns))];

describe("decimal arithmetic", () => {
  it("ties scores that are equal in decimals", () => {
    expect(run("0.6*gpa + 0.4*exam", { gpa: [7, 8], exam: [8, 6.5] })).toEqual([7.4, 7.4]);
    expect(run("0.1 + 0.2 - 0.3")).toEqual([0]);
    expect(run("x + 0.1 - x", { x: [1e9] })).toEqual([0.1]);
    expect(run("0.1 + 0.2 >= 0.3 and 0.1 + 0.2 <= 0.3 and 1/3*3 == 1")).toEqual([1]);
  });

  it("keeps apart scores that differ in the last digit", () => {
    const x = [0.1, 0.10000000000000002, 123456.123456789, 123456.123456788, 1e-30, 1e300];
    expect(run("1 * x + 0", { x })).toEqual(x);
  });

  it("rounds halves away from zero, as decimals", () => {
    expect(run("round(x, 2)", { x: [1.005, 2.675, -1.005, 1.004] })).toEqual([
      1.01, 2.68, -1.01, 1,
    ]);
    expect(run("floor(x * 100) + ceil(0.1 * 3, 1)", { x: [0.29] })).toEqual([29.3]);
    expect(run("round(1250, -2)")).toEqual([1300]);
  });

  it("gives the double nearest to mathjs's 64-digit result", () => {
    const { evaluate, bignumber } = math.default.create({ number: "BigNumber" });
    const decimal = fc
      .tuple(fc.integer({ min: -99_999, max: 99_999 }), fc.integer({ min: 0, max: 4 }))
      .map(([m, k]) => m / 10 ** k);
    const rules = [
      "0.6*a + 0.4*b - c",
      "(a + b + c) / 3",
      "a*b - 0.35*c^2",
      "max(a, b/7) - min(c, 1.1)",
      "a / (abs(b) + 0.1) + c",
    ];
    const agrees = (rule, a, b, c) => {
      const exact = evaluate(rule, { a: bignumber(a), b: bignumber(b), c: bignumber(c) });
      expect(run(rule, { a: [a], b: [b], c: [c] })[0] + 0).toBe(exact.toNumber() + 0);
    };
    fc.assert(fc.property(fc.constantFrom(...rules), decimal, decimal, decimal, agrees), {
      seed: 1,
      numRuns: 1500,
    });
  });
});

describe("the language", () => {
  it.each([
    ["x > 1 ? 10 : 20", [20, 10, 10]],
    ["if(1 < x <= 2, 1, 0)", [0, 1, 0]],
    ["not (x == 2) or x == 2 and false", [1, 0, 1]],
    ["largest(2, x, 2.5, 0)", [1, 2, 2.5]],
    ["clamp(x, 1.5, 2.5) + mean(x, 1)", [2.5, 3.5, 4.5]],
    ["x mod 2 + sqrt(x * x) + 2^-1", [2.5, 2.5, 4.5]],
    ['region == "north" ? 1 : 0', [1, 0, 1]],
    ['oneOf(Region, "South", "north")', [1, 1, 1]],
    ['applicant["family income"] +\n MAX(X, 2)', [7, 8, 10]],
  ])("%s", (text, expected) => {
    expect(
      run(text, { x: [1, 2, 3], region: ["north", "south", "north"], "family income": [5, 6, 7] }),
    ).toEqual(expected);
  });

  it("joins the applicant, the application and the program", () => {
    const repeat = (values) => Int32Array.from({ length: 3000 }, (_, i) => values[i % 4]);
    const sources = [
      {
        name: "applicant",
        table: toTable({ gpa: [7.1, 8.2], region: ["b", "a"] }),
        rows: repeat([0, 0, 1, 1]),
      },
      { name: "application", table: toTable({ essay: repeat([1, 2, 3, 4]) }) },
      {
        name: "program",
        table: toTable({ weight: [0.1, 0.2], region: ["a", "c"] }),
        rows: repeat([0, 1, 0, 1]),
      },
    ];
    const values = compileRule(
      "gpa * weight + essay + (applicant.region == program.region)",
    ).evaluate({ rowCount: 3000, sources });
    expect([...values.slice(-4)]).toEqual([1.71, 3.42, 4.82, 5.64]);
    expect(() => compileRule('region == "a"').test({ rowCount: 3000, sources })).toThrow(
      "Write applicant.region or program.region",
    );
  });
});

describe("blanks", () => {
  const data = { gpa: [7, 8], exam: [6, null], track: ["arts", null] };

  it.each([
    "gpa + exam",
    "max(gpa, exam)",
    "exam > 5 ? 1 : 0",
    "gpa > 7 ? exam : 0",
    "exam ^ 0",
    "largest(1, gpa, exam)",
  ])("%s names the applicant", (text) => {
    expect(() => run(text, data)).toThrow(
      'applicants.csv, column "exam", row 2: blank for applicant "A2"',
    );
  });

  it.each([
    ["exam ?? gpa", [6, 8]],
    ["isBlank(exam) ? 0 : exam", [6, 0]],
    ["gpa > 7 or exam > 7", [0, 1]],
    ['not isBlank(track) and track == "arts"', [1, 0]],
    ['(track ?? "none") == "arts"', [1, 0]],
  ])("%s says what to do", (text, expected) => expect(run(text, data)).toEqual(expected));

  it("needs no value outside `where`", () => {
    expect([
      ...compileRule("exam > 5").test({ ...scopeOf(data), where: Uint8Array.of(1, 0) }),
    ]).toEqual([1, 0]);
  });
});

describe("bad rules", () => {
  it.each([
    ["gap + 1", 'Did you mean "gpa"'],
    ["0,6 * gpa", "decimals with a point"],
    ["gpa > 1 && gpa < 9", "Write `and`"],
    ["gpa = 7", "Write =="],
    ["0.6 gpa", "Write *"],
    ["mx(gpa, 1)", 'Did you mean "max"'],
    ['evaluate("1")', "no function"],
    ["gpa.constructor", "no table"],
    ["1 / (gpa - 7)", 'no finite value for applicant "A1"'],
    ['track == "art"', 'never holds "art". Did you mean "arts"'],
    ["track + 1", 'row 1: "arts" is not a number'],
    ["(".repeat(9000) + "1" + ")".repeat(9000), "nests"],
    ["1+".repeat(20_000) + "1", "the limit is 20000"],
  ])("case %#", (text, message) =>
    expect(() => run(text, { gpa: [7], track: ["arts"] })).toThrow(message),
  );

  it("does not repeat work for arguments that are used twice", () => {
    expect(run(`${"abs(".repeat(80)}x${")".repeat(80)}`, { x: [-2] })).toEqual([2]);
  });

  it("throws only AdmErrors, whatever the text", () => {
    const pieces = [
      ..."()[]{}+-*/^%!?:,.;=<>&|'\"# ",
      "x",
      "t",
      "1",
      "0.5",
      "1e999",
      "??",
      "==",
      " and ",
      "not ",
      "max(",
      "round(",
      "largest(",
      "oneOf(",
      "isBlank(",
      "applicant.",
      "null",
      "text(",
      "year(",
      '"2005-01-01"',
      "__proto__",
      '"a"',
      " to ",
    ];
    const survives = (parts) => {
      try {
        expect(run(parts.join(""), { x: [1, 2], t: ["a", null] }).every(Number.isFinite)).toBe(
          true,
        );
      } catch (error) {
        expect(error).toBeInstanceOf(AdmError);
      }
    };
    fc.assert(fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 9 }), survives), {
      seed: 2,
      numRuns: 5000,
    });
  });
});
