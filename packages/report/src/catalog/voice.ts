import type { Count, Phrase, PhraseValue } from "@adm/core";
import { type Amount, wordingOf } from "@adm/core/authoring";
import type { Catalog, CatalogKey } from "./english";

/** How a number is written: as a percentage, in percentage points, or as it is. */
export type Unit = "share" | "points" | "number";

/** Puts a report's text and numbers into one language. No range is ever written as a single number. */
export class Voice {
  readonly #word: (phrase: Phrase) => string;
  readonly #formats = new Map<string, Intl.NumberFormat>();

  constructor(
    readonly locale: string,
    private readonly catalog: Catalog,
    private readonly blurred: boolean,
  ) {
    this.#word = wordingOf(catalog, locale, blurred);
  }

  say(key: CatalogKey, values?: Readonly<Record<string, PhraseValue>>): string {
    return this.#word({ key, values });
  }

  /** Phrases from a study, or undefined if it has none or the catalog lacks one. */
  translate(phrases: readonly (Phrase | undefined)[] = [undefined]): string[] | undefined {
    const known = phrases.filter((phrase) => phrase && Object.hasOwn(this.catalog, phrase.key));
    return known.length === phrases.length ? (known as Phrase[]).map(this.#word) : undefined;
  }

  quoted(text: string): string {
    return this.say("quoted", { text });
  }

  /** A number as it is, such as a cutoff or some seats. */
  plain(value: Count): string {
    return this.say("verbatim", { text: value });
  }

  /** A count in a table: "4,305", "none or a few" or "120 to 130". */
  count(count: Count): string {
    return this.blurred && count === 0 ? this.say("noneOrFew") : this.plain(count);
  }

  /** A count in a sentence, where a blurred one is "about 15". */
  people(count: Count): string {
    return this.blurred && count !== 0 ? this.say("about", { value: count }) : this.count(count);
  }

  /** A number with a fixed number of decimals; a share is written as a percentage. */
  fixed(value: number, unit: Unit, decimals: number, signed = false): string {
    const name = `${unit} ${decimals} ${signed}`;
    const format =
      this.#formats.get(name) ??
      new Intl.NumberFormat(this.locale, {
        style: unit === "share" ? "percent" : "decimal",
        minimumFractionDigits: decimals,
        maximumFractionDigits: decimals,
        signDisplay: signed ? "exceptZero" : "negative",
      });
    this.#formats.set(name, format);
    return format.format(unit === "points" ? 100 * value : value).replace("-", "−");
  }

  /** An amount without its margin, to the digit that the margin leaves some meaning. A range is rounded outward. */
  amount({ least, most, margin }: Amount, unit: Unit, signed = false): string {
    const decimals = decimalsOf({ least, most, margin }, unit);
    if (least === most) return this.fixed(least, unit, decimals, signed);
    const scale = 10 ** (decimals + (unit === "number" ? 0 : 2));
    const [low, high] = [Math.floor(least * scale + 1e-9), Math.ceil(most * scale - 1e-9)].map(
      (end) => this.fixed(end / scale, unit, decimals, signed),
    );
    return this.say("range", { least: low, most: high });
  }

  /** An amount in a sentence: "84.2%", "about 84%" or "60% to 80%". */
  roughly(amount: Amount, unit: Unit): string {
    const value = this.amount(amount, unit);
    return amount.margin > 0 ? this.say("approximate", { value }) : value;
  }

  /** An amount in a table or a plot: "84% ±3". The margin also covers the rounding of what is written. */
  withMargin(amount: Amount, unit: Unit): string {
    const value = this.amount(amount, unit);
    if (amount.margin === 0) return value;
    const decimals = decimalsOf(amount, unit);
    const scale = 10 ** (decimals + (unit === "number" ? 0 : 2));
    const rounding = Math.abs(amount.least * scale - Math.round(amount.least * scale));
    const margin = Math.ceil(amount.margin * scale + rounding - 1e-9) / scale;
    return `${value} ±${this.fixed(margin, unit === "number" ? unit : "points", decimals)}`;
  }
}

/** Shares get a decimal unless they are unsure by 2 points. Other numbers get 4 digits, or as many as are sure. */
function decimalsOf({ least, most, margin }: Amount, unit: Unit): number {
  const doubt = margin + (most - least) / 2;
  if (unit !== "number") return doubt < 0.02 ? 1 : 0;
  const size = Math.max(Math.abs(least), Math.abs(most));
  const digits = size > 0 ? 3 - Math.floor(Math.log10(size)) : 0;
  const sure = doubt > 0 ? -Math.floor(Math.log10(doubt / 2)) : Infinity;
  return Math.max(0, Math.min(10, size > 0 || doubt === 0 ? digits : Infinity, sure));
}
