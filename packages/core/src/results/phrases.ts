// Text that is kept as a key and its values, so that a report can say it in any language.
import { memoized, once } from "../execution/once";
import type { Count, CountRange } from "./study-counts";

/** Something to say, as the key of an entry in a catalog and the values for its blanks. */
export interface Phrase<Key extends string = string> {
  readonly key: Key;
  readonly values?: Readonly<Record<string, PhraseValue>>;
}

/** What fills a blank: the user's own text, a number or count, another phrase, or a list of them. */
export type PhraseValue = string | Count | Phrase | readonly PhraseValue[];

/**
 * An entry of a catalog: text with blanks, or one text for each plural form of its `{count}`. A blank
 * is `{name}`. `{name:people}` is a count that may be blurred, `{name:percent}` a share, and
 * `{name:commas}` a list without "and".
 */
export type CatalogEntry =
  string | ({ readonly other: string } & { readonly [Form in Intl.LDMLPluralRule]?: string });

const BLANK = /\{(\w+)(?::(\w+))?\}/;

/**
 * The function that puts a phrase into a catalog's words, with numbers and lists as `locale` writes
 * them. Where counts are `blurred`, 15 people read "about 15" and 0 reads "none or a few".
 */
export function wordingOf(
  entries: Readonly<Record<string, CatalogEntry>>,
  locale: string,
  blurred: boolean,
): (phrase: Phrase) => string {
  // Each of these takes longer to make than to use, so it is made when a phrase needs it.
  const number = once(() => new Intl.NumberFormat(locale, { maximumSignificantDigits: 12 }));
  const percent = once(
    () => new Intl.NumberFormat(locale, { style: "percent", maximumSignificantDigits: 4 }),
  );
  const list = once(() => new Intl.ListFormat(locale));
  const plurals = once(() => new Intl.PluralRules(locale));
  // A long page says the same few things and numbers very often.
  const formOf = memoized((count: number) => plurals().select(count));
  const written = memoized((value: number) => number().format(value + 0));
  /** The words before the first blank, and then for each blank its name, its style and the words after it. */
  const partsOf = memoized((text: string) => text.split(BLANK));

  function range({ least, most }: CountRange): string {
    return word({ key: least === 0 ? "atMost" : "range", values: { least, most } });
  }

  function fill(value: PhraseValue, style?: string): string {
    if (typeof value === "string") return value;
    if (typeof value === "number") {
      if (style === "people" && blurred)
        return word({ key: value === 0 ? "noneOrFew" : "about", values: { value } });
      return style === "percent" ? percent().format(value) : written(value);
    }
    if ("key" in value) return word(value);
    if ("least" in value) return range(value);
    const items = value.map((item) => fill(item));
    return style === "commas" || items.length < 2 ? items.join(", ") : list().format(items);
  }

  function word({ key, values = {} }: Phrase): string {
    const entry = Object.hasOwn(entries, key) ? entries[key] : key;
    const { count } = values;
    const isPlain = typeof count === "number" && !(blurred && count === 0);
    const text =
      typeof entry === "string" ? entry : (isPlain && entry[formOf(count)]) || entry.other;
    const parts = partsOf(text);
    let said = parts[0];
    for (let at = 1; at < parts.length; at += 3) {
      const name = parts[at];
      const style = parts[at + 1];
      said += Object.hasOwn(values, name)
        ? fill(values[name], style)
        : `{${name}${style ? `:${style}` : ""}}`;
      said += parts[at + 2];
    }
    return said;
  }
  return word;
}
