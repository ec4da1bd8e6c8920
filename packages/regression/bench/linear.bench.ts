import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { type Data, parseCsv, toCsv, toTable } from "@adm/core";
import { loadModel, logit, ols, type RegressionFit } from "@adm/regression";
import { regressionTable } from "@adm/report";
import { buildSync } from "esbuild";
import {
  leastSeconds,
  peerProgram,
  record,
  recordRace,
  runPeer,
  scratchFolder,
} from "../../../scripts/bench/harness";
import { sharedPath } from "../../../scripts/testing/shared";
import { generatePupils, SLOPES } from "./linear-pupils";

interface PeerLine {
  workload: string;
  peer: string;
  wallSeconds: number;
  check: { x1: number; seX1: number };
}

const WORKLOADS = [
  { fit: ols, kind: "-fe0", effects: "", name: "ols, clustered", times: 2 },
  { fit: ols, kind: "-fe1", effects: "| school", name: "ols, one fixed effect", times: 2 },
  {
    fit: ols,
    kind: "-fe2",
    effects: "| school + district",
    name: "ols, two fixed effects",
    times: 3,
  },
  {
    fit: ols,
    kind: "-fe2-chain",
    effects: "| school + feeder",
    name: "ols, two chained fixed effects",
    times: 20,
  },
  { fit: logit, kind: "", effects: "", name: "logit, clustered", times: 2 },
  { fit: logit, kind: "-fe1", effects: "| school", name: "logit, one fixed effect", times: 2 },
];
const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const rowsOf = (count: number): string => `${count.toLocaleString("en-US")} rows`;

function run({ fit, effects }: (typeof WORKLOADS)[number], data: Data): RegressionFit {
  const outcome = fit === ols ? "y" : "pass";
  return fit(data, `${outcome} ~ ${SLOPES.join(" + ")} ${effects}`, { cluster: "school" });
}

async function raceFixest(): Promise<void> {
  const folder = scratchFolder("regression");
  const R = peerProgram("R");
  const lines = R
    ? [
        [sharedPath("peers/regression.R"), folder, "^ols"],
        [here("linear-peer.R"), folder],
      ].flatMap((args) => runPeer<PeerLine>(R, args))
    : [];
  for (const [size, rows] of Object.entries({ "31k": 31_000, "1m": 1_000_000 })) {
    const data = R
      ? parseCsv(readFileSync(join(folder, `pupils-${size}.csv`)))
      : generatePupils(rows);
    for (const workload of WORKLOADS) {
      const fit = run(workload, data);
      const line = lines.find((each) => each.workload === `${fit.kind}-${size}${workload.kind}`);
      if (line) {
        // fixest stops early on the chain, and its logit errors have another small-sample factor.
        assert(Math.abs(fit.coefficients.x1 / line.check.x1 - 1) < 1e-5, line.workload);
        assert(Math.abs(fit.standardErrors.x1 / line.check.seX1 - 1) < 1e-3, line.workload);
      }
      const seconds = await leastSeconds(() => run(workload, data), rows < 1e5 ? 15 : 3);
      const peer = line && { name: line.peer, value: line.wallSeconds };
      recordRace(workload.name, `${rowsOf(rows)}, columns`, seconds, peer, workload.times);
    }
  }
}

async function timeInterfaces(): Promise<void> {
  for (const rows of [300, 31_000, 310_000]) {
    const table = toTable(generatePupils(rows));
    const [objects, csv] = [table.toRows(), new TextEncoder().encode(toCsv(table))];
    const forms = { columns: () => table, rows: () => objects, CSV: () => parseCsv(csv) };
    const fit = run(WORKLOADS[1], table);
    for (const [form, data] of Object.entries(forms)) {
      const input = `${rowsOf(rows)} (generated), ${form}`;
      for (const workload of [WORKLOADS[1], WORKLOADS[4]])
        recordRace(workload.name, input, await leastSeconds(() => run(workload, data()), 3));
      recordRace("predict, ols", input, await leastSeconds(() => fit.predict(data()), 3));
    }
    const schools = `${fit.absorbed[0].levelCount} schools`;
    recordRace(
      "save and loadModel, ols",
      schools,
      await leastSeconds(() => loadModel(JSON.stringify(fit))),
    );
    if (rows === 300)
      recordRace(
        "regressionTable",
        "5 models",
        await leastSeconds(() => regressionTable(Array(5).fill(fit))),
      );
  }
  const huge = generatePupils(10_000_000);
  recordRace(
    WORKLOADS[2].name,
    `${rowsOf(1e7)} (generated), columns`,
    await leastSeconds(() => run(WORKLOADS[2], huge), 1),
  );
}

function measureMemory(): void {
  for (const { effects, name } of WORKLOADS.filter(({ fit }) => fit === ols)) {
    const args = [...process.execArgv, here("linear-memory.ts"), effects];
    const value = Number(execFileSync(process.execPath, args, { encoding: "utf8" }));
    const target = { aim: "within 3×", met: value <= 3 };
    record({
      feature: `${name}: peak memory`,
      input: rowsOf(1e6),
      value,
      unit: "× the columns used",
      target,
    });
  }
}

function measureBundle(): void {
  const [bundle] = buildSync({
    stdin: { contents: 'export { ols } from "@adm/regression";', resolveDir: here(".") },
    // Without the checkout's paths, the import resolves to the built packages, as a user's does.
    tsconfigRaw: {},
    bundle: true,
    minify: true,
    format: "esm",
    logLevel: "error",
    write: false,
  }).outputFiles;
  const value = gzipSync(bundle.contents).length / 1000;
  const target = { aim: "under 30 kB", met: value < 30 };
  record({
    feature: "ols: browser bundle",
    input: "minified and gzipped",
    value,
    unit: "kB",
    target,
  });
}

measureBundle();
measureMemory();
await raceFixest();
await timeInterfaces();
