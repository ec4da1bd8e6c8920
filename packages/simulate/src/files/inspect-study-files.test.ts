import { parseCsv } from "@adm/core";
import { writeXlsx } from "hucre/xlsx";
import { parquetWriteBuffer } from "hyparquet-writer";
import { describe, expect, it } from "vitest";
import { comparePolicies } from "../study/compare-policies";
import { inspectStudyFiles, readStudyFiles } from "./read-study-files";
import { parseSettings } from "./settings";

const TABLES = {
  programs: "program,seats\nJus,1\nMål,1\n",
  applicants: "applicant,gender\n1,f\n2,m\n3,f\n",
  applications: "applicant,program,rank,score\n1,Jus,1,7.5\n1,Mål,2,7.5\n2,Jus,1,9\n3,Mål,1,5\n",
};
const CSV = Object.fromEntries(Object.entries(TABLES).map(([name, text]) => [`${name}.csv`, text]));

const sheetOf = (name, text = TABLES[name.toLowerCase()]) => {
  const table = parseCsv(text);
  const rows = table.toRows().map((row) => Object.values(row));
  return { name, rows: [["Round of 2026"], [], table.columnNames, ...rows, [], ["Source: us"]] };
};
const parquetOf = (name) => {
  const table = parseCsv(TABLES[name]);
  const columnData = table.columnNames.map((own) => ({ name: own, data: table.column(own) }));
  return parquetWriteBuffer({ columnData });
};
const blobs = async (files) => {
  const entries = Object.entries(files).filter(([, content]) => content);
  const read = entries.map(async ([name, content]) => [name, new Blob([await content])]);
  return Object.fromEntries(await Promise.all(read));
};
async function placed(files, settings?) {
  const { cohort, options } = await readStudyFiles(await blobs(files), { settings });
  return (await comparePolicies(cohort, options)).placements.column("current");
}
const round = () =>
  writeXlsx({
    sheets: [
      { name: "Read me", rows: [["Notes"]] },
      ...["Programs", "Applicants", "Applications"].map((name) => sheetOf(name)),
    ],
  });

describe("the same placements come from", () => {
  it.each([
    [
      "one workbook, beside another",
      {
        "round.xlsx": round(),
        "results.xlsx": writeXlsx({ sheets: [sheetOf("Programs", "a,b\nx,1")] }),
      },
    ],
    [
      "a file each",
      {
        "Programs.xlsx": writeXlsx({ sheets: [sheetOf("Ark1", TABLES.programs)] }),
        "applicants.parquet": parquetOf("applicants"),
        "applications.parquet": parquetOf("applications"),
      },
    ],
    [
      "files in three encodings",
      {
        "programs.csv": Buffer.from(TABLES.programs, "latin1"),
        "applications.csv": TABLES.applications,
        "policies.json": Buffer.from(
          '\ufeff{ "files": { "programs": { "encoding": "windows-1252" } } }',
          "utf16le",
        ),
      },
    ],
    [
      "files, sheets and headers of the office's own",
      {
        "opptak.xlsx": writeXlsx({
          sheets: [
            sheetOf("Studier", "Kode,Plasser\nJus,1\nMål,1"),
            sheetOf("Programs", "a,b\nx,1"),
          ],
        }),
        "søknader.txt": "Kode;Poeng;1. valg;2. valg\n1;7,5;Jus;Mål\n2;9;Jus\n3;5;Mål;\n",
        "policies.json": `{
          // Each file has its own "Kode".
          "files": {
            "programs": { "sheet": "Studier", "columns": { "program": "Kode" } },
            "applications": { "file": "søknader.txt", "columns": { "applicant": "Kode" } },
          },
          "columns": { "seats": "Plasser", "choice": "valg", "score": "Poeng" },
        }`,
      },
    ],
    [
      "choices whose headers have no numbers",
      {
        ...CSV,
        "applications.csv": "applicant,score,first,second\n1,7.5,Jus,Mål\n2,9,Jus,\n3,5,Mål,\n",
        "policies.json": '{ "columns": { "choice": ["first", "second"] } }',
      },
    ],
    [
      "ids as pandas writes them",
      { ...CSV, "applications.csv": TABLES.applications.replace(/^\d/gm, "$&.0") },
    ],
    [
      "a file with a source line",
      { ...CSV, "applicants.csv": `${TABLES.applicants}Source: admissions office\n` },
    ],
  ])("%s", async (_, files) => expect(await placed(files)).toEqual(["Mål", "Jus", null]));
});

it.each([
  [
    { "programs.csv": `${TABLES.programs}Total general,2` },
    /programs.csv, row 4: "Total general, 2" .*totals/,
  ],
  [
    { "programs.csv": `${TABLES.programs}Gesamt,2` },
    /row 4: "Gesamt" .*totals, and no application/,
  ],
  [{ "programs.csv": "program,seats\nAll,2\nJus,1\nMål,1" }, /row 2: "All" .*totals/],
  [{ "programs.csv": `${TABLES.programs}Faculty,2\nArt,5` }, /row 4: "Faculty" .*totals/],
  [{ "applicants.xlsx": round() }, "both applicants.csv and applicants.xlsx"],
  [{ "applicants.csv": "", "applicants.dta": "<stata_dta>" }, /applicants.dta: .*export delimited/],
  [{ "programs.csv": "program,plasser\nJus,1" }, '"columns": { "seats": "your header" }'],
  [
    { "policies.json": '{ "files": { "programs": "program.csv" } }' },
    'Did you mean "programs.csv"',
  ],
  [{ "policies.json": '{ "policies": {\n"a": {},\n"a": {} } }' }, 'line 3: "a" is on line 2 too'],
  [{ "policies.json": Buffer.from('{\n"title": "Mål" }', "latin1") }, "line 2: this is not UTF-8"],
  [
    { "policies.json": '{ "files": { "programs": { "encodng": "x" } } }' },
    'Did you mean "encoding"',
  ],
])("a fault is named, case %#", async (files, message) => {
  await expect(placed({ ...CSV, ...files })).rejects.toThrow(message);
});

it("tells what was read, and every fault, without throwing", async () => {
  const files = await blobs({ "round.xlsx": round(), "old.sav": "x", "notes.pdf": "x" });
  const settings = parseSettings(
    '{ "columns": { "sex": "gender" }, "files": { "official": null } }',
  );
  const { tables, unused, faults, study } = await inspectStudyFiles(files, { settings });
  expect([faults, study?.options.groups]).toEqual([[], ["sex"]]);
  expect(tables[2]).toMatchObject({
    role: "applicants",
    file: "round.xlsx",
    sheet: "Applicants",
    headerRow: 3,
    rowCount: 3,
    passedOver: [
      { row: 1, kind: "title" },
      { row: 8, kind: "footer", text: "Source: us" },
    ],
    columns: [
      { header: "applicant", type: "text" },
      { header: "gender", name: "sex", blanks: 0 },
    ],
  });
  expect(unused.map(({ file, sheet }) => sheet ?? file)).toEqual(["Read me", "old.sav"]);

  const bad = { ...CSV, "programs.csv": "kode,seats\nJus,1", "applicants.csv": "applicant,a\n1" };
  const broken = await inspectStudyFiles(await blobs(bad));
  expect(broken.tables.map(({ role }) => role)).toEqual(["programs", "applications"]);
  expect(broken.faults.map(({ file, column }) => [file, column])).toEqual([
    ["applicants.csv", "a"],
    ["programs.csv", "program"],
  ]);
  expect(broken.study).toBeUndefined();
});
