// One table of applications as CSV and as Parquet, beside Polars. Pass a number of applicants for another size.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseCsv } from "@adm/core";
import { readTable } from "@adm/core/files";
import { runCppBaseline } from "../../../scripts/bench/cpp-baseline";
import { leastSeconds, peerProgram, recordRace, runPeer } from "../../../scripts/bench/harness";
import { sharedPath } from "../../../scripts/testing/shared";

const WRITE_PARQUET = `import polars, sys
polars.read_csv(sys.argv[1]).write_parquet(sys.argv[2], compression=sys.argv[3])`;

const applicants = Number(process.argv[2] ?? 180_000);
const baseline = runCppBaseline(applicants, Math.ceil(applicants / 90), 10);
const python = peerProgram("polars");

if (baseline && python) {
  const path = join(baseline.folder, "applications.csv");
  const size = `${baseline.choices.toLocaleString("en-US")} applications`;
  const bytes = readFileSync(path);
  const csv = await leastSeconds(() => parseCsv(bytes), 7);
  const [polars] = runPeer<{ peer: string; seconds: number }>(python, [
    sharedPath("peers/tables-trees-flows.py"),
    "csv",
    path,
  ]);
  recordRace("parseCsv", `${size}, bytes`, csv, { name: polars.peer, value: polars.seconds }, 1.2);

  for (const codec of ["snappy", "zstd"]) {
    const parquet = join(baseline.folder, `as-${codec}.parquet`);
    execFileSync(python, ["-c", WRITE_PARQUET, path, parquet, codec]);
    const file = readFileSync(parquet);
    const seconds = await leastSeconds(() => readTable(file), 7);
    recordRace(
      "readTable of Parquet",
      `${size}, ${codec}`,
      seconds,
      { name: "the same CSV", value: csv },
      1,
    );
  }
}
