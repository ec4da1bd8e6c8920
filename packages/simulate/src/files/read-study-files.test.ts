import { describe, expect, it } from "vitest";
import { comparePolicies } from "../study/compare-policies";
import { readStudyFiles } from "./read-study-files";

const LONG = {
  "programs.csv": "program,seats\n1.1,1\n1.10,1\n",
  "applicants.csv": "applicant,gender\n007,f\n7,m\n8,f\n9,m\n",
  "applications.csv":
    "applicant,program,rank,score\n007,1.1,1,7.5\n007,1.10,2,7.5\n7,1.1,1,9\n8,1.10,1,5\n",
};
const PLACED = [
  { applicant: "007", current: "1.10" },
  { applicant: "7", current: "1.1" },
  { applicant: "8", current: null },
  { applicant: "9", current: null },
];

const read = (files) =>
  readStudyFiles(
    Object.fromEntries(
      Object.entries(files)
        .filter(([, text]) => text)
        .map(([name, text]) => [name, new Blob([text])]),
    ),
  );
async function run(files) {
  const { cohort, options } = await read(files);
  return comparePolicies(cohort, options);
}

describe("an office's own export gives the same placements", () => {
  it.each([
    ["long", LONG],
    [
      "a group typed in several ways",
      { ...LONG, "applicants.csv": "applicant,gender\n007,f\n7,m\n8,F\n9,ｍ.\n" },
    ],
    [
      "other letter case",
      { ...LONG, "programs.csv": "", "Programs.CSV": "PROGRAM,Seats\n1.1,1\n1.10,1\n" },
    ],
    [
      "wide, one score",
      {
        ...LONG,
        "applications.csv":
          "Applicant,Score,Choice 1,Choice 2\n007,7.5,1.1,1.10\n7,9,1.1\n8,5,1.10,\n",
      },
    ],
    [
      "wide, a score for each choice",
      {
        ...LONG,
        "applications.csv":
          "applicant,choice1,score1,choice2,score2\n007,1.1,1,1.10,6\n7,1.1,2,,\n8,,,1.10,5\n",
      },
    ],
    [
      "wide, its own names, no applicants file",
      {
        "programs.csv": "Studiekode;Plasser\n1.1;1\n1.10;1\n",
        "applications.csv":
          "Søker;gender;Ønske1;Poeng1;Ønske2;Poeng2\n007;f;1.1;7,5;1.10;7,5\n7;m;1.1;9;;\n8;f;1.10;5;;\n9;m;;;;\n",
        "policies.json":
          '\ufeff{ "columns": { "applicant": "søker", "program": "Studiekode", "seats": "Plasser", "choice": "Ønske", "score": "Poeng" } }',
      },
    ],
  ])("%s", async (_, files) => {
    const study = await run(files);
    expect(study.placements.toRows()).toEqual(PLACED);
    expect(study.groups.column("level")).toEqual(["f", "m"]);
  });
});

it("writes a starter file that runs", async () => {
  const { starter } = await read(LONG);
  const study = await run({ ...LONG, "policies.json": starter() });
  expect(study.placements.columnNames).toEqual(["applicant", "current", "threeChoices", "bonus"]);
});

describe("faults name the office's own file, column and row", () => {
  it.each([
    [
      {
        "applications.csv":
          "Title\n\napplicant,score,choice1,choice2\n007,7,1.1,1.10\n7,9,1.1,2.2\n",
      },
      /applications.csv, column "choice2", row 5: .*"2.2"/,
    ],
    [
      {
        "programs.csv": "program,Places\n1.1,1\n1.10,2.5\n",
        "policies.json": '{"columns":{"seats":"Places"}}',
      },
      /programs.csv, column "Places", row 3: .*2.5/,
    ],
    [{ "policies.json": '{"columns":{"seats":"Seets"}}' }, /no file has. Did you mean "seats"/],
    [
      { "programs.csv": "program,seats\n1.1", "applicants.csv": 'applicant\n"7' },
      /^2 faults(?=[^]*programs.csv)(?=[^]*applicants.csv)/,
    ],
    [{ "programs.csv": `${LONG["programs.csv"]}Total,2` }, /programs.csv, row 4: .*totals/],
    [{ "programs.csv": "" }, /programs.csv: the study needs this file/],
    [
      { "applications.csv": "applicant,program,rank,score\n" },
      /applications.csv: there are no rows/,
    ],
    [{ "policies.json": '{\n"policies": {}\n"title": "x"}' }, /policies.json, line 3/],
    [{ "policies.json": '{"polices":{}}' }, /Did you mean "policies"/],
    [
      { "policies.json": '{"policies":{"a":{"mechanism":{"module":"x","export":"y"}}}}' },
      /data only/,
    ],
  ])("case %#", (files, message) => expect(run({ ...LONG, ...files })).rejects.toThrow(message));
});
