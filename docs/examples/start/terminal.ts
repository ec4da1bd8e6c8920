// Files and progress for `npm start`.
import { createReadStream } from "node:fs";
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { AdmError, type Progress } from "@adm/core";
import type { StudyFile } from "@adm/simulate";

/** `fs.openAsBlob` would do too, but reads several times slower. */
export async function openFile(path: string): Promise<StudyFile> {
  return {
    size: (await stat(path)).size,
    stream: () => createReadStream(path, { highWaterMark: 2 ** 20 }),
    text: async () => new TextDecoder().decode(await readFile(path)),
  };
}

/** The CSV and JSON files of a folder by name. None is read yet. */
export async function openFolder(folder: string): Promise<Record<string, StudyFile>> {
  const names = await readdir(folder).catch((cause: unknown) => {
    throw new AdmError("invalid-option", `Cannot open ${folder} as a folder.`, { cause });
  });
  const files = names.filter((name) => /\.(csv|json)$/i.test(name));
  return Object.fromEntries(
    await Promise.all(
      files.map(async (name) => [name, await openFile(join(folder, name))] as const),
    ),
  );
}

/** Writes all the files or none: they take their names only once each is whole. */
export async function writeAll(
  folder: string,
  files: Record<string, string | Iterable<string>>,
): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const staging = await mkdtemp(join(folder, ".adm-"));
  try {
    for (const [name, content] of Object.entries(files)) {
      const old = await stat(join(folder, name)).catch(() => undefined);
      if (old?.isDirectory())
        throw new AdmError("invalid-option", `${join(folder, name)} is a folder.`);
      await writeFile(join(staging, name), content);
    }
    for (const name of Object.keys(files)) await rename(join(staging, name), join(folder, name));
  } finally {
    await rm(staging, { recursive: true });
  }
  return Object.keys(files).map((name) => join(folder, name));
}

/** One line that counts up in a terminal, and at most five lines for each stage in a log. */
export function showProgress({ stage, done, total }: Progress): void {
  const line = `Running ${stage}: ${done} of ${total}`;
  if (process.stderr.isTTY) process.stderr.write(`\r${line}${done === total ? "\n" : ""}`);
  else if (done === total || done % Math.ceil(total / 5) === 0) console.error(line);
}
