// From a path on the command line to the files of a study.
import { createReadStream, readdirSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { AdmError } from "@adm/core";
import type { StudyFile } from "@adm/simulate";
import { isOwnOutput } from "../results/names";

/** The flags of every command that reads a round. */
export interface InputFlags {
  readonly policies?: string;
  readonly json?: boolean;
}

/** `fs.openAsBlob` would do too, but reads several times slower. */
function openFile(path: string): StudyFile {
  return {
    size: statSync(path).size,
    stream: () => createReadStream(path, { highWaterMark: 2 ** 20 }),
  };
}

function isFile(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
}

/** Hidden files, the lock files of office programs and our own results are no part of a round. */
function isInput(path: string): boolean {
  const name = basename(path);
  return !/^(\.|~\$)/.test(name) && !isOwnOutput(name) && isFile(path);
}

function pathsIn(input: string): string[] {
  if (isFile(input)) return [input];
  if (!statSync(input, { throwIfNoEntry: false }))
    throw new AdmError("invalid-option", `There is no folder or file ${resolve(input)}.`);
  return readdirSync(input)
    .map((name) => join(input, name))
    .filter(isInput);
}

/** The files of a folder, or one file, by name. `policies` replaces any policies.json. None is read yet. */
export function openInput(input: string, policies?: string): Record<string, StudyFile> {
  const files = pathsIn(input).map((path) => [basename(path), openFile(path)] as const);
  if (policies === undefined) return Object.fromEntries(files);
  if (!isFile(policies))
    throw new AdmError("invalid-option", `There is no file ${resolve(policies)}.`);
  return {
    ...Object.fromEntries(files.filter(([name]) => name.toLowerCase() !== "policies.json")),
    "policies.json": openFile(policies),
  };
}
