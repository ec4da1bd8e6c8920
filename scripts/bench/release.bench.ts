// What has no peer, beside the first release. ADM_BASE names a built checkout of commit 5410cf2.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { paperUtilities } from "../../docs/examples/iran/utilities";
import { NORWAY_DOMAIN } from "../../packages/synth/bench/norway-domain";
import { runCppBaseline } from "./cpp-baseline";
import { leastSeconds, record, recordRace, runPeer, scratchFolder } from "./harness";
import type { ReleaseCall } from "./release-call";
import { POLICIES, studyCommand, writeRound } from "./rounds";

const NAME = "The first release";
const base = process.env.ADM_BASE;
if (!base) console.error("Timing without the first release: it needs ADM_BASE.");

/** Times one call in each checkout, and checks that they agree where it gives a figure. */
function race(
  feature: string,
  input: string,
  call: Omit<ReleaseCall, "root">,
  times?: number,
): void {
  const [ours, theirs] = [".", ...(base ? [base] : [])].map((root) => {
    const args = [
      "scripts/bench/release-call.ts",
      JSON.stringify({ ...call, root: resolve(root) }),
    ];
    return runPeer<{ seconds: number; check?: number }>(process.execPath, [
      ...process.execArgv,
      ...args,
    ])[0];
  });
  if (theirs?.check && Math.abs(Number(ours.check) / theirs.check - 1) > 1e-6)
    throw new Error(`${feature} disagrees with the first release.`);
  recordRace(feature, input, ours.seconds, theirs && { name: NAME, value: theirs.seconds }, times);
}

/** The command of each checkout. The first release wrote neither an internal report nor a workbook. */
function commandsOn(folder: string, ...flags: string[]): string[][] {
  const earlier = base
    ? [[join(base, ".start/main.js"), folder, "--out", scratchFolder("start")]]
    : [];
  return [studyCommand(folder, ...flags), ...earlier];
}

async function raceStart(): Promise<void> {
  const commands = commandsOn(await writeRound({ size: 1000 }));
  const least = commands.map(() => Infinity);
  for (let round = 0; round < 15; round++)
    for (const [k, args] of commands.entries()) {
      const run = (): unknown => execFileSync(process.execPath, args, { stdio: "ignore" });
      least[k] = Math.min(least[k], await leastSeconds(run, 1));
    }
  const peer = base ? { name: NAME, value: least[1] } : undefined;
  recordRace("adm study, with the workbook", "1,000 applicants, 3 policies", least[0], peer, 2);
}

function raceMemory(folder: string, input: string): void {
  const report = `process.on("exit", () => console.log(JSON.stringify({ peak: process.resourceUsage().maxRSS })))`;
  const preload = ["--import", `data:text/javascript,${encodeURIComponent(report)}`];
  const [value, before] = commandsOn(folder, "--no-workbook").map(
    (args) => runPeer<{ peak: number }>(process.execPath, [...preload, ...args])[0].peak / 1024,
  );
  const beside = base && {
    peer: { name: NAME, value: before },
    target: { aim: "no higher", met: value <= before },
  };
  record({ feature: "adm study --no-workbook, peak memory", input, value, unit: "MB", ...beside });
}

await raceStart();
raceMemory(await writeRound({ size: 1_800_000 }), "1,800,000 applicants with 15 columns");
const bare = runCppBaseline(1_800_000, 20_000, 10);
if (bare) {
  writeFileSync(join(bare.folder, "policies.json"), JSON.stringify({ policies: POLICIES }));
  raceMemory(bare.folder, "1,800,000 applicants, their lists alone");
}

const norway = { folder: await writeRound({ size: 180_000 }) };
const people = "180,000 applicants";
race("createMarket", `${people}, row objects`, { ...norway, name: "createMarket" }, 2);
const privacy = { epsilon: 1, delta: 1e-6, domain: NORWAY_DOMAIN };
race(
  "fitPopulation",
  `${people}, no privacy`,
  { name: "fitPopulation", options: { privacy: "none" } },
  5,
);
race("fitPopulation", `${people}, ε = 1`, { name: "fitPopulation", options: { privacy } });

const iran = { folder: await writeRound({ preset: "iran" }) };
const { formula: paper, pairs } = paperUtilities;
for (const [name, terms, options] of [
  ["stabilityLogit", "major", { pairs }],
  // A major with one program is compared with almost no other within a school, so this model has fields.
  ["twoDimensionalLogit", "field + field:gender + field:income", { pairs }],
  ["rankOrderedLogit", "major + major:gender + major:income", { pairs, vcov: "robust" }],
] as const)
  race(
    name,
    "71,918 applicants, 8,000 programs",
    { ...iran, name, formula: `${paper} + ${terms}`, options },
    5,
  );
