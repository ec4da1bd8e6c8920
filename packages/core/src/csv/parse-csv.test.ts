import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { AdmError } from "../errors/adm-error";
import { toTable } from "../table/data";
import { labelsOf, numbersOf } from "../table/roles";
import { parseCsv, readCsv } from "./parse-csv";
import { toCsv } from "./to-csv";

const rowsOf = (text, options?) => parseCsv(text, options).toRows();
const labels = (table, name) => {
  const column = labelsOf(table, name);
  return Array.from(column.codes, (code) => column.labels[code] ?? null);
};

describe("a file as people save it", () => {
  const clean = "id,name,gpa\nA1,Åse,7.5\nA2,Bo,1234.25\n";
  it.each([
    ["CR LF and a byte order mark", `\ufeff${clean.replaceAll("\n", "\r\n")}`],
    ["CR alone", clean.replaceAll("\n", "\r")],
    ["no last line break", clean.trim()],
    ["tabs", clean.replaceAll(",", "\t")],
    ["spaces around cells", clean.replaceAll(",", " , ")],
    ["all quoted", '"id","name","gpa"\n"A1","Åse","7.5"\n"","",""\n"A2", "Bo" ,"1234.25"'],
    ["decimal commas", "id;name;gpa\nA1;Åse;7,5\nA2;Bo;1234,25\n"],
    ["quoted decimal commas", 'id,name,gpa\nA1,Åse,"7,5"\nA2,Bo,"1234,25"\n'],
    ["thousands points", "id;name;gpa\nA1;Åse;7,5\nA2;Bo;1.234,25\n"],
    ["thousands spaces", "id;name;gpa\nA1;Åse;7,5\nA2;Bo;1\u00a0234,25\n"],
    ["thousands commas", 'id,name,gpa\nA1,Åse,7.5\nA2,Bo,"1,234.25"\n'],
    ["exponents", "id,name,gpa\nA1,Åse,7.5e0\nA2,Bo,1.23425E+03\n"],
    ["a title", `Applicants, 2026\n\n${clean}`],
    ["a padded title and export details", `Applicants,,\nExported:,2026-07-01,\n,,\n${clean}`],
    ["a separator line", `sep=;\n${clean.replaceAll(",", ";")}`],
    ["empty rows", "\nid,name,gpa\n\nA1,Åse,7.5\n  \nA2,Bo,1234.25\n,,\n\n"],
    ["a last empty column", clean.replaceAll("\n", ",\n")],
  ])("%s", (_, text) => {
    expect(rowsOf(text)).toEqual([
      { id: "A1", name: "Åse", gpa: 7.5 },
      { id: "A2", name: "Bo", gpa: 1234.25 },
    ]);
  });

  it("reads a mark that could go either way by the file's other numbers", () => {
    expect(rowsOf("a;b\n1.250;0,5")).toEqual([{ a: 1250, b: 0.5 }]);
    expect(rowsOf("a;b\n1.250;0.5")).toEqual([{ a: 1.25, b: 0.5 }]);
    expect(rowsOf('a,b\n"1,250",0.5')).toEqual([{ a: 1250, b: 0.5 }]);
    expect(rowsOf("a;b\n1,250;2")).toEqual([{ a: 1.25, b: 2 }]);
    expect(rowsOf("a;b\n1.250;2", { decimal: "," })).toEqual([{ a: 1250, b: 2 }]);
    expect(() => parseCsv("a;b\n9;1\n1.250;2")).toThrow('column "a", row 3: "1.250" is ambiguous');
    expect(() => parseCsv('a,b\n"1,250",2')).toThrow("ambiguous");
  });

  it("reads missing marks in numbers, and an unquoted NA in text", () => {
    expect(rowsOf('n,t,u\nNA,"x",NA\n1,NA,SE')).toEqual([
      { n: null, t: "x", u: null },
      { n: 1, t: null, u: "SE" },
    ]);
    expect(rowsOf("n,t\n-99,?\n1,a", { missing: ["-99", "?"] })).toEqual([
      { n: null, t: null },
      { n: 1, t: "a" },
    ]);
  });

  it("lets a wide list stop early", () => {
    expect(rowsOf("id,choice1,choice2\nA,x\nB,y,z")[0]).toEqual({
      id: "A",
      choice1: "x",
      choice2: null,
    });
  });

  it("reads another encoding when told", () => {
    const bytes = Buffer.from("id,name\n1,Åse", "latin1");
    expect(rowsOf(bytes, { encoding: "windows-1252" })).toEqual([{ id: 1, name: "Åse" }]);
    expect(() => parseCsv(bytes)).toThrow(/column "name", row 2: .* is not UTF-8/);
    expect(() => parseCsv(Buffer.from("id,name\n1,a", "utf16le"))).toThrow(
      "not a CSV file in UTF-8",
    );
    const signs = Uint8Array.of(0x61, 10, 0x80, 0x9a);
    expect(rowsOf(signs, { encoding: "windows-1252" })).toEqual([{ a: "€š" }]);
  });
});

