import fc from "fast-check";
import { expect, it } from "vitest";
import { parseCsv } from "../csv/parse-csv";
import { AdmError } from "../errors/adm-error";
import { labelsAlone, levelsAlone, numbersAlone } from "./cells-alone";
import { toTable } from "./data";
import { take } from "./verbs";

function readings(table, rows) {
  const kept = take(table, rows);
  const { codes, labels } = labelsAlone(kept, "x");
  return {
    labels: Array.from(codes, (code) => labels[code]),
    numbers: [{}, { min: 0, max: 10 }].map((bounds) =>
      [...numbersAlone(kept, "x", bounds)].map((x) => x + 0),
    ),
    levels: [
      [1, 7.5, 1250],
      ["true", "no", "7,5", "1.10", "1.1", "007", "NA"],
    ].map((levels) => [...levelsAlone(kept, "x", levels)]),
  };
}

it("reads decimal points in a semicolon file, with or without an odd row", () => {
  for (const odd of ["", "Bo;exempt\n", "Bo;1,5\n"]) {
    const table = parseCsv(`name;x\nAda;7.5\n${odd}Cy;7.125\nDi;2.25\n`);
    const values = [...numbersAlone(table, "x", { min: 0, max: 10 })];
    expect([values[0], ...values.slice(-2)]).toEqual([7.5, 7.125, 2.25]);
  }
  const answers = toTable({ x: [true, false, "unknown"] });
  expect([...numbersAlone(answers, "x")]).toEqual([1, 0, NaN]);
  expect([...levelsAlone(answers, "x", ["no", "yes"])]).toEqual([1, 0, -1]);
});

it("reads each cell of a file the same, whatever one more row holds", () => {
  const cell = fc.constantFrom(
    ...[
      "1",
      "0",
      "-0",
      "7.5",
      "7,5",
      "1.250",
      "1,250",
      "1.1",
      "1.10",
      "007",
      "1e+05",
      "12E3",
      "8%",
    ],
    ...["1.234,5", "0.12345678901234567891", "NA", '"NA"', ".", "", "exempt", "TRUE", "Inf", "+5"],
  );
  const row = fc.tuple(cell, cell);
  let compared = 0;
  const isSame = (rows, odd, at, separator) => {
    const read = (list) => {
      const quote = (text) => (text.includes(separator) ? `"${text}"` : text);
      const lines = list.map((cells, i) => [`p${i}`, ...cells].map(quote).join(separator));
      return parseCsv([["id", "x", "y"].join(separator), ...lines].join("\n"));
    };
    const place = at % (rows.length + 1);
    let tables;
    try {
      tables = [read(rows), read(rows.toSpliced(place, 0, odd))];
    } catch (error) {
      return void expect(error).toBeInstanceOf(AdmError);
    }
    compared++;
    const own = [...rows.keys()];
    const shifted = own.map((i) => (i < place ? i : i + 1));
    expect(readings(tables[1], shifted)).toEqual(readings(tables[0], own));
  };
  const rows = fc.array(row, { minLength: 1, maxLength: 3 });
  const separator = fc.constantFrom(",", ";", "\t");
  fc.assert(fc.property(rows, row, fc.nat(), separator, isSame), { seed: 4, numRuns: 800 });
  expect(compared).toBeGreaterThan(600);
});

it("reads each of a caller's cells the same, whatever one more holds", () => {
  const value = fc.oneof(
    fc.double(),
    fc.constantFrom(
      true,
      false,
      null,
      1.125,
      7.5,
      1e21,
      1e-7,
      5n,
      "7,5",
      " 1",
      "unknown",
      new Date(0),
    ),
  );
  const isSame = (values, odd) => {
    const own = [...values.keys()];
    const rows = [...values, odd].map((x) => ({ x }));
    expect(readings(toTable(rows), own)).toEqual(readings(toTable({ x: values }), own));
  };
  const values = fc.array(value, { minLength: 1, maxLength: 3 });
  fc.assert(fc.property(values, value, isSame), { seed: 5, numRuns: 1000 });
});
