// How @adm/cli is built. Unlike the libraries it has no entry to import, and so no declarations.
import type { Options } from "tsup";
import { notices } from "./notices";

export const cliBuilds: Options[] = [
  {
    entry: { adm: "src/adm.ts" },
    format: "esm",
    target: "node20",
    removeNodeProtocol: false,
    clean: true,
    esbuildPlugins: [notices],
    esbuildOptions(options) {
      options.metafile = true;
    },
  },
];
