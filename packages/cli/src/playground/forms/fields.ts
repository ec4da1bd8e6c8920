// What a form is made of. A key without a field, or with a value that its field cannot show, is edited as JSON.
import { isObject } from "../json";

interface Labelled {
  readonly key: string;
  readonly label: string;
  readonly hint?: string;
}

/** Typed text. An `amount` is a number or a rule, and a `share` is one that shows 0.15 as 15%. */
export interface TextField extends Labelled {
  readonly kind: "text" | "rule" | "amount" | "share";
  /** What applies while it is empty. */
  readonly placeholder?: string;
  /** Gives a slider to each weight in the rule. */
  readonly sliders?: boolean;
}

/** One of some values, each with its words. The first applies where the key is left out. */
export interface ChoiceField extends Labelled {
  readonly kind: "choice";
  readonly options: readonly (readonly [value: string | boolean, words: string])[];
}

export interface ListField extends Labelled {
  readonly kind: "list";
  /** What one item is called. */
  readonly noun: string;
  readonly fields: readonly Field[];
  /** The key that an item written as plain text stands for. */
  readonly plain?: string;
  /** The item that is added as the `number`th. */
  readonly fresh: (number: number) => unknown;
}

export type Field = TextField | ChoiceField | ListField;

/** Whether a field can show a value whole. */
export function fits(field: Field, value: unknown): boolean {
  if (value === undefined) return true;
  if (field.kind === "choice") return field.options.some(([option]) => option === value);
  if (field.kind === "list") {
    const isItem = (item: unknown): boolean =>
      isObject(item) || (!!field.plain && typeof item === "string");
    return Array.isArray(value) && value.every(isItem);
  }
  const takesNumbers = field.kind === "amount" || field.kind === "share";
  return typeof value === "string" || (takesNumbers && typeof value === "number");
}

export function textOf({ kind }: TextField, value: unknown): string {
  if (kind === "share" && typeof value === "number" && value <= 1)
    return `${Number((100 * value).toPrecision(15))}%`;
  return String(value ?? "");
}

/** Text that is no plain number stays text, for the study to read as a rule or to refuse. */
export function valueOf({ kind }: TextField, text: string): string | number | undefined {
  if (text.trim() === "") return undefined;
  const [, digits, percent] = /^\s*(-?(?:\d+\.?\d*|\.\d+))\s*(%?)\s*$/.exec(text) ?? [];
  if (digits === undefined || kind === "text" || kind === "rule") return text;
  if (!percent) return Number(digits);
  return kind === "share" ? Number(`${digits}e-2`) : text;
}