describe("ids keep their spelling", () => {
  it.each([
    [["7", "007"]],
    [["1234567890123456789", "1234567890123456788"]],
    [["1.1", "1.10", "1"]],
    [["12000", "12E3", "+5"]],
    [["1.50", "Na", "1e+05", "x"]],
  ])("%j", (ids) =>
    expect(labels(parseCsv(`id,n\n${ids.map((id) => `${id},1`).join("\n")}`), "id")).toEqual(ids),
  );

  it("follows `types`", () => {
    expect(rowsOf("a,b\n7,007", { types: { a: "text", b: "number" } })).toEqual([{ a: "7", b: 7 }]);
    expect(() => parseCsv("gpa,b\n7,1", { types: { gap: "text" } })).toThrow('Did you mean "gpa"');
  });
});

describe("bad files", () => {
  it.each([
    ["", "f.csv: the file is empty"],
    ["a,b\n1,2\n3", 'f.csv, column "b", row 3: the row ends before this column'],
    ["a,b\nx,7,5", 'row 2: "5" stands beyond'],
    ["gpa\n7,5\n8,5", 'the header may be row 1 ("gpa") or row 2'],
    ['a,b\n1,2\n"x,2\n3,4', "row 3: a quote opens"],
    ['a,b\n"x"y,2', 'column "a", row 2: text follows a closing quote'],
    ["a,a\n1,2", "two columns have this name"],
  ])("%j", (text, message) => {
    expect(() => parseCsv(text, { name: "f.csv", separator: "," })).toThrow(message);
  });

  it("does not take one column of decimal commas for two", () => {
    expect(rowsOf("gpa\n7,5\n8,25")).toEqual([{ gpa: 7.5 }, { gpa: 8.25 }]);
  });

  it("numbers rows as a spreadsheet does", () => {
    const table = parseCsv('Title\n\nid,score\n"A\n1",1\n\nA2,high', { name: "f.csv" });
    expect(() => numbersOf(table, "score")).toThrow(
      'f.csv, column "score", row 6: "high" is not a number.',
    );
  });

  it("throws only AdmErrors", () => {
    const pieces = fc.array(fc.constantFrom(...',;\t"\n\r .-01aé', "NA", "e+1", "sep="), {
      maxLength: 25,
    });
    const survives = (parts) => {
      try {
        expect(parseCsv(parts.join("")).toRows().length).toBeLessThanOrEqual(parts.length);
      } catch (error) {
        expect(error).toBeInstanceOf(AdmError);
      }
    };
    fc.assert(fc.property(pieces, survives), { seed: 1, numRuns: 5000 });
  });
});

describe("toCsv", () => {
  it("keeps text from running as a formula", () => {
    expect(toCsv({ a: ["=1+1", "-5", "@x"], b: [-5, 1, null] })).toBe(
      "a,b\n'=1+1,-5\n-5,1\n'@x,\n",
    );
  });

  it("is undone by parseCsv", () => {
    const text = fc.string({ unit: fc.constantFrom(..."ab,;\"'\n\r =-é1"), minLength: 1 });
    const row = fc.record({
      id: fc.nat(),
      text: fc.option(text),
      value: fc.option(fc.double({ noNaN: true }).map((x) => x + 0)),
    });
    const returns = (rows) =>
      void expect(rowsOf(toCsv(rows), { types: { text: "text", value: "number" } })).toEqual(
        toTable(rows).toRows(),
      );
    fc.assert(fc.property(fc.array(row, { minLength: 1 }), returns), { seed: 2, numRuns: 1000 });
  });
});

describe("readCsv", () => {
  const rows = Array.from({ length: 90_000 }, (_, i) => ({
    id: `é${i}`,
    note: `two\r\n"lines" ${i % 7}`,
    score: i / 8,
  }));
  const bytes = Buffer.from(toCsv(rows).replaceAll(/(\d)\n/g, "$1\r\n"));

  it.each([4099, 1_048_577])("gives the same table from pieces of %i bytes", async (size) => {
    async function* pieces() {
      for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
    }
    const table = await readCsv(pieces());
    expect(toCsv(table) === toCsv(rows)).toBe(true);
    expect(table.source.rowStarts?.[0]).toEqual([0, 2]);
    expect(table.source.rowStarts?.[1]?.[0] ?? rows.length).toBe(rows.length);
  });

  it("reads a stream that has a `stream` of its own, as an HTTP/2 request does", async () => {
    const request = {
      stream: {},
      async *[Symbol.asyncIterator]() {
        yield "seats\n3\n";
      },
    };
    expect((await readCsv(request)).toRows()).toEqual([{ seats: 3 }]);
  });

  it("reads a File and takes its name", async () => {
    await expect(readCsv(new File(["a,b\n1"], "mine.csv"))).rejects.toThrow("mine.csv");
    expect((await readCsv(new Blob([bytes]))).rowCount).toBe(rows.length);
  });
});

describeShared("a published file", () => {
  it("reads as its cleaned copy does", () => {
    const raw = parseCsv(readShared("data/student-success-raw.csv"));
    expect(raw.rowCount).toBe(parseCsv(readShared("data/student-success.csv")).rowCount);
    expect(raw.column("Admission grade")[0]).toBe(127.3);
  });
});

it("keeps apart labels that share a hash, as some of so many do", () => {
  const ids = Array.from(
    { length: 200_000 },
    (_, i) => `x${Math.imul(i, 0x2545f491) >>> 0}y${i % 7}`,
  );
  const read = parseCsv(`id\n${[...ids, ...ids.toReversed()].join("\n")}`).column("id");
  expect(read.every((id, row) => id === ids[Math.min(row, read.length - 1 - row)])).toBe(true);
  expect(read.length).toBe(2 * ids.length);
});
