import assert from "node:assert";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createRandom, type Data, parseCsv, type Table, toCsv, toTable } from "@adm/core";
import { discontinuity, valueAdded } from "@adm/regression";
import {
  leastSeconds,
  peerProgram,
  recordRace,
  runPeer,
  scratchFolder,
} from "../../../scripts/bench/harness";
import { hasShared, readShared } from "../../../scripts/testing/shared";

const LARGE = Number(process.argv[2] ?? 1_000_000);

function generateCutoff(count: number): Table {
  const random = createRandom(1, "cutoff");
  const margin = Float64Array.from(
    { length: count },
    () => Math.round(2e7 * random.normal()) / 1e6,
  );
  const chance = (score: number): number =>
    0.5 + 0.1 * Math.sin(score / 15) + (score >= 0 ? 0.25 : 0);
  return toTable({
    margin,
    enrolled: margin.map((score) => Number(random.uniform() < chance(score))),
  });
}

function generateSchools(count: number): Table {
  const random = createRandom(1, "schools");
  const effects = Array.from({ length: Math.ceil(count / 13) }, () => random.normal());
  const school = Float64Array.from({ length: count }, () => random.integer(effects.length));
  const gcsescore = school.map(() => Math.round(6300 + 900 * random.normal()) / 1000);
  const gender = Array.from(school, () => (random.integer(2) ? "F" : "M"));
  const score = school.map((s, i) =>
    Math.round(2.5 * gcsescore[i] + effects[s] + 2 * random.normal()),
  );
  return toTable({ school, gcsescore, gender, score });
}

const jump = (data: Data): number => discontinuity(data, "enrolled ~ margin").robustStandardError;
const added = (data: Data): number =>
  valueAdded(data, "score ~ gcsescore + gender", { group: "school" }).residualSd;
const real = (file: string): Table | false => hasShared && parseCsv(readShared(`data/${file}`));
const WORKLOADS = [
  ["cutoff-small", "discontinuity", jump, real("ser-pilo-paga.csv") || generateCutoff(23_000)],
  ["cutoff-large", "discontinuity", jump, generateCutoff(LARGE)],
  ["schools-small", "valueAdded", added, real("chem97.csv") || generateSchools(31_000)],
  ["schools-large", "valueAdded", added, generateSchools(LARGE)],
] as const;

const folder = scratchFolder("effects");
const texts = WORKLOADS.map(([name, , , table]) => {
  const text = Buffer.from(toCsv(table));
  writeFileSync(join(folder, `${name}.csv`), text);
  return text;
});
const R = peerProgram("R");
const script = fileURLToPath(new URL("effects-peer.R", import.meta.url));
const lines = R
  ? runPeer<{ name: string; peer: string; wallSeconds: number; check: number }>(R, [script, folder])
  : [];
for (const [at, [name, feature, run, table]] of WORKLOADS.entries()) {
  const line = lines.find((each) => each.name === name);
  if (line) assert(Math.abs(run(table) / line.check - 1) < 1e-5, name);
  const size = `${table.rowCount.toLocaleString("en-US")} rows`;
  const rounds = table.rowCount < 1e5 ? 15 : 3;
  const peer = line && { name: line.peer, value: line.wallSeconds };
  recordRace(feature, `${size}, columns`, await leastSeconds(() => run(table), rounds), peer, 10);
  const objects = table.toRows();
  recordRace(feature, `${size}, rows`, await leastSeconds(() => run(objects), 3));
  recordRace(feature, `${size}, CSV`, await leastSeconds(() => run(parseCsv(texts[at])), 3));
}
