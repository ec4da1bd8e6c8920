// Turns the waiting changesets into versions and changelogs. Before 1.0 a minor release of core may
// break what stands on it, so it brings a minor release of every package.
import { writeFileSync } from "node:fs";
import getReleasePlan from "@changesets/get-release-plan";
import { execaSync } from "execa";
import { PACKAGES } from "../build/packages";

const { releases } = await getReleasePlan(process.cwd());
const isLarge = (name: string): boolean =>
  releases.some((each) => each.name === name && ["minor", "major"].includes(each.type));
const behind = PACKAGES.map((name) => `@adm/${name}`).filter((name) => !isLarge(name));
if (isLarge("@adm/core") && behind.length > 0) {
  const bumps = behind.map((name) => `"${name}": minor\n`).join("");
  writeFileSync(".changeset/new-core.md", `---\n${bumps}---\n\nWorks with the new @adm/core.\n`);
}
execaSync("changeset", ["version"], {
  preferLocal: true,
  localDir: import.meta.dirname,
  stdio: "inherit",
});
