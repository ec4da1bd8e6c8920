import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseCsv } from "../csv/parse-csv";
import { AdmError } from "../errors/adm-error";
import { toTable } from "../table/data";
import { compileRule } from "./compile-rule";

function run(text, applicants, programs?) {
  const tableOf = (data) => (typeof data === "string" ? parseCsv(data) : toTable(data));
  const sources = [{ name: "applicant", table: tableOf(applicants) }];
  if (programs) sources.push({ name: "program", table: tableOf(programs) });
  return [...compileRule(text).evaluate({ rowCount: sources[0].table.rowCount, sources })];
}

const PEOPLE = {
  gpa: [7, 9],
  exam: [8, null],
  age: [19, 25],
  staff: ["Yes", "no"],
  sex: [1, 2],
  year: [2004, 2005],
  born: ["2004-12-31", "2005-01-01"],
  sent: ["2024-04-02 01:40:03", "2024-04-03T00:00:00Z"],
  share: ["8.1%", "12 %"],
  معدل: [17, 19],
  "exam.score": [1, 2],
  in: [1, 0],
};

describe("a rule means what its author meant", () => {
  it.each([
    ["gpa * 60% + (exam ?? 8) * 40%", [7.4, 8.6]],
    ["60 % * gpa - 40%*gpa", [1.4, 1.8]],
    ["gpa * (1 + 10%) * (100% - 50%)", [3.85, 4.95]],
    ["not age > 21", [1, 0]],
    ["NOT age > 21 AND not gpa == 9 or FALSE", [1, 0]],
    ["not not 18 <= age - 1 <= 21", [1, 0]],
    ["2 * not staff", [0, 2]],
    ["exam ?? -1", [8, -1]],
    ["exam ?? (0.5 * gpa)", [8, 4.5]],
    ["exam ?? 0 > 5", [1, 0]],
    ['gpa # note, 0,5 "\n+ 100 # more', [107, 109]],
    ["clamp(gpa,0,8) + if(age>21,1,0) + oneOf(age,18,19)", [8, 9]],
    ["round(gpa*0.66,1)", [4.6, 5.9]],
    ["gpa × 2 − 1 ≥ 14", [0, 1]],
    ['born >= "2005-01-01"', [0, 1]],
    ['born < "1.1.2005" and born == "31 Dec 2004"', [1, 0]],
    ['"2005-01-02" - born + year(born) + month(born) + day(born)', [2049, 2008]],
    ['sent <= "2024-04-02"', [1, 0]],
    ['sent <= "2024-04-02 01:40"', [0, 0]],
    ["born", [12783, 12784]],
    ["staff ? 2 : 0", [2, 0]],
    ["staff ? 2 : -1", [2, -1]],
    ["if(gpa + 1 > 9, 2, 0)", [0, 2]],
    ["(gpa + 1 > 9) ? 2 : 0", [0, 2]],
    ['staff == true and staff == "yes" and in == "yes"', [1, 0]],
    ["share * 100", [8.1, 12]],
    ["share > 10%", [0, 1]],
    ["معدل + ۱۰", [27, 29]],
    ["exam.score + in", [2, 2]],
    ['(age > 21 ? "old" : "young") == "old"', [0, 1]],
  ])("%s", (text, expected) => expect(run(text, PEOPLE)).toEqual(expected));
});

describe("a rule with two readings is refused, with the text to write", () => {
  it.each([
    ["gpa + 10%", "gpa * 110%"],
    ["gpa - (staff ? 10% : 0)", "gpa * 110%"],
    ["gpa + share", "gpa * 110%"],
    ["gpa % 2", "mod"],
    ["10 % 3", "side by side"],
    ["age >= 80%", "Write 80 or 0.8"],
    ["share >= 10", "Write 10%"],
    ["not gpa * 2", "where `not` ends"],
    ["1 + not age > 21", "where `not` ends"],
    ["exam ?? 0.5 * gpa", "exam ?? (0.5 * gpa)"],
    ["gpa + exam ?? 0", "how far ??"],
    ["staff ?? age > 21", "how far ??"],
    ["round(gpa * 0,6)", "decimal comma. Write decimals with a point, as in 0.6"],
    ["min(gpa, 8,5)", "as in 8.5"],
    ["if(staff, 0,5, 1)", "as in 0.5"],
    ["oneOf(gpa, 7,5)", "as in 7.5"],
    ["gpa > 1,000", "1000 for thousands"],
    ["gpa > 1 000", "thousands separator"],
    ["year >= 2005-01-01", "date in quotes"],
    ["year >= 1/1/2005", "date in quotes"],
    ['year >= "2005-01-01"', "year holds numbers"],
    ["born >= 2005", "year(born)"],
    ['born >= "01/02/2005"', "day or the month first"],
    ["born * 2", "a date can be compared"],
    ["age == 18-21", "18 <= age <= 21"],
    ["age == 19 or 25", "oneOf"],
    ["age in (19, 25)", "oneOf"],
    ["gpa + staff ? 2 : 0", "gpa + (staff ? 2 : 0)"],
    ["staff ? 2 : 0 + gpa", "gpa + (staff ? 2 : 0)"],
    ["staff ? 2 : 1 + gpa", "gpa + (staff ? 2 : 0)"],
    ["staff ? 1.2 : 0.8 * gpa", "gpa + (staff ? 2 : 0)"],
    ["gpa + age > 21 ? 2 : 0", "gpa + (age > 21 ? 2 : 0)"],
    ["gpa * age > 21 ? 1.1 : 1", "gpa + (age > 21 ? 2 : 0)"],
    ["gpa + age > 21 and staff ? 2 : 0", "gpa + (age > 21 ? 2 : 0)"],
    ["sex ? 1 : 0", "sex == 1"],
    ["gpa + 30 * sex == 1", "2 * (staff == 1)"],
    ["1 < gpa > 2", "run one way"],
    ["2 ^ 3 ^ 2", "(a ^ b) ^ c"],
    ["gpa\nexam", "side by side"],
    ["max(gpa; age)", "a comma between arguments"],
    ["0x10", "side by side"],
    ["1:3", "one expression"],
    ["gpa +", 'unexpected end of expression, at "gpa +"'],
    ["gpa * 1e40 + age", "tieBreaks"],
    ["gpa * 10^30 + age", "tieBreaks"],
  ])("%s", (text, message) => expect(() => run(text, PEOPLE)).toThrow(message));
});

