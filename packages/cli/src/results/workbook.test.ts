import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseCsv, toTable } from "@adm/core";
import { comparePolicies } from "@adm/simulate";
import { afterAll, expect, it } from "vitest";
import { describeNeeding } from "../../../../scripts/testing/needs.fixture";
import { ZlibEntry } from "../command/zlib-entry";
import { workbookFiles } from "./workbook";
import { fitsSheet, xlsxPieces } from "./xlsx";

const scratch = mkdtempSync(join(tmpdir(), "adm-workbook-"));
afterAll(() => rmSync(scratch, { recursive: true }));

const python = ["python3", "/usr/bin/python3"].find(
  (program) => spawnSync(program, ["-c", "import openpyxl"]).status === 0,
);

/** Each sheet's rows as openpyxl reads them. It fails on any warning, and on a formula. */
function readBack(pieces) {
  const path = join(scratch, "book.xlsx");
  writeFileSync(path, Buffer.concat([...pieces]));
  const code = `import json, sys, openpyxl
book = openpyxl.load_workbook(sys.argv[1])
assert all(cell.data_type in "sn" for sheet in book for row in sheet for cell in row)
print(json.dumps({sheet.title: list(sheet.values) for sheet in book}))`;
  return JSON.parse(
    execFileSync(python, ["-W", "error::UserWarning", "-c", code, path], { encoding: "utf8" }),
  );
}

const records = ([headers, ...rows]) =>
  rows.map((row) => Object.fromEntries(headers.map((name, j) => [name, row[j]])));

describeNeeding("Python's openpyxl", python, "the workbook in another reader", () => {
  it("has the study's figures, with ids as text", async () => {
    const study = await comparePolicies(
      {
        programs: parseCsv("program,name,seats\n1.10,=Law,2\n02,Art,1", {
          types: { program: "text" },
        }),
        applicants: parseCsv(
          "applicant,zone\n007,town\n8,town\n=1+1,rural\n1234567890123456789,town",
        ),
        applications: parseCsv(
          "applicant,program,rank,score\n007,1.10,1,9.5\n8,1.10,1,8\n8,02,2,8\n=1+1,1.10,1,7\n1234567890123456789,02,1,6",
          { types: { program: "text" } },
        ),
      },
      {
        policies: {
          now: {},
          reserve: {
            quotas: [{ name: "rural", seats: { "1.10": 1 }, eligibility: "zone == 'rural'" }],
          },
        },
        groups: ["zone"],
        official: [
          { applicant: "007", program: "1.10" },
          { applicant: "=1+1", program: "1.10" },
          { applicant: "1234567890123456789", program: "02" },
        ],
      },
    );
    const [workbook, ...others] = workbookFiles(study, "A title", (path) => new ZlibEntry(path));
    const sheets = readBack(workbook.pieces());
    expect(others).toEqual([]);
    expect(Object.values(sheets)[0][0][1]).toContain("CONFIDENTIAL");
    expect(records(sheets.Totals)[1]).toMatchObject({
      policy: "reserve",
      placed: 3,
      "placed share": 0.75,
      winners: 1,
      losers: 2,
    });
    expect(sheets["By group"].slice(1)).toEqual(study.groups.toRows().map(Object.values));
    expect(records(sheets.Cutoffs)).toContainEqual(
      expect.objectContaining({
        policy: "reserve",
        program: "1.10",
        name: "=Law",
        quota: "open",
        cutoff: 9.5,
      }),
    );
    const columns = [
      "applicant",
      "reserve: program",
      "reserve: rank",
      "reserve: quota",
      "reserve: first choice",
    ];
    expect(records(sheets["By applicant"]).map((row) => columns.map((name) => row[name]))).toEqual([
      ["007", "1.10", 1, "open", "admitted"],
      ["8", "02", 2, "open", "score below the cutoff"],
      ["=1+1", "1.10", 1, "rural", "admitted"],
      ["1234567890123456789", null, null, null, "score below the cutoff"],
    ]);
    expect(
      records(sheets["Against official"])
        .map(({ applicant }) => applicant)
        .sort(),
    ).toEqual(["8", "=1+1"]);
  });

  it("keeps any text and any number", () => {
    const text = [
      "<a & b>",
      '"q"',
      " edge ",
      "two\nlines",
      "سلام 😀",
      "_x0041_",
      "@SUM(1)",
      "-1",
      "#N/A",
    ];
    const number = [0, -1.5, 1e-7, 1e21, 0.1 + 0.2, null, 2 ** 53, 7, 8];
    const table = toTable({ "<text>": text, number });
    const exact = table.toRows().map(Object.values);
    expect(readBack(xlsxPieces([{ name: "A & B", table }], "Top"))["A & B"]).toEqual([
      ["<text>", "number"],
      ...exact,
    ]);
    const bell = readBack(xlsxPieces([{ name: "S", table: toTable({ a: ["x\u0007y"] }) }], "Top"));
    expect(bell.S[1]).toEqual(["x_x0007_y"]);
  });
});

it("takes as many rows as Excel does, and no more", () => {
  const rows = (count) => toTable({ x: new Uint8Array(count) });
  expect([1_048_575, 1_048_576].map((count) => fitsSheet(rows(count)))).toEqual([true, false]);
});

it("writes a sheet that Excel cannot hold as CSV, and says so", async () => {
  const applicant = "x".repeat(40_000);
  const study = await comparePolicies(
    {
      programs: [{ program: "law", seats: 1 }],
      applications: [{ applicant, program: "law", rank: 1, score: 1 }],
    },
    { policies: { now: {} } },
  );
  const [, overflow] = workbookFiles(study);
  expect(overflow.note).toContain(`too large for Excel, so it is in ${overflow.name}`);
  expect(parseCsv([...overflow.pieces()].join("")).toRows()).toMatchObject([
    { applicant, "now: program": "law" },
  ]);
});
