// From CSV files to a report, on the C++ baseline's markets.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseCsv } from "@adm/core";
import { renderReport } from "@adm/report";
import { comparePolicies, readStudyFiles } from "@adm/simulate";
import Papa from "papaparse";
import { inferSchema, initParser } from "udsv";
import { openInput } from "../../packages/cli/src/command/input";
import { runCppBaseline } from "./cpp-baseline";
import { leastSeconds, peerProgram, record, recordRace, runPeer } from "./harness";
import { POLICIES, studyCommand } from "./rounds";

async function raceParsers(folder: string, size: string): Promise<void> {
  const bytes = readFileSync(join(folder, "applications.csv"));
  const text = bytes.toString();
  const udsv = await leastSeconds(() => initParser(inferSchema(text)).typedCols(text), 3);
  const papa = await leastSeconds(() => Papa.parse(text, { dynamicTyping: true }), 1);
  const peer = udsv < papa ? { name: "udsv", value: udsv } : { name: "papaparse", value: papa };
  recordRace("parseCsv", `${size}, bytes`, await leastSeconds(() => parseCsv(bytes), 3), peer, 1);
  recordRace("parseCsv", `${size}, text`, await leastSeconds(() => parseCsv(text), 3), peer, 1);
}

function freadSeconds(folder: string): number | undefined {
  const rscript = peerProgram("R");
  const code = `library(data.table); setDTthreads(1); setwd(commandArgs(TRUE)[1])
    seconds <- min(replicate(3, system.time({ fread("programs.csv"); fread("applications.csv") })[[3]]))
    cat(sprintf('{"seconds":%f}', seconds))`;
  return rscript === undefined
    ? undefined
    : runPeer<{ seconds: number }>(rscript, ["-e", code, folder])[0].seconds;
}

async function filesToReport(folder: string): Promise<string> {
  const { cohort, options } = await readStudyFiles(openInput(folder));
  return renderReport(await comparePolicies(cohort, options));
}

for (const [applicants, programs] of [
  [5000, 100],
  [180_000, 2000],
  [1_800_000, 20_000],
]) {
  const baseline = runCppBaseline(applicants, programs, 10);
  if (!baseline) break;
  const { folder, choices } = baseline;
  const size = `${choices.toLocaleString("en-US")} applications`;
  writeFileSync(join(folder, "policies.json"), JSON.stringify({ policies: POLICIES }));

  const fread = freadSeconds(folder);
  const peer =
    fread === undefined
      ? undefined
      : { name: "fread and three C++ matches", value: fread + 3 * baseline.seconds };
  const value = await leastSeconds(() => filesToReport(folder), 3);
  const target =
    peer && applicants >= 180_000
      ? { aim: "at most 3× the time", met: value <= 3 * peer.value }
      : undefined;
  record({ feature: "CSV files to a three-policy report", input: size, value, peer, target });
  const args = studyCommand(folder, "--no-workbook");
  const start = (): unknown => execFileSync(process.execPath, args, { stdio: "ignore" });
  const started = await leastSeconds(start, applicants > 180_000 ? 2 : 7);
  record({
    feature: "The same as a new process, with both reports and placements.csv",
    input: size,
    value: started,
    peer,
    target: target && peer && { aim: "at most 4× the time", met: started <= 4 * peer.value },
  });
  if (applicants <= 180_000) await raceParsers(folder, size);
}
