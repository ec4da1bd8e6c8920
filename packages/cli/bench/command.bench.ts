// The command as a new process: its start-up, its threads and its workbook.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { toCsv } from "@adm/core";
import { generateCohort } from "@adm/synth";
import { leastSeconds, record, recordRace, scratchFolder } from "../../../scripts/bench/harness";

const POLICIES = {
  current: {},
  wholePoints: { score: "round(score)" },
  threeChoices: { listCap: 3 },
};

/** A folder with a generated round of this many applicants. */
function writeRound(size: number, replicates = 0): string {
  const folder = scratchFolder(`command-${size}`);
  const { applicants, programs, applications } = generateCohort({ preset: "norway", size });
  for (const [name, table] of Object.entries({ applicants, programs, applications }))
    writeFileSync(join(folder, `${name}.csv`), toCsv(table));
  const settings = { policies: POLICIES, groups: ["gender", "income"], replicates };
  writeFileSync(join(folder, "policies.json"), JSON.stringify(settings));
  return folder;
}

function studySeconds(folder: string, rounds: number, ...flags: string[]): Promise<number> {
  const args = [
    "packages/cli/dist/adm.js",
    "study",
    folder,
    "--out",
    scratchFolder("command"),
    ...flags,
  ];
  return leastSeconds(() => execFileSync(process.execPath, args, { stdio: "ignore" }), rounds);
}

const small = await studySeconds(writeRound(1000), 7);
record({
  feature: "adm study, from files to both reports and the workbook",
  input: "1,000 applicants, 3 policies",
  value: small,
  target: { aim: "at most 0.24 s", met: small <= 0.24 },
});

const national = writeRound(180_000);
for (const [feature, ...flags] of [
  ["adm study, from files to both reports and the workbook"],
  ["adm study --no-workbook", "--no-workbook"],
])
  record({
    feature,
    input: "180,000 applicants, 3 policies",
    value: await studySeconds(national, 2, ...flags),
  });

const repeated = writeRound(45_000, 400);
recordRace(
  "adm study with intervals, on all cores",
  "45,000 applicants, 3 policies, 400 replicates",
  await studySeconds(repeated, 1, "--no-workbook"),
  {
    name: "adm on one thread",
    value: await studySeconds(repeated, 1, "--no-workbook", "--threads", "1"),
  },
  1.8,
);
