import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { AdmError } from "../errors/adm-error";
import { restore, save } from "../saving/saved";
import {
  buildDesign,
  denseColumns,
  encodeRows,
  encodingSchema,
  evaluateOutcome,
  linearPredictor,
} from "./index";

const data = {
  y: [1, 2, 3, 4, 5, 7],
  x: [1, 2, 4, 8, 9, 12],
  z: [0, 1, 0, 1, 1, 3],
  f: ["b", "a", "c", "a", "b", "a"],
  g: ["u", "u", "u", "v", "v", "v"],
  "my col": [3, 1, 4, 1, 5, 9],
};
const design = (formula, options = {}, from = data) =>
  buildDesign(from, formula, { caller: "fit", effects: true, ...options });
const columns = (rows) => denseColumns(rows).map((column) => [...column]);

describe("terms, as R's model.matrix gives them", () => {
  it.each([
    ["y ~ x + f", "(Intercept) x f[b] f[c]"],
    ["y ~ 0 + x + f + g", "x f[a] f[b] f[c] g[v]"],
    ["y ~ x - 1", "x"],
    ["y ~ -1 + x", "x"],
    ["y ~ x:z + x", "(Intercept) x x:z"],
    ["y ~ f * g", "(Intercept) f[b] f[c] g[v] f[b]:g[v] f[c]:g[v]"],
    ["y ~ g + g:x", "(Intercept) g[v] g[u]:x g[v]:x"],
    ["y ~ g / x", "(Intercept) g[v] g[u]:x g[v]:x"],
    ["y ~ x * g - g", "(Intercept) x x:g[v]"],
    ["y ~ (x + z + g)^2", "(Intercept) x z g[v] x:z x:g[v] z:g[v]"],
    ["y ~ x^2 + I( x ^ 3 ) + log(x)", "(Intercept) I(x^2) I(x^3) log(x)"],
    ["y ~ factor(z)", "(Intercept) z[1] z[3]"],
    ["y ~ factor(x, ref = 12)", "(Intercept) x[1] x[2] x[4] x[8] x[9]"],
    ['y ~ relevel(factor(f), ref = "b")', "(Intercept) f[a] f[c]"],
    ["y ~ i(f, ref = 'c') | g", "f[a] f[b]"],
    ["y ~ . - f - `my col` | g", "x z"],
  ])("%s", (formula, terms) => expect(design(formula).terms.join(" ")).toBe(terms));

  it("computes expressions and interactions", () => {
    const built = design('log(y) ~ 0 + I(-z^2 + 1) + I(f == "a" & x > 2) + `my col`:g');
    expect(built.terms[2]).toBe("my col:g[u]");
    expect(columns(built)).toEqual([
      [1, 0, 1, 0, 0, -8],
      [0, 0, 0, 1, 0, 1],
      [3, 1, 4, 0, 0, 0],
      [0, 0, 0, 1, 5, 9],
    ]);
    expect(evaluateOutcome(built.formula.outcome.name, data)).toEqual(built.y);
  });

  it("gives orthonormal polynomials and standard scores, and reuses them on new rows", () => {
    const built = design("y ~ poly(x, 3) + scale(x)");
    const [ones, ...rest] = columns(built);
    const inner = (a, b) => a.reduce((total, value, i) => total + value * b[i], 0);
    for (let j = 0; j < 3; j++) {
      expect(inner(rest[j], ones)).toBeCloseTo(0, 12);
      for (let k = 0; k < 3; k++) expect(inner(rest[j], rest[k])).toBeCloseTo(+(j === k), 12);
    }
    expect(inner(rest[3], rest[3])).toBeCloseTo(5, 12);
    const one = columns(encodeRows(built.encoding, [{ x: 8 }])).flat();
    expect(one).toEqual(columns(built).map((column) => column[3]));
  });
});

