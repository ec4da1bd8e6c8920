import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { isObject, type JsonObject, UNREAD, type Unread, withKey } from "../json";
import { faultAt, noteEdit } from "../state/faults";
import { messageOf } from "../state/session";
import { controlProps, FieldFrame } from "./field-frame";

function readObject(text: string): JsonObject {
  const value: unknown = JSON.parse(text.trim() || "{}");
  if (isObject(value)) return value;
  throw new Error('Expected keys in braces, such as { "key": 1 }.');
}

interface JsonInputProps {
  readonly path: string;
  readonly label: string;
  readonly value: JsonObject;
  readonly onChange: (value: JsonObject) => void;
}

/** Keys as JSON, read when the field is left. It is folded only while it holds nothing. */
export function JsonInput({ path, label, value, onChange }: JsonInputProps): VNode {
  const [opened, setOpened] = useState(false);
  const unread = value[UNREAD] as Unread | undefined;
  const empty = Object.keys(value).length === 0;
  const text = unread?.text ?? (empty ? "" : JSON.stringify(value, null, 2));
  const fault = unread?.message ?? faultAt.value.get(path);
  const apply = (): void => {
    if (!unread) return;
    setOpened(true);
    noteEdit(path);
    try {
      onChange(readObject(text));
    } catch (error) {
      onChange(withKey(value, UNREAD, { text, message: messageOf(error) }));
    }
  };
  if (empty && !opened) {
    return (
      <button type="button" class="link" id={`${path}-open`} onClick={() => setOpened(true)}>
        {label}…
      </button>
    );
  }
  return (
    <FieldFrame path={path} label={`${label} (applied when you leave the field)`} fault={fault}>
      <textarea
        {...controlProps(path, fault)}
        class="code"
        rows={Math.min(16, text.split("\n").length + 1)}
        spellcheck={false}
        placeholder="{ }"
        value={text}
        onInput={(event) => onChange(withKey(value, UNREAD, { text: event.currentTarget.value }))}
        onBlur={apply}
      />
    </FieldFrame>
  );
}
