// The round that the policies apply to: a generated cohort, or the user's files.
import { batch, signal } from "@preact/signals";
import { del, get, set } from "idb-keyval";
import { isOwnOutput } from "../../results/names";
import { hasUnread, type JsonObject } from "../json";
import type { Preset } from "../presets";
import type { Reading } from "../worker/reading";
import type { RoundInfo } from "../worker/round-info";
import { draft, draftOf, edit, replace, type Source, source, startingDraft } from "./draft";
import { messageOf, session } from "./session";

const FILES_KEY = "adm playground files";

/** The round in the worker. It stays while newer files hold a fault. */
export const round = signal<(RoundInfo & { readonly source: Source }) | undefined>(undefined);
export const files = signal<readonly File[]>([]);
/** What the latest files were found to hold. */
export const reading = signal<Reading | undefined>(undefined);
/** A fault that the reading does not list, such as one in a policies.json. */
export const loadFault = signal("");
export const loadsWaiting = signal(0);
/** Whether the user has asked to keep the files in this browser. */
export const keepsFiles = signal(false);

let loads = Promise.resolve();

/** Runs loads one after another, and shows the error of one that fails. */
function enqueue(load: () => Promise<void>): Promise<void> {
  loadsWaiting.value++;
  loads = loads
    .then(() => {
      loadFault.value = "";
      return load();
    })
    .catch((error: unknown) => {
      loadFault.value = messageOf(error);
    })
    .finally(() => loadsWaiting.value--);
  return loads;
}

/** Rules that the user wrote stay. Those of a generated cohort would not fit another round. */
function adopt(info: RoundInfo, from: Source): void {
  batch(() => {
    const { policies } = startingDraft(from);
    if (!draft.value.edited) edit({ policies, edited: false });
    source.value = from;
    round.value = { ...info, source: from };
  });
}

async function storeFiles(): Promise<void> {
  await (keepsFiles.value ? set(FILES_KEY, files.value) : del(FILES_KEY));
}

async function readFiles(): Promise<void> {
  if (keepsFiles.value) await storeFiles();
  if (files.value.length === 0) reading.value = undefined;
  if (files.value.length === 0 || hasUnread(draft.value.reading)) return;
  const [found, info] = await session.openFiles(files.value, draft.value.reading);
  reading.value = found;
  if (info)
    adopt(
      info,
      files.value.map(({ name }) => name),
    );
}

export function openPreset(preset: Preset): Promise<void> {
  return enqueue(async () => {
    adopt(await session.openPreset(preset), preset);
    files.value = [];
    await readFiles();
  });
}

async function loadPolicies(file: File): Promise<void> {
  const loaded = draftOf(await session.parse(file));
  const hasOwn = Object.keys(loaded.reading).length > 0;
  replace(`${file.name} replaced your policies.`, {
    ...loaded,
    reading: hasOwn ? loaded.reading : draft.value.reading,
  });
}

/** Adds files to those chosen before; one of the same name takes its place. A .json file holds policies. */
export function addFiles(chosen: readonly File[]): Promise<void> {
  return enqueue(async () => {
    // A browser cannot read a file again once it has changed on disk, so the page keeps a copy.
    const copies = await Promise.all(
      chosen
        .filter(({ name }) => !isOwnOutput(name))
        .map(async (file) => new File([await file.arrayBuffer()], file.name)),
    );
    const settings = copies.filter(({ name }) => /\.json$/i.test(name));
    const all = [...files.value, ...copies.filter((file) => !settings.includes(file))];
    files.value = [...new Map(all.map((file) => [file.name.toLowerCase(), file])).values()];
    try {
      if (settings.length > 1)
        throw new Error(
          `Choose one file of policies, not ${settings.map(({ name }) => name).join(" and ")}.`,
        );
      if (settings.length === 1) await loadPolicies(settings[0]);
    } finally {
      await readFiles();
    }
  });
}

export function removeFile(file: File): Promise<void> {
  files.value = files.value.filter((each) => each !== file);
  return enqueue(readFiles);
}

/** Changes how the files are read, and reads them again. */
export function changeReading(how: JsonObject): Promise<void> {
  edit({ reading: how });
  return enqueue(readFiles);
}

export function keepFiles(keep: boolean): Promise<void> {
  keepsFiles.value = keep;
  return enqueue(storeFiles);
}

/** Opens the round of the last visit. Own files are there only if the user asked to keep them. */
export function restoreRound(): Promise<void> {
  return enqueue(async () => {
    const kept = await Promise.resolve(FILES_KEY)
      .then(get<File[]>)
      .catch(() => undefined);
    keepsFiles.value = kept !== undefined;
    files.value = kept ?? [];
    const from = source.value;
    if (typeof from === "string") adopt(await session.openPreset(from), from);
    await readFiles();
  });
}
