import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { LIBRARIES, PACKAGES, readManifest } from "./packages";

const thirdParty = (manifest, field) =>
  Object.entries(manifest[field] ?? {}).filter(([name]) => !name.startsWith("@adm/"));

it.each(["dependencies", "peerDependencies"])(
  "the root declares the %s of every package, for installs from git",
  (field) => {
    const needed = PACKAGES.flatMap((name) => thirdParty(readManifest(`packages/${name}`), field));
    expect(Object.fromEntries(thirdParty(readManifest("."), field))).toEqual(
      Object.fromEntries(needed),
    );
  },
);

it("no two packages export the same name, since the root exports them all", async () => {
  const names = (
    await Promise.all(LIBRARIES.map((name) => import(`../../packages/${name}/dist/index.js`)))
  ).flatMap(Object.keys);
  expect(names.filter((name, i) => names.indexOf(name) !== i)).toEqual([]);
});

it.each(PACKAGES)("@adm/%s carries the licence", (name) => {
  expect(readFileSync(`packages/${name}/LICENSE`, "utf8")).toBe(readFileSync("LICENSE", "utf8"));
});
