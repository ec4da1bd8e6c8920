import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "esbuild";

/** Writes the licences of the libraries that a build bundles into its `dist` folder. */
export const notices: Plugin = {
  name: "notices",
  setup(build) {
    if (build.initialOptions.format !== "esm") return;
    build.onEnd(({ metafile }) => {
      const inputs = Object.keys(metafile?.inputs ?? {});
      const folders = new Set(
        inputs.flatMap((path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []),
      );
      const texts = [...folders].sort().flatMap((folder) =>
        readdirSync(folder)
          .filter((name) => /^(licen[sc]e|notice)/i.test(name))
          .map(
            (name) =>
              `## ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, name), "utf8")}`,
          ),
      );
      if (texts.length === 0) return;
      const { outdir = "dist" } = build.initialOptions;
      mkdirSync(outdir, { recursive: true });
      writeFileSync(join(outdir, "THIRD-PARTY.md"), texts.join("\n\n"));
    });
  },
};
