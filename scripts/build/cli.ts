// How @adm/cli is built. Unlike the libraries it has no entry to import, and so no declarations.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import type { Options } from "tsup";
import { notices } from "./notices";

const shared: Options = {
  format: "esm",
  esbuildPlugins: [notices],
  esbuildOptions(options) {
    options.metafile = true;
  },
};

export const cliBuilds: Options[] = [
  {
    ...shared,
    entry: { adm: "src/adm.ts" },
    target: "node20",
    removeNodeProtocol: false,
    // A few files without dead code start a third faster than the packages do. Threads load the
    // installed packages, which the manifest therefore pins to the versions bundled here.
    noExternal: [/^@adm\/(?!synth$|core\/(threads|bullmq)$)/],
    minifyWhitespace: true,
    // Some bundled libraries are CommonJS, and require Node's modules.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
    clean: ["!playground/**"],
    onSuccess: async () =>
      writeFileSync(
        "dist/policies.schema.json",
        execFileSync(process.execPath, ["dist/adm.js", "schema"]),
      ),
  },
  {
    ...shared,
    entry: {
      page: "src/playground/page.tsx",
      "session-worker": "src/playground/worker/session-worker.ts",
      "task-worker": "src/playground/worker/task-worker.ts",
    },
    outDir: "dist/playground",
    publicDir: "src/playground/public",
    platform: "browser",
    target: "es2022",
    noExternal: [/./],
    minify: true,
    clean: true,
  },
];