describe("two columns compare by their role", () => {
  it("folds categories as it does a literal", () => {
    const zones = { zone: ["NORTH", "north ", "Sør", "east"] };
    const programs = { zone: ["North", "North", "SØR.", "West"] };
    expect(run("applicant.zone == program.zone", zones, programs)).toEqual([1, 1, 1, 0]);
    expect(run('zone == "North"', zones)).toEqual([1, 1, 0, 0]);
  });

  it("compares ids as text, and a blank with nothing", () => {
    const people = "id,sibling_at\na,1.1\nb,1.1\nc,\n";
    const programs = "program,seats\n1.1,1\n1.10,1\n2,1\n";
    for (const side of ["sibling_at", "(sibling_at ?? 0)", '(sibling_at ?? "none")'])
      expect(run(`${side} == program`, people, programs)).toEqual([1, 0, 0]);
    expect(run("program == 1.10", people, programs)).toEqual([0, 1, 0]);
    expect(() => run("sibling_at != program", people, programs)).toThrow('(sibling_at ?? "none")');
    expect(run('(sibling_at ?? "none") != program', people, programs)).toEqual([0, 1, 1]);
    expect(run("at == program", "id,at\na,7.0\nb,\n", { program: ["7", "007"] })).toEqual([1, 0]);
    expect(() => run("at == program", { at: ["law"] }, { program: ["Law"] })).toThrow("alike");
    expect(() => run("program == 7", { at: [1] }, { program: ["007"] })).toThrow('mean "007"');
  });

  it("finds the code 03 by its number, and refuses it beside a column that lost the zero", () => {
    expect(run("county == 3", { county: ["03", "11"] })).toEqual([1, 0]);
    expect(() => run("a == b", { a: ["03", "11"], b: [3, 11] })).toThrow("Spell them alike");
  });

  it("asks whether 1.1 and 1.10 are codes, outside an id", () => {
    const [people, programs] = ["id,at\na,1.1\nb,1.1\n", "school,seats\n1.1,1\n1.10,1\n"];
    expect(() => run("at == school", people, programs)).toThrow("text(at) == text(school)");
    expect(run("text(at) == text(school)", people, programs)).toEqual([1, 0]);
    expect(run("number(at) == number(school)", people, programs)).toEqual([1, 1]);
    expect(run("at == school", { at: [3, null] }, { school: [3, 3] })).toEqual([1, 0]);
  });

  it("compares dates as dates, and answers as answers", () => {
    const people = { a: ["2005-02-01", "2005-01-25"], b: ["01/02/2005", "26/01/2005"] };
    expect(run("(a == b) + 2 * (a < b)", people)).toEqual([1, 2]);
    expect(() => run("b", { b: ["01/02/2005"] })).toThrow(/row 1: .* day or the month first/);
    expect(() => run("b", { b: ["2005-01-01", "2005-02-30"] })).toThrow(/row 2: .* not a date/);
    expect(run("a == b", { a: ["ja", "nei"], b: [true, true] })).toEqual([1, 0]);
  });
});

