// A form for an object of a policies.json, which shows every key that the object has.
import type { VNode } from "preact";
import { isObject, type JsonObject, pickKeys, withKey } from "../json";
import { forgetCauses } from "../state/faults";
import { FaultNote } from "./field-frame";
import { type Field, fits, type ListField } from "./fields";
import { ChoiceInput, type InputProps, TextInput } from "./inputs";
import { JsonInput } from "./json-input";

interface ObjectFormProps {
  readonly fields: readonly Field[];
  readonly path: string;
  readonly value: JsonObject;
  readonly onChange: (value: JsonObject) => void;
  /** Keys that the page shows elsewhere. */
  readonly elsewhere?: readonly string[];
  /** Offers the JSON field only where there are other keys already. */
  readonly closed?: boolean;
}

export function ObjectForm({
  fields,
  path,
  value,
  onChange,
  elsewhere = [],
  closed,
}: ObjectFormProps): VNode {
  const shown = fields.filter((field) => fits(field, value[field.key]));
  const isShown = (key: string): boolean =>
    elsewhere.includes(key) || shown.some((field) => field.key === key);
  const others = pickKeys(value, (key) => !isShown(key));
  return (
    <>
      {shown.map((field) => {
        const props = {
          path: `${path}.${field.key}`,
          value: value[field.key],
          onChange: (next: unknown) => onChange(withKey(value, field.key, next)),
        };
        if (field.kind === "list") return <ListInput key={field.key} field={field} {...props} />;
        if (field.kind === "choice")
          return <ChoiceInput key={field.key} field={field} {...props} />;
        return <TextInput key={field.key} field={field} {...props} />;
      })}
      {!(closed && Object.keys(others).length === 0) && (
        <JsonInput
          key="json"
          path={`${path}.json`}
          label="Other keys, as JSON"
          value={others}
          onChange={(next) => onChange({ ...pickKeys(value, isShown), ...next })}
        />
      )}
    </>
  );
}

function ListInput({ field, path, value = [], onChange }: InputProps<ListField>): VNode {
  const { label, hint, noun, plain } = field;
  const items = value as readonly unknown[];
  const expanded = (item: unknown): JsonObject =>
    isObject(item) ? item : withKey({}, plain ?? "", item || undefined);
  const stored = (item: JsonObject): unknown =>
    plain && Object.keys(item).every((key) => key === plain) ? (item[plain] ?? "") : item;
  const rearrange = (next: readonly unknown[]): void => {
    forgetCauses(path);
    onChange(next.length > 0 ? next : undefined);
  };
  return (
    <fieldset id={path} class={items.length > 0 ? "list" : "list empty"}>
      <legend>{label}</legend>
      {items.length > 0 && <p class="hint">{hint}</p>}
      {items.map((item, i) => (
        <div class="item" role="group" aria-label={`${noun} ${i + 1}`}>
          <ObjectForm
            fields={field.fields}
            path={`${path}.${i}`}
            value={expanded(item)}
            onChange={(next) => onChange(items.with(i, stored(next)))}
            closed={!!plain}
          />
          <p class="actions">
            {i > 0 && (
              <button
                type="button"
                class="link"
                onClick={() => rearrange(items.toSpliced(i - 1, 2, item, items[i - 1]))}
              >
                Move up
              </button>
            )}
            <button type="button" class="link" onClick={() => rearrange(items.toSpliced(i, 1))}>
              Remove this {noun}
            </button>
          </p>
        </div>
      ))}
      <FaultNote path={path} />
      <button
        type="button"
        class="quiet"
        id={`${path}-add`}
        onClick={() => rearrange([...items, field.fresh(items.length + 1)])}
      >
        Add a {noun}
      </button>
    </fieldset>
  );
}
