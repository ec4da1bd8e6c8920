import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { describeNeeding } from "../../../../scripts/testing/needs.fixture";
import {
  freePort,
  hasRedis,
  kill,
  OwnRedis,
  startProgram,
} from "../../../../scripts/testing/redis";
import { ADM, adm, folderWith, ROUND } from "./command.fixture";

const REPEATED = {
  ...ROUND,
  "policies.json": '{ "policies": { "now": {}, "lottery": { "score": "0" } }, "replicates": 20 }',
};
const effectsOf = (folder, ...flags) =>
  JSON.parse(adm(folder, "study", ".", "--json", ...flags).stdout).effects;

it.each([
  [["--help"], 0],
  [["studdy"], 2],
  [["study", ".", "--threads", "3e"], 2],
  [["study", "--policies", "policies.json"], 2],
  [["study", "nowhere"], 1],
  [["explain", ".", "Cy"], 1],
  [["study", ".", "--out", "programs.csv/out"], 3],
])("adm %j exits with %i, and writes nothing", (args, status) => {
  const folder = folderWith(ROUND);
  expect(adm(folder, ...args).status).toBe(status);
  expect(readdirSync(folder).sort()).toEqual(Object.keys(ROUND).sort());
});

it("prints a study as JSON, and does not read its own results the second time", () => {
  const folder = folderWith(ROUND);
  adm(folder, "study", ".");
  const { files, totals } = JSON.parse(adm(folder, "study", ".", "--json").stdout);
  expect(totals.map(({ placed, losers }) => [placed, losers])).toEqual([
    [2, 0],
    [1, 1],
  ]);
  expect(files.map((path) => readFileSync(path).length > 0)).toEqual([true, true, true, true]);
  expect(readFileSync(join(folder, "CONFIDENTIAL-internal-report.html"), "utf8")).toMatch(
    /confidential/i,
  );
});

it("says that a workbook left from an earlier study is not this one's", () => {
  const folder = folderWith({ ...ROUND, "CONFIDENTIAL-results.xlsx": "old" });
  expect(adm(folder, "study", ".", "--no-workbook").stdout).toMatch(
    /CONFIDENTIAL-results.xlsx is from an earlier study/,
  );
});

it("explains an applicant under each policy", () => {
  const { stdout } = adm(folderWith(ROUND), "explain", ".", "Ana");
  expect(stdout).toMatch(
    /"now", "Ana" is placed in "art".*law.* 7 .* 8\b.*Fine art.*"capped", "Ana" gets no place/s,
  );
});

it("checks a round: what was read, and the faults of every policy", () => {
  const folder = folderWith({
    ...ROUND,
    "programs.csv": "Seats for 2025\n\nprogram;Plasser\nlaw;1\nart;1\n",
    "policies.json": JSON.stringify({
      columns: { seats: "Plasser" },
      policies: { now: {}, first: { score: "scor" }, second: { eligibility: "age > 3" } },
    }),
  });
  const { status, stdout, stderr } = adm(folder, "check", ".");
  expect(status).toBe(1);
  expect(stdout).toMatch(/programs.csv.*2 rows.*Plasser +seats/s);
  expect(stderr).toMatch(/"first".*"scor".*"second".*"age"/s);
  expect(JSON.parse(adm(folder, "check", ".", "--json").stdout).error.faults).toHaveLength(2);
  expect(adm(folderWith(ROUND), "check", ".")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No faults"),
  });
});

it("gives the same intervals on threads", () => {
  const folder = folderWith(REPEATED);
  expect(effectsOf(folder, "--threads", "2")).toEqual(effectsOf(folder));
});

describeNeeding("Redis", hasRedis, "a queue", () => {
  it("gives the same intervals through adm worker, which stops when asked", async () => {
    const folder = folderWith(REPEATED);
    const redis = await new OwnRedis(await freePort()).start();
    const worker = await startProgram(
      process.execPath,
      [ADM, "worker", "--redis", redis.url, "--threads", "1"],
      "Waiting",
    );
    try {
      const effects = effectsOf(folder, "--redis", redis.url);
      expect(effects.length).toBeGreaterThan(0);
      expect(effects).toEqual(effectsOf(folder));
      worker.kill("SIGTERM");
      expect(await once(worker, "exit")).toEqual([0, null]);
    } finally {
      await kill(worker);
      await redis.remove();
    }
  });
});
