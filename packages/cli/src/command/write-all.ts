import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { AdmError } from "@adm/core";
import { onExit } from "signal-exit";
import type { ResultFile } from "../results/result-files";

/** Writes without a pending call, so that a signal, heard between two pieces, can remove the file. */
async function writeWhole(path: string, { pieces }: ResultFile): Promise<void> {
  const file = openSync(path, "wx");
  try {
    for (const piece of pieces()) {
      writeFileSync(file, piece);
      await setImmediate();
    }
  } finally {
    closeSync(file);
  }
}

/** Removes `folder` and its parents up to `top`, as far as they are empty. */
function removeEmpty(folder: string, top: string): void {
  if (readdirSync(folder).length > 0) return;
  rmdirSync(folder);
  if (folder !== top) removeEmpty(dirname(folder), top);
}

/**
 * Writes all the files or none, and gives their paths. They take their names only once each is whole,
 * and an error or an interruption before that leaves nothing behind.
 */
export async function writeAll(out: string, files: readonly ResultFile[]): Promise<string[]> {
  const folder = resolve(out);
  const paths = files.map(({ name }) => join(folder, name));
  const taken = paths.find((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory());
  if (taken) throw new AdmError("invalid-option", `${taken} is a folder.`);

  let made: string | undefined;
  let staging: string | undefined;
  const tidy = (): void => {
    if (staging) rmSync(staging, { recursive: true, force: true });
    if (made) removeEmpty(folder, made);
  };
  const stopListening = onExit(tidy);
  try {
    made = mkdirSync(folder, { recursive: true });
    staging = mkdtempSync(join(folder, ".adm-"));
    for (const file of files) await writeWhole(join(staging, file.name), file);
    // Windows refuses a file that Excel has open. That must show before any file is replaced.
    for (const path of paths)
      if (statSync(path, { throwIfNoEntry: false })) closeSync(openSync(path, "r+"));
    for (const [i, { name }] of files.entries()) renameSync(join(staging, name), paths[i]);
    return paths;
  } finally {
    tidy();
    stopListening();
  }
}
