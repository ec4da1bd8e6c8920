import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { JsonInput } from "../forms/json-input";
import { type Preset, PRESETS } from "../presets";
import { draft, source } from "../state/draft";
import {
  addFiles,
  changeReading,
  files,
  keepFiles,
  keepsFiles,
  loadFault,
  loadsWaiting,
  openPreset,
  reading,
  removeFile,
  round,
} from "../state/round";
import { Panel } from "./parts";
import { ROLES, TableCard } from "./table-card";

function SourceChoice(): VNode {
  const choose = (input: HTMLInputElement): void => {
    void addFiles([...(input.files ?? [])]);
    // Otherwise the same file, corrected and chosen again, would not count as a change.
    input.value = "";
  };
  const preset = typeof source.value === "string" && files.value.length === 0 ? source.value : "";
  return (
    <div class="pair">
      <div>
        <label for="preset">A generated cohort</label>
        <select
          id="preset"
          value={preset}
          onChange={(event) => openPreset(event.currentTarget.value as Preset)}
        >
          {Object.entries(PRESETS).map(([value, { label }]) => (
            <option value={value}>{label}</option>
          ))}
          <option value="" hidden>
            Your own files
          </option>
        </select>
      </div>
      <div>
        <label for="files">Or choose your files, or drop them on the page</label>
        <input
          id="files"
          type="file"
          multiple
          aria-describedby="files-hint"
          onChange={(event) => choose(event.currentTarget)}
        />
        <p id="files-hint" class="hint">
          An Excel workbook, CSV or Parquet files, and any policies.json, together or one by one.
        </p>
      </div>
    </div>
  );
}

/** Says what the figures on the page are about. */
function roundWords(): string {
  const { value: shown } = round;
  if (loadsWaiting.value > 0) return "Loading…";
  if (!shown) {
    const gone = files.value.length === 0 && typeof source.value !== "string";
    return gone
      ? `Your rules are kept, but your files are not. Choose them again: ${[source.value].flat().join(", ")}.`
      : "";
  }
  const generated = typeof shown.source === "string";
  const pending = reading.value ? reading.value.faults.length > 0 : !generated;
  const origin = generated ? "generated data" : [shown.source].flat().join(", ");
  return `${shown.description} The figures below are ${pending ? "still " : ""}from ${origin}${pending && !generated ? ", as last read without a fault" : ""}.`;
}

function FileList(): VNode {
  const used = reading.value?.tables.map(({ file }) => file) ?? [];
  return (
    <>
      <ul class="files actions">
        {files.value.map((file) => (
          <li key={file.name}>
            {file.name}
            {!used.includes(file.name) && " (not read)"}{" "}
            <button
              type="button"
              class="link"
              id={`remove-${file.name}`}
              aria-label={`Remove ${file.name}`}
              onClick={() => removeFile(file)}
            >
              Remove
            </button>
          </li>
        ))}
      </ul>
      <div class="checks">
        <label>
          <input
            id="keep"
            type="checkbox"
            checked={keepsFiles.value}
            onChange={(event) => keepFiles(event.currentTarget.checked)}
          />
          Keep these files in this browser for next time. Anyone who uses it can then open them.
        </label>
      </div>
    </>
  );
}

export function RoundPanel(): VNode {
  const [opened, setOpened] = useState(false);
  const faults = [loadFault.value, ...(reading.value?.faults ?? [])].filter(Boolean);
  const found = reading.value;
  return (
    <Panel id="round" title="1. The round">
      <SourceChoice />
      {files.value.length > 0 && <FileList />}
      <div id="round-faults" role="alert">
        {faults.map((message) => (
          <p class="fault">{message}</p>
        ))}
        {found?.faults.some((fault) => fault.includes("policies.json")) && (
          <p class="hint">On this page, you can say that in the lists below.</p>
        )}
      </div>
      <p id="round-status" role="status">
        {roundWords()}
      </p>
      {found && (
        <details
          id="mapping"
          open={opened || found.faults.length > 0}
          onToggle={(event) => setOpened(event.currentTarget.open)}
        >
          <summary>Which file and column is which, with a preview</summary>
          <div class="cards">
            {Object.keys(ROLES).map((role) => (
              <TableCard key={role} role={role as keyof typeof ROLES} reading={found} />
            ))}
          </div>
          <JsonInput
            path="reading"
            label="How the files are read, as JSON"
            value={draft.value.reading}
            onChange={changeReading}
          />
        </details>
      )}
    </Panel>
  );
}
