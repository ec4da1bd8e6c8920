import { existsSync, readFileSync } from "node:fs";
import { defineConfig, type Options } from "tsup";
import { cliBuilds } from "./scripts/build/cli";
import { notices } from "./scripts/build/notices";

// Shared by every package. Its export "./name" is built from src/name/index.ts.
const manifest = JSON.parse(readFileSync("package.json", "utf8")) as {
  exports: object;
  bin?: object;
};
const subpaths = Object.keys(manifest.exports)
  .filter((key) => key !== "." && key !== "./package.json")
  .map((key) => key.slice(2));

const library: Options = {
  entry: {
    index: "src/index.ts",
    ...Object.fromEntries(subpaths.map((name) => [name, `src/${name}/index.ts`])),
    ...(subpaths.includes("threads") && { "thread-worker": "src/threads/worker.ts" }),
    ...(existsSync("src/plots.ts") && { plots: "src/plots.ts" }),
  },
  format: ["esm", "cjs"],
  target: "es2022",
  platform: "neutral",
  external: [/^node:/],
  removeNodeProtocol: false,
  clean: true,
  // Gives CommonJS the `import.meta.url` from which the threads find their script.
  shims: subpaths.includes("threads"),
  // A development dependency that the source imports, such as mathjs's parser, is bundled.
  esbuildPlugins: [notices],
  esbuildOptions(options) {
    options.mainFields = ["module", "main"];
    options.metafile = true;
  },
  dts: { compilerOptions: { ignoreDeprecations: "6.0" } },
};

export default defineConfig(manifest.bin ? cliBuilds : library);
