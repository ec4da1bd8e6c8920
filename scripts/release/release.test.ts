import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { execaSync } from "execa";
import { afterAll, expect, it } from "vitest";
import { PACKAGES, readManifest } from "../build/packages";

// The steps run in order on one copy of the manifests, as releases would.
const copy = mkdtempSync(join(tmpdir(), "adm-release-"));
for (const path of [
  "package.json",
  ".changeset",
  ...PACKAGES.map((name) => `packages/${name}/package.json`),
])
  cpSync(path, join(copy, path), { recursive: true });
afterAll(() => rmSync(copy, { recursive: true }));

const run = (script, env) =>
  execaSync("tsx", [resolve(`scripts/release/${script}.ts`)], {
    cwd: copy,
    preferLocal: true,
    localDir: resolve("."),
    env,
  });
const manifests = () => PACKAGES.map((name) => readManifest(join(copy, "packages", name)));
const versions = () => manifests().map(({ version }) => version);
const nextMinor = (version) => `0.${Number(version.split(".")[1]) + 1}.0`;

function release(bump) {
  if (bump) writeFileSync(join(copy, ".changeset/trial.md"), `---\n${bump}\n---\n\nA change.\n`);
  run("version");
  return versions();
}

it("the waiting changesets make no major release, and leave no package at 0.0.0", () => {
  for (const version of release('"@adm/core": patch')) expect(version).toMatch(/^0\.[1-9]/);
});

it("a minor release of core is a minor one for all", () => {
  const expected = versions().map(nextMinor);
  expect(release('"@adm/core": minor')).toEqual(expected);
});

it("another package is released on its own", () => {
  const before = versions();
  const after = release('"@adm/synth": patch');
  expect(PACKAGES.filter((_, at) => after[at] !== before[at])).toEqual(["synth"]);
});

it("a published manifest names the repository, and the core that it was built on", () => {
  run("stamp", { GITHUB_SERVER_URL: "https://example.org", GITHUB_REPOSITORY: "someone/adm" });
  const core = versions()[PACKAGES.indexOf("core")];
  manifests().forEach(({ name, repository, peerDependencies, dependencies }, at) => {
    expect(repository).toEqual({
      type: "git",
      url: "git+https://example.org/someone/adm.git",
      directory: `packages/${PACKAGES[at]}`,
    });
    // The command bundles the packages, and pins the ones that its threads load.
    const range = name === "@adm/cli" ? core : `^${core}`;
    if (name !== "@adm/core")
      expect({ ...dependencies, ...peerDependencies }["@adm/core"]).toBe(range);
  });
});
