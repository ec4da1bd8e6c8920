// What differs between a package's manifest in the repository and the one that is published.
import type { Manifest } from "../build/packages";

/**
 * A manifest for publishing. Provenance needs `repository` to name the repository that the workflow
 * runs in. The peer range on core narrows to the core of this release; in the repository it stays
 * wide, since changesets makes a major release of any package whose peer leaves its range.
 */
export function publishedManifest(
  manifest: Manifest,
  { repository, coreVersion }: { readonly repository: string; readonly coreVersion: string },
): Manifest & { readonly repository: object } {
  const peers = manifest.peerDependencies;
  return {
    ...manifest,
    repository: {
      type: "git",
      url: `git+${repository}.git`,
      directory: manifest.name.replace("@adm/", "packages/"),
    },
    peerDependencies: peers?.["@adm/core"] ? { ...peers, "@adm/core": `^${coreVersion}` } : peers,
  };
}
