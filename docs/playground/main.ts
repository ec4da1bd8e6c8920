import { wrap } from "comlink";
import type { Edit, Opened, Preset, Session } from "./session";
import { cutoffTable, element, explanationTables, groupTable, headlineOf } from "./view";
import { weightSliders } from "./weights";

const FIELDS = ["before", "score", "eligibility", "listCap"] as const;

const session = wrap<Session>(
  new Worker(new URL("./worker.ts", import.meta.url), { type: "module" }),
);
const byId = (id: string): HTMLElement => document.getElementById(id) as HTMLElement;
const field = (id: string): HTMLInputElement => byId(id) as HTMLInputElement;

let queue = Promise.resolve();
let waiting = 0;
let editWaiting = false;
let explained: string | undefined;

/** Runs steps one at a time, and shows the error of one that fails. */
function enqueue(step: () => Promise<void>): void {
  waiting++;
  byId("result").ariaBusy = "true";
  queue = queue
    .then(step)
    .then(
      () => "",
      (error: Error) => error.message,
    )
    .then((message) => {
      byId("error").textContent = message;
      byId("result").ariaBusy = String(--waiting > 0);
    });
}

async function explain(): Promise<void> {
  if (explained === undefined) return;
  const shown = await session
    .explain(explained)
    .then(explanationTables, (error: Error) => [error.message]);
  byId("explanation").replaceChildren(...shown);
}

function clearResult(headline: string): void {
  byId("headline").textContent = headline;
  for (const id of ["groups", "cutoffs", "explanation"]) byId(id).replaceChildren();
}

async function compare(): Promise<void> {
  editWaiting = false;
  const edit = Object.fromEntries(FIELDS.map((id) => [id, field(id).value])) as unknown as Edit;
  const comparison = await session.compare(edit).catch((error: unknown) => {
    clearResult("");
    throw error;
  });
  byId("headline").textContent = headlineOf(comparison);
  byId("groups").replaceChildren(groupTable(comparison));
  byId("cutoffs").replaceChildren(cutoffTable(comparison));
  await explain();
}

function showWeights(): void {
  byId("weights").replaceChildren(...weightSliders(byId("score") as HTMLTextAreaElement));
}

function open(load: () => Promise<Opened>): void {
  enqueue(async () => {
    clearResult("Loading…");
    const { edit, columns, firstApplicant } = await load().finally(() => clearResult(""));
    for (const id of FIELDS) field(id).value = edit[id];
    field("applicant").value = explained = firstApplicant;
    byId("columns").textContent = `Columns: ${columns.join(", ")}.`;
    showWeights();
    await compare();
  });
}

function openPreset(): void {
  const preset = field("preset").value as Preset;
  open(() => session.openPreset(preset));
}

function openFiles(list: FileList | null | undefined): void {
  const files = [...(list ?? [])];
  if (files.length === 0) return;
  field("preset").value = "";
  open(() => session.openFiles(files));
}

function download(name: string, type: string, content: () => Promise<string>): void {
  enqueue(async () => {
    const href = URL.createObjectURL(new Blob([await content()], { type }));
    element("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}

byId("rules").addEventListener("input", ({ target }) => {
  if (target === byId("score")) showWeights();
  // While one edit is being matched, all later ones wait as one.
  if (!editWaiting) enqueue(compare);
  editWaiting = true;
});
byId("lookup").addEventListener("submit", (event) => {
  event.preventDefault();
  explained = field("applicant").value.trim();
  enqueue(explain);
});
byId("preset").addEventListener("change", openPreset);
byId("files").addEventListener("change", () => openFiles(field("files").files));
byId("report").addEventListener("click", () =>
  download("report.html", "text/html", () => session.report()),
);
byId("placements").addEventListener("click", () =>
  download("placements.csv", "text/csv", () => session.placements()),
);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  openFiles(event.dataTransfer?.files);
});
openPreset();
