// Rewrites the manifests for publishing. The release workflow runs it, and does not commit the result.
import { writeFileSync } from "node:fs";
import { PACKAGES, readManifest } from "../build/packages";
import { publishedManifest } from "./manifests";

const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: name } = process.env;
if (!server || !name) throw new Error("Only the release workflow knows the repository to name.");
const release = {
  repository: `${server}/${name}`,
  coreVersion: readManifest("packages/core").version,
};
for (const folder of PACKAGES.map((each) => `packages/${each}`)) {
  const manifest = publishedManifest(readManifest(folder), release);
  writeFileSync(`${folder}/package.json`, `${JSON.stringify(manifest, null, 2)}\n`);
}
