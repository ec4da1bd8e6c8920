import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { hasShared, sharedPath } from "../testing/shared";
import { runPeer, scratchFolder } from "./harness";

/** A run of the C++ baseline for deferred acceptance, and the folder of the market that it made. */
export interface BaselineRun {
  readonly seconds: number;
  readonly choices: number;
  readonly folder: string;
}

/** Runs the baseline on a market of this size; undefined, with a notice, without `../shared`. */
export function runCppBaseline(
  applicants: number,
  programs: number,
  mostChoices: number,
): BaselineRun | undefined {
  if (!hasShared) return void console.error("Timing without the C++ baseline: it needs ../shared.");
  const program = join(scratchFolder("cpp"), "matching");
  execFileSync("g++", ["-O3", "-march=native", "-o", program, sharedPath("peers/matching.cpp")]);
  const size = [applicants, programs, mostChoices].map(String);
  const folder = scratchFolder(`market-${size.join("-")}`);
  const [{ seconds, choices }] = runPeer<BaselineRun>(program, [...size, folder]);
  return { seconds, choices, folder };
}
