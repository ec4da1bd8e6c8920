import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasShared } from "../testing/shared";
import { leastSeconds } from "./least-seconds";

export { leastSeconds };

/** One line of the benchmarks page. */
export interface Measurement {
  readonly feature: string;
  /** The size and the interface, such as "1,000,000 rows, columns". */
  readonly input: string;
  readonly value: number;
  /** "s" unless given. */
  readonly unit?: string;
  /** The peer's figure in the same unit, from the same run. */
  readonly peer?: { readonly name: string; readonly value: number };
  /** The aim in words, and whether this run reached it. */
  readonly target?: { readonly aim: string; readonly met: boolean };
}

/** Prints a measurement as one JSON line, which `npm run bench` collects. */
export function record(measurement: Measurement): void {
  console.log(JSON.stringify(measurement));
}

/** Records and returns the least time of `rounds` calls, for a feature that has no peer. */
export async function time(
  feature: string,
  input: string,
  run: () => unknown,
  rounds = 1,
): Promise<number> {
  const value = await leastSeconds(run, rounds);
  record({ feature, input, value });
  return value;
}

/** Records a time beside a peer's, if the peer ran, with the aim of being `times` times as fast. */
export function recordRace(
  feature: string,
  input: string,
  seconds: number,
  peer?: Measurement["peer"],
  times?: number,
): void {
  const target =
    peer && times ? { aim: `${times}×`, met: peer.value / seconds >= times } : undefined;
  record({ feature, input, value: seconds, peer, target });
}

/** Memory in use without garbage. Dead buffers still count after one collection, so it makes two. */
export function liveMemory(): NodeJS.MemoryUsage {
  globalThis.gc?.();
  globalThis.gc?.();
  return process.memoryUsage();
}

/** A folder for a benchmark's generated inputs, outside the checkout. */
export function scratchFolder(name: string): string {
  const folder = join(tmpdir(), "adm-bench", name);
  mkdirSync(folder, { recursive: true });
  return folder;
}

const PEER_PROGRAMS = {
  R: "peers-r/bin/Rscript",
  python: "peers-py/bin/python",
  polars: "peers-py2/bin/python",
};

/** The R or Python under the folder `ADM_PEERS`; undefined, with a notice, where peers cannot run. */
export function peerProgram(language: keyof typeof PEER_PROGRAMS): string | undefined {
  const program = join(process.env.ADM_PEERS ?? "../peers", PEER_PROGRAMS[language]);
  if (hasShared && existsSync(program)) return program;
  console.error(`Timing without the ${language} peer: it needs ../shared and ${program}.`);
  return undefined;
}

/** Runs a peer on one thread and returns the JSON lines that it prints. */
export function runPeer<Line>(program: string, args: readonly string[]): Line[] {
  const threads = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
  // A pinned OpenBLAS kernel would slow the peer.
  const kernel = { OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined };
  return execFileSync(program, args, {
    encoding: "utf8",
    env: { ...process.env, ...threads, ...kernel },
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 2 ** 28,
  })
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line) as Line);
}
