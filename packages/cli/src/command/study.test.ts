import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeShared, readShared, sharedPath } from "../../../../scripts/testing/needs.fixture";
import { folderWith } from "./command.fixture";

const scratch = folderWith();

function start(...args) {
  const out = folderWith();
  const env = { ...process.env, INIT_CWD: scratch };
  const result = spawnSync(
    process.execPath,
    ["scripts/build/command.mjs", "study", ...args, "--out", out],
    {
      encoding: "utf8",
      env,
    },
  );
  return { ...result, out, read: (name) => readFileSync(join(out, name), "utf8") };
}

it("tells the whole story on a generated cohort", () => {
  const { status, stdout, read } = start();
  expect(status).toBe(0);
  expect(stdout).toContain("of 20,000 applicants get a place");
  for (const part of [
    "predicted exam",
    "low-income quota",
    "three choices",
    "Predicted credits",
    "with intervals",
    "are generated",
  ]) {
    expect(read("report.html")).toContain(part);
  }
  expect(read("placements.csv").trim().split("\n")).toHaveLength(20_001);
});

it("lists several faults together, and writes nothing", () => {
  writeFileSync(join(scratch, "programs.csv"), "program,seats\nlaw,-1\n");
  writeFileSync(
    join(scratch, "applications.csv"),
    "applicant,program,rank,score\nAna,lwa,1,8\nBo,law,1,high\n",
  );
  const { status, stderr, out } = start(".");
  expect(status).toBe(1);
  expect(stderr).toMatch(/programs.csv, column "seats", row 2: -1/);
  expect(stderr).toMatch(/applications.csv, column "program", row 2: .*"lwa"/);
  expect(stderr).toMatch(/applications.csv, column "score", row 3: "high"/);
  expect(readdirSync(out)).toEqual([]);
});

describeShared("npm start on the real markets", () => {
  it.each([
    [
      "chile-magallanes-2023",
      [
        "5,113",
        "9,540",
        "16,035",
        "4,305",
        "2,189",
        "963",
        "518",
        "8,603",
        "173",
        "2,119",
        "1,038",
        "2,297",
        "1,285",
        "425",
        "169",
      ],
    ],
    [
      "wpi-2019",
      ["1,126", "1,208", "12,597", "1,049", "341", "226", "163", "3,445", "46", "474", "575"],
    ],
    [
      "san-francisco-2017",
      ["4,470", "44,051", "3,932", "2,145", "587", "347", "9,768", "46", "47.6%"],
    ],
  ])("%s", (market, figures) => {
    const folder = sharedPath(`data/markets/${market}`);
    const { read, out } = start(folder);
    const body = (text) => text.split(/\r?\n/).slice(1);
    expect(body(read("placements.csv"))).toEqual(
      body(readShared(`data/markets/${market}/expected.csv`)),
    );
    const words = new Set(read("CONFIDENTIAL-internal-report.html").split(/[\s<>()]+|\.\s/));
    expect(figures.filter((figure) => !words.has(figure))).toEqual([]);
    expect(start(folder, "--policies", join(out, "policies.json")).stdout).toContain(
      "Under “bonus”",
    );
  });
});
