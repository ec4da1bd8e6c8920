import { readFileSync } from "node:fs";
import * as flechette from "@uwdata/flechette";
import * as arrow from "apache-arrow";
import * as arquero from "arquero";
import { unzipSync, zipSync } from "fflate";
import { writeXlsx } from "hucre/xlsx";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { sharedPath } from "../../../../scripts/testing/shared";
import { parseCsv } from "../csv/parse-csv";
import { AdmError } from "../errors/adm-error";
import { toTable } from "../table/data";
import { numbersOf } from "../table/roles";
import { select } from "../table/verbs";
import { readTable, sheetNames } from "./read-table";

const workbook = (...sheets) => writeXlsx({ sheets });
const rowsOf = async (file, options?) => (await readTable(await file, options)).toRows();

describe("a workbook", () => {
  const rows = [
    ["Applicants, 2026"],
    [],
    [null, "id", "born", "gpa", "staff", "note"],
    [null, "007", new Date("2005-01-31"), 7.125, true, "=1+1"],
    [null, 7, new Date("2004-12-01T08:30:00Z"), "high", false, 'a, "b"'],
    [],
    [null, "Source: admissions office"],
  ];

  it("is read as CSV is, and errors name its sheet and row", async () => {
    const table = await readTable(new File([await workbook({ name: "People", rows })], "a.xlsx"));
    expect(table.toRows()).toEqual([
      { id: "007", born: "2005-01-31", gpa: "7.125", staff: 1, note: "=1+1" },
      { id: "7", born: "2004-12-01T08:30:00.000Z", gpa: "high", staff: 0, note: 'a, "b"' },
    ]);
    expect(table.source.layout).toMatchObject({ format: "xlsx", sheet: "People", headerRow: 3 });
    expect(table.source.layout?.passedOver.map(({ row }) => row)).toEqual([1, 7]);
    expect(() => numbersOf(table, "gpa")).toThrow('a.xlsx, sheet "People", column "gpa", row 5');
  });

  it("needs `sheet` where several hold something", async () => {
    const one = { name: "One", rows: [["a"], [1]] };
    const others = [
      { name: "Empty", rows: [] },
      { ...one, name: "Old", hidden: true },
    ];
    expect(await rowsOf(workbook(...others, one))).toEqual([{ a: 1 }]);
    const wide = {
      name: "Data",
      rows: [
        ["a", "b"],
        [1, 2],
      ],
    };
    expect(await rowsOf(workbook({ name: "Read me", rows: [["Notes"]] }, wide))).toEqual([
      { a: 1, b: 2 },
    ]);
    const two = await workbook(one, { name: "Two", rows: [["b"], [2]] });
    expect(await sheetNames(two)).toEqual(["One", "Two"]);
    expect(await rowsOf(two, { sheet: "two" })).toEqual([{ b: 2 }]);
    await expect(readTable(two)).rejects.toThrow('the sheets "One", "Two"');
    await expect(readTable(two, { sheet: "Too" })).rejects.toThrow('Did you mean "Two"');
  });

  it("gives each cell what a person sees in it", async () => {
    const sheet = (formula) => ({
      name: "S",
      rows: [
        ["id", "zone", "sum", "text"],
        [7, "north", 1, "7,5"],
        [8, null, 2, "1,250"],
      ],
      merges: [{ startRow: 1, endRow: 2, startCol: 1, endCol: 1 }],
      cells: new Map([
        ["1,0", { value: 7, style: { numFmt: "000" } }],
        ["1,2", formula],
      ]),
    });
    const computed = { formula: "0.1+0.2", formulaResult: 0.1 + 0.2 };
    expect(await rowsOf(workbook(sheet(computed)))).toEqual([
      { id: "007", zone: "north", sum: 0.3, text: 7.5 },
      { id: "8", zone: "north", sum: 2, text: 1.25 },
    ]);
    const pending = workbook(sheet({ formula: "A2*2", value: null }));
    await expect(rowsOf(pending)).rejects.toThrow(/row 2: .* never computed/);
    const doubtful = workbook({
      name: "S",
      rows: [
        ["a", "b"],
        [0.5, "1,250"],
      ],
    });
    await expect(rowsOf(doubtful)).rejects.toThrow("ambiguous");
  });

  it("is refused if it unpacks past the limit, or to more than it declares", async () => {
    const entries = unzipSync(await workbook({ name: "S", rows: [["a"], [1]] }));
    const name = "xl/worksheets/sheet1.xml";
    const bomb = Buffer.from(zipSync({ ...entries, [name]: new Uint8Array(21e6) }, { level: 1 }));
    await expect(readTable(bomb)).rejects.toMatchObject({ code: "limit-exceeded" });
    for (const declared of [0, 100]) {
      bomb.writeUInt32LE(declared, bomb.lastIndexOf(name) - 22);
      await expect(readTable(bomb)).rejects.toThrow(/limit/);
    }
  });
});

const TYPED = [
  { id: "9007199254740993", n: 5, gpa: 7.3, born: "2005-01-31", staff: 1, zone: "sør" },
  { id: "2", n: null, gpa: null, born: null, staff: 0, zone: null },
];

