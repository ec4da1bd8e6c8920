import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const packages = fileURLToPath(new URL("packages", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^@adm\/([\w-]+)$/, replacement: `${packages}/$1/src/index.ts` },
      { find: /^@adm\/([\w-]+)\/([\w-]+)$/, replacement: `${packages}/$1/src/$2/index.ts` },
    ],
  },
  test: {
    include: ["{packages,docs,scripts}/**/*.test.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