describe("rows", () => {
  it("counts and lists the rows left out, and keeps the rest aligned", () => {
    const gaps = { ...data, w: [1, 2, 0, 4, 5, 6], g: ["u", "u", "u", "v", null, "v"] };
    const built = design("y ~ log(z) + f", { weights: "w", groups: ["g"] }, gaps);
    expect(built.leftOut.causes).toEqual([
      { cause: "zero weight", count: 1 },
      { cause: "without a finite log(z)", count: 1 },
      { cause: "missing g", count: 1 },
    ]);
    expect([...built.leftOut.rows]).toEqual([0, 2, 4]);
    expect([...built.weights]).toEqual([2, 4, 6]);
    expect([...built.groups[0].codes]).toEqual([0, 1, 1]);
    expect(built.encoding.support).toEqual({ z: { min: 0.8, max: 3.2 }, f: { levels: ["a"] } });
  });

  it("gives an unseen level the average effect, and a missing one NaN", () => {
    const { encoding } = design("y ~ 0 + f:x");
    const rows = encodeRows(encoding, { f: ["c", "new", null], x: [1, 2, 3] });
    expect([...linearPredictor(rows, [6, 12, 18])]).toEqual([18, 20, NaN]);
    expect(rows.unseen).toEqual([{ name: "f", effect: "average", levels: ["new"], rows: [1] }]);
  });

  it("pools levels that miss the minimum in any period, and sends unseen ones there", () => {
    const built = design("y ~ f", { pool: { f: { minimum: 1, per: "g" } } });
    expect(built.variables[0].levels).toEqual(["(other)", "a", "b"]);
    expect([...encodeRows(built.encoding, { f: ["c", "new", "b"] }).variables[0].codes]).toEqual([
      0, 0, 2,
    ]);
    expect(design("y ~ 1 | f", { pool: { f: { minimum: 3 } } }).effects[0].levels).toEqual([
      "(other)",
      "a",
    ]);
    expect(design("y ~ f", { pool: { f: { keep: ["c"] } } }).terms).toEqual([
      "(Intercept)",
      "f[c]",
    ]);
  });

  it("keeps crossed levels apart whatever their labels hold", () => {
    const odd = { y: [1, 2], a: ["p^q", "p"], b: ["r", "q^r"] };
    expect(new Set(design("y ~ 1 | a^b", {}, odd).effects[0].levels).size).toBe(2);
  });

  it("saves an encoding, and refuses one that does not fit its formula", () => {
    const { encoding } = design("y ~ f * scale(x) | g");
    const open = (content) =>
      restore(JSON.stringify(save("e", 1, content)), "e", 1, encodingSchema());
    expect(open(encoding)).toEqual(encoding);
    expect(() => open({ ...encoding, formula: "y ~ x" })).toThrow(/does not fit/);
  });
});

describe("errors", () => {
  it.each([
    ["y ~ my col", /"col" at character 8.*backticks/],
    ["y ~ x +", /ends where a term/],
    ["y = x", /needs one "~"/],
    ["y ~ lg(x)", /Did you mean "log"/],
    ["y ~ 2 * x", /inside I\(\)/],
    ["y ~ x / 1", /inside I\(\)/],
    ["y ~ xx", /Did you mean "x"/],
    ["y ~ x | f | g", /two "\|"/],
    ["y ~ x | f:g", /school\^year/],
    ["y ~ factor(f, ref = 'd')", /no row in use has "d"/],
    ["y ~ f + factor(f)", /twice/],
    ["f ~ x", /column "f", row 1: "b" is not a number/],
    [`y ~ ${"(".repeat(500)}x`, /nests/],
    [`y ~ ${Array.from({ length: 40 }, (_, j) => `v${j}`).join("*")}`, /more than 5000 terms/],
  ])("%s", (formula, message) => expect(() => design(formula)).toThrow(message));

  it("names a stray word in a column of numbers, an infinite cell and a negative weight", () => {
    const from = (x) => ({ ...data, x });
    expect(() => design("y ~ x", {}, from([1.5, 2, "absent", 4, 5, 6]))).toThrow(/row 3: "absent"/);
    expect(() => design("y ~ x", {}, from([1, 2, 3, Infinity, 5, 6]))).toThrow(
      /row 4: it is infinite/,
    );
    expect(() => design("y ~ z", { weights: "x" }, from([1, -2, 3, 4, 5, 6]))).toThrow(
      /row 2: a weight/,
    );
  });

  it("throws nothing but AdmErrors, on any text", () => {
    const pieces =
      "y x z f g . 0 1 2 1e999 + - * : / ^ ( ) ( ) | ~ , = == ! & ` ' 'a' I( log( factor( poly( scale( ref constructor( __proto__ é";
    const soup = fc.array(fc.constantFrom(...pieces.split(" ")), { maxLength: 9 });
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 4 },
        fc.constantFrom("x", "z", "f", "g", ".", "0", "1", "2", "'a'"),
        fc
          .tuple(tie("tree"), fc.constantFrom(..."+-*:/^|,=<"), tie("tree"))
          .map((parts) => parts.join("")),
        fc
          .tuple(fc.constantFrom("", "-", "I", "log", "factor", "poly", "scale"), tie("tree"))
          .map(([name, inner]) => `${name}(${inner})`),
      ),
    }));
    const texts = fc.oneof(
      fc.string(),
      soup.map((parts) => `y ~ ${parts.join(" ")}`),
      tree.map((text) => `y ~ ${text}`),
    );
    const property = fc.property(texts, (text) => {
      let built;
      try {
        built = design(text);
      } catch (error) {
        return void expect(error).toBeInstanceOf(AdmError);
      }
      const again = columns(encodeRows(built.encoding, data));
      expect(again.map((column) => Array.from(built.rows, (row) => column[row]))).toEqual(
        columns(built),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 6000 });
  });
});
