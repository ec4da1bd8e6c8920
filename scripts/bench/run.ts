// `npm run bench [NAME...]`: runs the benchmarks one at a time on the built packages, and writes
// their tables to out/benchmarks.md. A NAME picks those whose path contains it.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { PACKAGES } from "../build/packages";
import type { Measurement } from "./harness";

const FOLDER = "out/bench";
const ALL_TABLES = "out/benchmarks.md";

const folders = [...PACKAGES.map((name) => `packages/${name}/bench`), "scripts/bench"].filter(
  (folder) => existsSync(folder),
);
const suites = folders.flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => name.endsWith(".bench.ts"))
    .map((name) => `${folder}/${name}`),
);

function headingOf(suite: string): string {
  const [, place, topic] = /([\w-]+)\/bench\/(.*)\.bench\.ts/.exec(suite) ?? [];
  return `${place === "scripts" ? "All packages" : `@adm/${place}`}: ${topic}`;
}

function amount(value: number, unit = "s"): string {
  if (unit === "s" && value < 1) return amount(1000 * value, "ms");
  const rounded = Math.abs(value) >= 1000 ? Math.round(value) : Number(value.toPrecision(3));
  return `${rounded.toLocaleString("en-US", { maximumFractionDigits: 12 })} ${unit}`.trim();
}

function tableOf(measurements: readonly Measurement[]): string {
  const rows = measurements.map(({ feature, input, value, unit = "s", peer, target }) => [
    feature,
    input,
    amount(value, unit),
    peer ? `${peer.name}: ${amount(peer.value, unit)}` : "",
    peer && unit === "s"
      ? `${Number((peer.value / value).toPrecision(peer.value > 100 * value ? 3 : 2))}×`
      : "",
    target ? `${target.aim}: ${target.met ? "met" : "**missed**"}` : "",
  ]);
  const header = ["Feature", "Input", "adm", "Peer", "Speed", "Target"];
  const used = header.map((_, j) => rows.some((row) => row[j]));
  const line = (cells: string[]): string =>
    `| ${cells
      .filter((_, j) => used[j])
      .map((cell) => cell.replaceAll("|", "\\|"))
      .join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

function measure(suite: string): Measurement[] | undefined {
  const env = { ...process.env, TSX_TSCONFIG_PATH: "tsconfig.base.json" };
  const flags = ["--expose-gc", "--max-old-space-size=8192", "--import", "tsx"];
  const { status, stdout } = spawnSync(process.execPath, [...flags, suite], {
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  if (status !== 0) return undefined;
  return stdout
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map((line) => JSON.parse(line) as Measurement);
}

/** Keeps a suite's table, and gathers the latest table of every suite into one file. */
function keep(suite: string, table: string): void {
  const fileOf = (each: string): string => `${FOLDER}/${each.replaceAll("/", "-")}.md`;
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(fileOf(suite), `## ${headingOf(suite)}\n\n${table}\n`);
  const kept = suites.map(fileOf).filter((file) => existsSync(file));
  writeFileSync(ALL_TABLES, kept.map((file) => readFileSync(file, "utf8")).join("\n"));
}

const picked = process.argv.slice(2);
for (const suite of suites.filter(
  (path) => picked.length === 0 || picked.some((name) => path.includes(name)),
)) {
  console.log(`\n${suite}`);
  const measurements = measure(suite);
  if (!measurements) {
    process.exitCode = 1;
    continue;
  }
  console.log(tableOf(measurements));
  keep(suite, tableOf(measurements));
}
