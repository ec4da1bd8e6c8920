import { AdmError, type CatalogEntry } from "@adm/core";
import { quote, unknownName } from "@adm/core/authoring";
import * as v from "valibot";
import { type Catalog, englishCatalog } from "./english";
import { spanishCatalog } from "./spanish";

/** The language of a report. */
export interface LanguageOptions {
  /** How numbers and lists are written, and which catalog is used: `"en"` (the default), `"es"`, or one such as `"es-CL"`. */
  readonly locale?: string;
  /** Your own text. A key that it lacks keeps the locale's text, or else the English. */
  readonly catalog?: Partial<Catalog>;
}

function isLocale(locale: string): boolean {
  try {
    return Intl.getCanonicalLocales(locale).length === 1;
  } catch {
    return false;
  }
}

/** The schema entries of {@link LanguageOptions}. */
export function languageEntries(): {
  locale: v.OptionalSchema<v.GenericSchema<string>, string>;
  catalog: v.OptionalSchema<v.GenericSchema<Record<string, CatalogEntry>>, undefined>;
} {
  const plural = v.objectWithRest({ other: v.string() }, v.string());
  return {
    locale: v.optional(
      v.pipe(v.string(), v.check(isLocale, 'expected a language tag, such as "es" or "es-CL".')),
      "en",
    ),
    catalog: v.optional(
      v.record(
        v.string(),
        v.union([v.string(), plural], "expected text, or an object of plural forms with `other`."),
      ),
    ),
  };
}

/** The names of the blanks in an entry. A plural entry is always given its `count`. */
export function blanksOf(entry: CatalogEntry): string[] {
  const text = typeof entry === "string" ? entry : `${Object.values(entry).join(" ")} {count}`;
  return [...new Set(Array.from(text.matchAll(/\{(\w+)/g), ([, name]) => name))].sort();
}

function checkEntry(
  key: string,
  entry: CatalogEntry,
  english: Readonly<Record<string, CatalogEntry>>,
): void {
  if (!Object.hasOwn(english, key))
    throw unknownName("The catalog has no key", key, Object.keys(english));
  const known = blanksOf(english[key]);
  const unknown = blanksOf(entry).find((name) => !known.includes(name) && name !== "count");
  if (unknown === undefined) return;
  const offered =
    known.length > 0 ? `It has ${known.map((name) => `{${name}}`).join(", ")}.` : "It has none.";
  throw new AdmError(
    "invalid-option",
    `The catalog's ${quote(key)} has no blank {${unknown}}. ${offered}`,
  );
}

/** The text for a locale, with the user's own entries over it. */
export function chooseCatalog(
  locale: string,
  own?: Readonly<Record<string, CatalogEntry>>,
): Catalog {
  const english = englishCatalog();
  const { language } = new Intl.Locale(locale);
  if (language !== "en" && language !== "es" && !own) {
    const message = `Reports come in English ("en") and Spanish ("es"). For ${quote(locale)}, give a \`catalog\` too.`;
    throw new AdmError("invalid-option", message);
  }
  for (const [key, entry] of Object.entries(own ?? {})) checkEntry(key, entry, english);
  return { ...(language === "es" ? spanishCatalog() : english), ...own };
}
