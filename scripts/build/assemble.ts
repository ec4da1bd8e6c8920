// An install from a git URL gets the root package and none of its workspaces. So the root ships a copy
// of each package's build, in which "@adm/core" becomes "adm/core": a package may import itself by name.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { LIBRARIES, PACKAGES } from "./packages";

rmSync("dist", { recursive: true, force: true });
for (const name of PACKAGES) {
  cpSync(`packages/${name}/dist`, `dist/${name}`, { recursive: true });
  for (const file of readdirSync(`dist/${name}`).filter((each) => /\.c?[jt]s$/.test(each))) {
    const path = `dist/${name}/${file}`;
    writeFileSync(path, readFileSync(path, "utf8").replace(/(["'])@adm\/(?=[\w/-]+\1)/g, "$1adm/"));
  }
}

const reexports = LIBRARIES.map((name) => `export * from "adm/${name}";\n`).join("");
for (const file of ["index.js", "index.d.ts", "index.d.cts"])
  writeFileSync(`dist/${file}`, reexports);
writeFileSync(
  "dist/index.cjs",
  `module.exports = { ${LIBRARIES.map((name) => `...require("adm/${name}")`).join(", ")} };\n`,
);
