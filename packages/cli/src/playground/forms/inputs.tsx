import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { noteEdit } from "../state/faults";
import { controlProps, FieldFrame } from "./field-frame";
import { type ChoiceField, type TextField, textOf, valueOf } from "./fields";
import { WeightSliders } from "./weight-sliders";

/** What every input is given. `onChange` gets undefined where the key should be left out. */
export interface InputProps<Kind> {
  readonly field: Kind;
  readonly path: string;
  readonly value: unknown;
  readonly onChange: (value: unknown) => void;
}

export function TextInput({ field, path, value, onChange }: InputProps<TextField>): VNode {
  const [typed, setTyped] = useState<string>();
  // "0." and "0" are one value, but the field must go on showing what was typed.
  const text =
    typed !== undefined && valueOf(field, typed) === value ? typed : textOf(field, value);
  const change = (next: string): void => {
    setTyped(next);
    noteEdit(path);
    onChange(valueOf(field, next));
  };
  const shared = {
    ...controlProps(path),
    value: text,
    placeholder: field.placeholder,
    spellcheck: field.kind === "text",
    autocomplete: "off",
    onInput: (event: Event) => change((event.target as HTMLInputElement).value),
    onBlur: () => setTyped(undefined),
  };
  return (
    <>
      <FieldFrame path={path} label={field.label}>
        {field.kind === "rule" ? (
          <textarea class="code" rows={field.sliders ? 2 : 1} {...shared} />
        ) : (
          <input {...shared} />
        )}
      </FieldFrame>
      {field.sliders && <WeightSliders rule={text} onChange={change} />}
    </>
  );
}

export function ChoiceInput({ field, path, value, onChange }: InputProps<ChoiceField>): VNode {
  const { options } = field;
  const choose = (position: number): void => {
    noteEdit(path);
    onChange(position === 0 ? undefined : options[position][0]);
  };
  return (
    <FieldFrame path={path} label={field.label}>
      <select
        {...controlProps(path)}
        value={String(value ?? options[0][0])}
        onChange={(event) => choose(event.currentTarget.selectedIndex)}
      >
        {options.map(([option, words]) => (
          <option value={String(option)}>{words}</option>
        ))}
      </select>
    </FieldFrame>
  );
}
