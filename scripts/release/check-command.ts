// Uses an installed `adm` command as an office would.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { hasShared, mustHaveShared, sharedPath } from "../testing/shared";

const SMALL_ROUND = {
  "programs.csv": "program,seats\nlaw,1\nart,1\n",
  "applications.csv": "applicant,program,rank,score\nAna,law,1,7\nAna,art,2,7\nBo,law,1,8\n",
  "policies.json": '{ "policies": { "now": {}, "capped": { "listCap": 1 } }, "replicates": 10 }',
};

/** One real round in each format. */
const FORMATS = ["rounds/nepal-pulchowk-2021", "formats/round.xlsx", "formats/parquet"];

/** `adm` runs the command that is installed in `folder`, and throws if it fails. */
export function checkCommand(folder: string, adm: (...args: string[]) => string): void {
  const placements = (...args: string[]): string => {
    adm("study", ...args, "--out", "results");
    return readFileSync(join(folder, "results", "placements.csv"), "utf8");
  };
  mkdirSync(join(folder, "round"));
  for (const [name, text] of Object.entries(SMALL_ROUND))
    writeFileSync(join(folder, "round", name), text);
  assert.equal(
    placements("round", "--threads", "2"),
    "applicant,now,capped\nAna,art,\nBo,law,law\n",
  );

  if (!hasShared) {
    assert(!mustHaveShared, "CI must compare the formats, but ../shared is missing.");
    return console.error("Skipped the workbook and Parquet: ../shared is missing.");
  }
  const policies = sharedPath(`data/${FORMATS[0]}/policies.json`);
  const [fromCsv, ...others] = FORMATS.map((input) =>
    placements(sharedPath(`data/${input}`), "--policies", policies),
  );
  assert.equal(fromCsv.trim().split("\n").length, 1 + 583);
  for (const other of others) assert.equal(other, fromCsv);
}
