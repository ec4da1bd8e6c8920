import { build } from "esbuild";
import { expect, it } from "vitest";

async function bundled(name) {
  const { metafile } = await build({
    stdin: { contents: `export { ${name} } from "@adm/report";`, resolveDir: "packages/report" },
    tsconfigRaw: {},
    bundle: true,
    format: "esm",
    write: false,
    logLevel: "error",
    metafile: true,
  });
  return Object.keys(Object.values(metafile.outputs)[0].inputs).join();
}

it("leaves the plotting library out of a bundle that only makes tables", async () => {
  expect(await bundled("regressionTable")).not.toMatch(/observablehq|linkedom|d3-/);
  expect(await bundled("plotScatter")).toMatch(/observablehq/);
});
