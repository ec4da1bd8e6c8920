import { readdirSync } from "node:fs";
import { PACKAGES } from "../build/packages";

/** The manual's pages and every README. */
export function markdownFiles(): string[] {
  const manual = readdirSync("docs")
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`);
  return ["README.md", ...manual, ...PACKAGES.map((name) => `packages/${name}/README.md`)];
}
