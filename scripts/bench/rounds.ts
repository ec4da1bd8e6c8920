// Generated rounds as files, for what is timed in a process of its own.
import { writeFileSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { csvPieces } from "@adm/core";
import { type CohortOptions, generateCohort } from "@adm/synth";
import { scratchFolder } from "./harness";

/** The policies of every timed study from files. */
export const POLICIES = {
  current: {},
  wholePoints: { score: "round(score)" },
  threeChoices: { listCap: 3 },
};

/** A folder with a generated round, and a study of it with this many replicates. */
export async function writeRound(options: CohortOptions, replicates = 0): Promise<string> {
  const folder = scratchFolder(`round-${Object.values(options).join("-")}`);
  const { applicants, programs, applications } = generateCohort(options);
  for (const [name, table] of Object.entries({ applicants, programs, applications }))
    await writeFile(join(folder, `${name}.csv`), csvPieces(table));
  const settings = { policies: POLICIES, groups: ["gender", "income"], replicates };
  writeFileSync(join(folder, "policies.json"), JSON.stringify(settings));
  return folder;
}

/** Node's arguments for `adm study` on a folder. */
export function studyCommand(folder: string, ...flags: string[]): string[] {
  return ["packages/cli/dist/adm.js", "study", folder, "--out", scratchFolder("command"), ...flags];
}
