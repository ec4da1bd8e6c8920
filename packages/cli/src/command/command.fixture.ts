import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { afterAll } from "vitest";

export const ADM = resolve("packages/cli/dist/adm.js");

export const ROUND = {
  "programs.csv": "program,name,seats\nlaw,Law,1\nart,Fine art,1\n",
  "applications.csv": "applicant,program,rank,score\nAna,law,1,7\nAna,art,2,7\nBo,law,1,8\n",
  "policies.json": '{ "policies": { "now": {}, "capped": { "listCap": 1 } } }',
};

const scratch = mkdtempSync(join(tmpdir(), "adm-command-"));
afterAll(() => rmSync(scratch, { recursive: true }));

/** A new folder with these files. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(scratch, "folder-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Runs the built command in a folder. */
export function adm(cwd, ...args) {
  return spawnSync(process.execPath, [ADM, ...args], { cwd, encoding: "utf8" });
}