it("never ties scores for lack of digits", () => {
  const people = { total: 512.5, exam: 88, g12: 17.5 };
  const rows = [15.1, 15.2, 15.1, 15].map((g11) => ({ ...people, g11 }));
  for (const sign of ["", "0 - 1e18 + "]) {
    const [a, b, c, d] = run(`${sign}total*1e15 + exam*1e10 + g12*1e5 + g11`, rows);
    expect([d < a, a === c, a < b]).toEqual([true, true, true]);
  }
  const [low, high] = run("gpa + draw / 1e18", { gpa: [7, 7], draw: [1, 2] });
  expect(high).toBeGreaterThan(low);
  expect(new Set(run("a / 3 + b / 3", { a: [0.1, 0.4, 0.7], b: [0.9, 0.6, 0.3] })).size).toBe(1);
});

describe("generated rules, written as people write them", () => {
  const row = { gpa: 7, exam: 8.5, age: 22, bonus: null, staff: "yes", rural: "no" };
  // Each tree has its tokens and the value that its author means. A higher level binds tighter, as
  // people expect, and an operand gets parentheses only where that expectation needs them.
  const leaf = (text, value) => ({ tokens: [text], value, level: 9 });
  const inside = (tree, level) => (tree.level >= level ? tree.tokens : ["(", ...tree.tokens, ")"]);
  const OPERATORS = {
    "+": [5, (a, b) => a + b],
    "-": [5, (a, b) => a - b],
    "*": [6, (a, b) => a * b],
    ">": [4, (a, b) => (Math.abs(a - b) < 1e-9 ? 0 : +(a > b))],
    "<=": [4, (a, b) => (Math.abs(a - b) < 1e-9 ? 1 : +(a <= b))],
    and: [2, (a, b) => +(a && b)],
    or: [1, (a, b) => +(a || b)],
  };
  const binary = (signs, left, right) =>
    fc.tuple(fc.constantFrom(...signs), left, right).map(([sign, a, b]) => {
      const [level, compute] = OPERATORS[sign];
      const tokens = [...inside(a, level), sign, ...inside(b, level + 1)];
      return { tokens, value: compute(a.value, b.value), level };
    });
  const atom = fc.oneof(
    fc.constantFrom("gpa", "exam", "age").map((name) => leaf(name, row[name])),
    fc.integer({ min: 0, max: 300 }).map((n) => leaf(String(n / 10), n / 10)),
  );
  const percent = fc.integer({ min: 1, max: 120 }).map((n) => leaf(`${n}%`, n / 100));
  const { number } = fc.letrec((tie) => ({
    number: fc.oneof(
      { maxDepth: 4, depthIdentifier: "rule" },
      atom,
      binary(["+", "-", "*"], tie("number"), tie("number")),
      binary(["*"], tie("number"), percent),
      binary(["*"], percent, tie("number")),
      tie("number").map((a) => ({ tokens: ["-", ...inside(a, 7)], value: -a.value, level: 7 })),
      fc.tuple(fc.constantFrom("exam", "bonus"), tie("number")).map(([name, b]) => ({
        tokens: [name, "??", ...inside(b, 5)],
        value: row[name] ?? b.value,
        level: 0.5,
      })),
      fc.tuple(tie("number"), tie("number")).map(([a, b]) => ({
        tokens: ["max", "(", ...a.tokens, ",", ...b.tokens, ")"],
        value: Math.max(a.value, b.value),
        level: 9,
      })),
      fc.tuple(tie("test"), tie("number"), tie("number")).map(([test, a, b]) => ({
        tokens: [...test.tokens, "?", ...inside(a, 1), ":", ...inside(b, 1)],
        value: test.value ? a.value : b.value,
        level: 0,
      })),
    ),
    test: fc.oneof(
      { maxDepth: 4, depthIdentifier: "rule" },
      fc.constantFrom(leaf("staff", 1), leaf("rural", 0)),
      binary([">", "<="], tie("number"), tie("number")),
      binary(["and", "or"], tie("test"), tie("test")),
      tie("test").map((a) => ({ tokens: ["not", ...inside(a, 3)], value: 1 - a.value, level: 3 })),
    ),
  }));
  const gaps = fc.array(
    fc.constantFrom("", "", " ", " ", "  ", "\t", "\n", "\r\n", " # a, 1,5\n"),
    {
      minLength: 7,
    },
  );

  it("give an independent evaluator's value, or an AdmError", () => {
    let accepted = 0;
    const agrees = ({ tokens, value }, spacing) => {
      const text = tokens.reduce((sofar, token, i) => {
        const needsGap = /[\w%]$/.test(sofar) && /^\w/.test(token);
        return sofar + (spacing[i % spacing.length] || (needsGap ? " " : "")) + token;
      }, "");
      let got;
      try {
        [got] = run(text, [row]);
      } catch (error) {
        return void expect(error).toBeInstanceOf(AdmError);
      }
      accepted++;
      expect(Math.abs(got - value), text).toBeLessThan(1e-9 * Math.max(1, Math.abs(value)));
    };
    fc.assert(fc.property(number, gaps, agrees), { seed: 3, numRuns: 2000 });
    expect(accepted).toBeGreaterThan(1200);
  });
});