describe("Parquet", () => {
  const columnData = [
    { name: "id", data: [9007199254740993n, 2n], type: "INT64" },
    { name: "n", data: [5n, null], type: "INT64" },
    { name: "gpa", data: [7.3, null], type: "FLOAT" },
    { name: "born", data: [new Date("2005-01-31"), null], type: "TIMESTAMP" },
    { name: "staff", data: [true, false], type: "BOOLEAN" },
    { name: "zone", data: ["sør", ""], type: "STRING" },
  ];

  it.each([1, 2])("keeps each cell's value, in row groups of %i", async (rowGroupSize) => {
    expect(await rowsOf(parquetWriteBuffer({ columnData, rowGroupSize }))).toEqual(TYPED);
  });

  it("follows `types` and `missing`", async () => {
    const data = [-3n, 2n ** 40n, -99n];
    const file = parquetWriteBuffer({ columnData: [{ name: "id", data, type: "INT64" }] });
    const table = await readTable(file, { types: { id: "text" }, missing: ["-99"] });
    expect(table.column("id")).toEqual(["-3", "1099511627776", null]);
  });

  it("is refused if it claims more rows than the limit", async () => {
    const data = new Int32Array(100);
    const file = Buffer.from(
      parquetWriteBuffer({ columnData: [{ name: "a", data, type: "INT32" }] }),
    );
    // The row group's count is the last 100 in the footer, in Thrift's variable-length form.
    const at = file.lastIndexOf(Buffer.from([0x16, 0xc8, 0x01])) + 1;
    const claim = Buffer.from([0x80, 0x80, 0x80, 0x80, 0x10]);
    const large = Buffer.concat([file.subarray(0, at), claim, file.subarray(at + 2)]);
    large.writeUInt32LE(file.readUInt32LE(file.length - 8) + 3, large.length - 8);
    await expect(readTable(large)).rejects.toMatchObject({ code: "limit-exceeded" });
  });
});

describe("an Arrow table is data", () => {
  const { dateDay, decimal, dictionary, float32, int64, utf8 } = flechette;
  const bytes = flechette.tableToIPC(
    flechette.tableFromArrays(
      {
        id: [9007199254740993n, 2n],
        n: [5n, null],
        gpa: [7.3, null],
        born: [new Date("2005-01-31"), null],
        staff: [true, false],
        zone: ["sør", null],
        fee: [-12.5, 0.07],
      },
      {
        types: {
          id: int64(),
          n: int64(),
          gpa: float32(),
          born: dateDay(),
          zone: dictionary(utf8()),
          fee: decimal(9, 2),
        },
        useBigInt: true,
      },
    ),
    { format: "file" },
  );
  const expected = TYPED.map((row, i) => ({ ...row, fee: [-12.5, 0.07][i] }));

  it("from Apache Arrow, as DuckDB gives it, from flechette and from a file", async () => {
    expect(toTable(arrow.tableFromIPC(bytes)).toRows()).toEqual(expected);
    expect(toTable(flechette.tableFromIPC(bytes, { useBigInt: true })).toRows()).toEqual(expected);
    expect(await rowsOf(bytes)).toEqual(expected);
    const unsafe = flechette.tableFromIPC(bytes);
    expect(() => toTable(unsafe)).toThrow(/column "id": .*useBigInt/);
    expect(select(unsafe, ["fee"]).toRows()).toEqual([{ fee: -12.5 }, { fee: 0.07 }]);
  });

  it("from Arquero, with its filter and order", () => {
    const table = arquero.table({ id: ["a", "b", "c"], n: [3, 1, 2] });
    expect(toTable(table.filter("d => d.n > 1").orderby("n")).column("id")).toEqual(["c", "a"]);
  });
});

describe("other files", () => {
  it.each([
    ["a.dta", "<stata_dta><header>", "export delimited"],
    ["old.dta", "s\u0002\u0001", "Stata"],
    ["a.csv", "$FL2@(#) IBM SPSS", "SPSS"],
    ["a.xlsx", Uint8Array.of(0xd0, 0xcf, 0x11, 0xe0), "old Excel file, or one with a password"],
    ["a.csv.gz", Uint8Array.of(0x1f, 0x8b), "Unpack"],
  ])("%s gets a way to export it", async (name, content, message) => {
    await expect(readTable(new File([content], name))).rejects.toThrow(message);
  });

  it("give an AdmError when they are cut short", async () => {
    const sheet = await workbook({ name: "S", rows: [["a"], [1]] });
    expect(() => parseCsv(sheet)).toThrow("readTable");
    const parquet = parquetWriteBuffer({ columnData: [{ name: "a", data: [1.5] }] });
    const stream = flechette.tableToIPC(flechette.tableFromArrays({ a: [1.5, 2, 3, 4] }), {});
    for (const bytes of [sheet, new Uint8Array(parquet), stream])
      await expect(readTable(bytes.slice(0, -30))).rejects.toBeInstanceOf(AdmError);
  });
});

describeShared("files that other programs wrote", () => {
  const read = (path, options?) =>
    rowsOf(readFileSync(sharedPath(`data/formats/${path}`)), options);
  const csv = (name) =>
    parseCsv(readShared(`data/rounds/nepal-pulchowk-2021/${name}.csv`)).toRows();

  it.each(["programs", "applicants", "applications"])("hold the same %s", async (name) => {
    const asText = (rows) => rows.map((row) => Object.entries(row).map(String));
    expect(await read("round.xlsx", { sheet: name })).toEqual(csv(name));
    expect(asText(await read(`parquet/${name}.parquet`))).toEqual(asText(csv(name)));
    if (name === "applications")
      expect(asText(await read("applications.arrow"))).toEqual(asText(csv(name)));
  });

  it("keep ids, dates, percentages and errors", async () => {
    expect(await read("cells.xlsx", { types: { code: "text" } })).toEqual([
      { applicant: "007", code: "1.1", born: "2005-01-31", share: 0.081, passed: 1, grade: 7.5 },
      { applicant: "7", code: "1.10", born: "2004-12-01", share: 0.5, passed: 0, grade: null },
      { applicant: "1234567890123456789", code: "2", born: null, share: 1, passed: 1, grade: null },
    ]);
  });
});
