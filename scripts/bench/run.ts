// `npm run bench [NAME...]`: runs the benchmarks one at a time on the built packages, and rewrites
// their tables in docs/benchmarks.md. A NAME picks those whose path contains it.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { format } from "prettier";
import { PACKAGES } from "../build/packages";
import type { Measurement } from "./harness";

const PAGE = "docs/benchmarks.md";
const MARKER = "<!-- The tables below are written by `npm run bench`. -->";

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

async function rewritePage(heading: string, table: string): Promise<void> {
  const [method, tables] = readFileSync(PAGE, "utf8").split(MARKER);
  const sections = new Map(
    tables
      .split(/^## /m)
      .slice(1)
      .map((section) => [section.split("\n")[0], section]),
  );
  sections.set(heading, `${heading}\n\n${table}\n\n`);
  const kept = suites
    .map(headingOf)
    .flatMap((each) => (sections.has(each) ? [`## ${sections.get(each)}\n`] : []));
  writeFileSync(
    PAGE,
    await format(`${method}${MARKER}\n\n${kept.join("")}`, { parser: "markdown" }),
  );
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
  await rewritePage(headingOf(suite), tableOf(measurements));
}
