import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { FILE_NAMES, LOCALES } from "../../results/names";
import { draft, studySettings } from "../state/draft";
import {
  hasFigures,
  lacksIntervals,
  outcome,
  progress,
  runIntervals,
  unwritable,
} from "../state/results";
import { round } from "../state/round";
import { messageOf, session } from "../state/session";
import type { Download } from "../worker/session";
import { Panel } from "./parts";

const CONFIDENTIAL: readonly [Download, string][] = [
  ["internalReport", "Internal report"],
  ["workbook", "Excel workbook"],
  ["placements", "Placements (CSV)"],
];

function save(name: string, blob: Blob): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function savePolicies(): void {
  const groups = round.value && { groups: round.value.usualGroups };
  const settings = { ...draft.value.reading, ...groups, ...studySettings(draft.value) };
  save(FILE_NAMES.policies, new Blob([`${JSON.stringify(settings, null, 2)}\n`]));
}

/** Saves a download, and gives anything that the user should be told about it. */
async function download(which: Download, locale: string): Promise<string> {
  if (!(await hasFigures())) return "";
  // The command would run them, and the files must be the same.
  if (which !== "placements" && lacksIntervals.value && !(await runIntervals()))
    return "Nothing was downloaded, since the intervals did not finish.";
  const files = await session.download(which, locale);
  for (const { name, blob } of files) save(name, blob);
  return files.flatMap(({ note }) => note ?? []).join(" ");
}

export function DownloadPanel(): VNode {
  const [locale, setLocale] = useState("en");
  const [working, setWorking] = useState(false);
  const [note, setNote] = useState("");
  const start = async (which: Download): Promise<void> => {
    setWorking(true);
    setNote(lacksIntervals.value ? "Running the intervals first…" : "Preparing the file…");
    setNote(await download(which, locale).catch(messageOf));
    setWorking(false);
  };
  const button = ([which, label]: readonly [Download, string]): VNode => (
    <button
      type="button"
      id={`download-${which}`}
      disabled={working || !!progress.value || !outcome.value.figures}
      onClick={() => start(which)}
    >
      {label}
    </button>
  );
  return (
    <Panel id="downloads" title="5. Downloads">
      <label for="locale">Language of the reports</label>
      <div class="row">
        <select
          id="locale"
          value={locale}
          onChange={(event) => setLocale(event.currentTarget.value)}
        >
          {Object.entries(LOCALES).map(([code, language]) => (
            <option value={code} lang={code}>
              {language}
            </option>
          ))}
        </select>
      </div>
      <h3>To share</h3>
      <p class="actions">{button(["report", "Public report"])}</p>
      <h3>Confidential</h3>
      <p class="actions">{CONFIDENTIAL.map(button)}</p>
      <p class="hint">
        These files, like this page, hold exact figures that can describe single people.
      </p>
      <h3>To keep your work</h3>
      <p class="actions">
        <button
          type="button"
          id="download-policies"
          disabled={unwritable(draft.value).length > 0}
          onClick={savePolicies}
        >
          policies.json
        </button>
      </p>
      <p class="hint">
        Drop it on this page to go on later. With your files, <code>adm study</code> gives the same
        result from it.
      </p>
      <p id="download-note" role="status">
        {note}
      </p>
    </Panel>
  );
}
