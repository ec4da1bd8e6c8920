import { AdmError } from "@adm/core";
import { plural, quote } from "@adm/core/authoring";
import type { EncodedRows } from "@adm/core/formula";
import { type Block, type Features, FeatureSum } from "./features";

const MOST_TERMS = 3000;

/** For one person, feature `f` of a block, times `scale`, is the term `shift + columns[f]`, or none where that column is −1. */
export interface Link {
  readonly shift: number;
  readonly scale: number;
  readonly columns: Int32Array;
}

/**
 * A formula over people and options. The last option is the outside one, whose utility is 0.
 * Features that depend on the person hold the values of the person last loaded.
 */
export interface ChoiceDesign extends Features {
  readonly terms: readonly string[];
  /** Equal for people with the same links. */
  readonly profile: Int32Array;
  /** Equal for people who see the same features. */
  readonly view: Int32Array;
  /** For each block, the terms that it feeds for this person. */
  links(person: number): readonly (readonly Link[])[];
  /** Makes the features of these options this person's. The outside option can only come last. */
  load(person: number, options: Int32Array): void;
}

/** The same people and options, of which none is worth more than another. */
export function withoutFeatures({ optionCount, profile }: ChoiceDesign): ChoiceDesign {
  const alike = new Int32Array(profile.length);
  return {
    terms: [],
    blocks: [],
    featureCount: 0,
    optionCount,
    profile: alike,
    view: alike,
    links: () => [],
    load: () => undefined,
  };
}

/** A person's coefficient `γ` on each feature, from the terms' coefficients `β`. */
export function coefficientsOf(
  { blocks, featureCount }: Features,
  links: readonly (readonly Link[])[],
  beta: Float64Array,
): Float64Array {
  const gamma = new Float64Array(featureCount);
  blocks.forEach(({ offset, width }, b) => {
    for (const { shift, scale, columns } of links[b])
      for (let f = offset; f < offset + width; f++)
        if (columns[f] >= 0) gamma[f] += scale * beta[shift + columns[f]];
  });
  return gamma;
}

/** The gap in each term between two options that are loaded for a person with these links. */
export function termGaps(
  { blocks, terms }: ChoiceDesign,
  links: readonly (readonly Link[])[],
  first: number,
  second: number,
  out = new FeatureSum(terms.length),
): FeatureSum {
  out.clear();
  blocks.forEach(({ offset, codes, values }, b) => {
    const [one, other] = codes ? [codes[first], codes[second]] : [0, 0];
    for (const { shift, scale, columns } of links[b]) {
      if (one >= 0 && columns[offset + one] >= 0)
        out.add(shift + columns[offset + one], scale * values[first]);
      if (other >= 0 && columns[offset + other] >= 0)
        out.add(shift + columns[offset + other], -scale * values[second]);
    }
  });
  return out;
}

/** Counts a plain feature from its first value. No choice changes, and large values keep their digits. */
export function centered(block: Block): Block {
  const [origin] = block.values;
  return block.codes ? block : { ...block, values: block.values.map((value) => value - origin) };
}

/** Throws if a formula has more terms than a fit can hold. */
export function refuseTooManyTerms({ terms, blocks }: EncodedRows): void {
  if (terms.length <= MOST_TERMS) return;
  const widest = blocks.reduce((a, b) => (b.width > a.width ? b : a));
  const message = `The formula has ${plural(terms.length, "term")}, past the limit of ${MOST_TERMS} for a choice model; ${quote(widest.name)} alone has ${widest.width}.`;
  throw new AdmError("limit-exceeded", message);
}
