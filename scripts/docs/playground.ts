import { resolve } from "node:path";
import { build, type InlineConfig, preview, type PreviewServer } from "vite";

function configFor(outDir: string): InlineConfig {
  return {
    root: "docs/playground",
    base: "./",
    configFile: false,
    logLevel: "error",
    worker: { format: "es" },
    build: { outDir: resolve(outDir), emptyOutDir: true, modulePreload: false },
    preview: { host: "127.0.0.1", port: 0 },
  };
}

/** Builds the playground from the built packages. */
export async function buildPlayground(outDir: string): Promise<void> {
  await build(configFor(outDir));
}

/** Builds the playground and serves it on loopback. */
export async function servePlayground(
  outDir: string,
): Promise<{ url: string; server: PreviewServer }> {
  await buildPlayground(outDir);
  const server = await preview(configFor(outDir));
  return { url: server.resolvedUrls?.local[0] ?? "", server };
}
