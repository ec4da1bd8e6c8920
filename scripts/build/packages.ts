import { readdirSync, readFileSync } from "node:fs";

/** The parts of a package.json that the scripts read. */
export interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly exports: Readonly<Record<string, unknown>>;
  readonly dependencies?: Readonly<Record<string, string>>;
  readonly peerDependencies?: Readonly<Record<string, string>>;
}

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(`${folder}/package.json`, "utf8")) as Manifest;
}

/** The folders under `packages/`. */
export const PACKAGES = readdirSync("packages", { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => name);

/** Every specifier that a user can import from a package, such as `@adm/core/rules`. */
export function entriesOf(name: string): string[] {
  const subpaths = Object.keys(readManifest(`packages/${name}`).exports).filter(
    (key) => key !== "./package.json",
  );
  return subpaths.map((subpath) => `@adm/${name}${subpath.slice(1)}`);
}

/** The packages that programs import: all but the command. */
export const LIBRARIES = PACKAGES.filter((name) => entriesOf(name).length > 0);
