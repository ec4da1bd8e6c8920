// The command as a new process: its workbook and its threads.
import { execFileSync } from "node:child_process";
import { leastSeconds, record, recordRace } from "../../../scripts/bench/harness";
import { studyCommand, writeRound } from "../../../scripts/bench/rounds";

function studySeconds(folder: string, rounds: number, ...flags: string[]): Promise<number> {
  const args = studyCommand(folder, ...flags);
  return leastSeconds(() => execFileSync(process.execPath, args, { stdio: "ignore" }), rounds);
}

const national = await writeRound({ size: 180_000 });
for (const [feature, ...flags] of [
  ["adm study, from files to both reports and the workbook"],
  ["adm study --no-workbook", "--no-workbook"],
])
  record({
    feature,
    input: "180,000 applicants, 3 policies",
    value: await studySeconds(national, 2, ...flags),
  });

for (const [size, replicates] of [
  [180_000, 100],
  [45_000, 400],
]) {
  const folder = await writeRound({ size }, replicates);
  let [all, one] = [Infinity, Infinity];
  for (let round = 0; round < 3; round++) {
    all = Math.min(all, await studySeconds(folder, 1, "--no-workbook"));
    one = Math.min(one, await studySeconds(folder, 1, "--no-workbook", "--threads", "1"));
  }
  const input = `${size.toLocaleString("en-US")} applicants, 3 policies, ${replicates} replicates`;
  const peer = { name: "adm on one thread", value: one };
  recordRace("adm study with intervals, on all cores", input, all, peer, 1.8);
}
