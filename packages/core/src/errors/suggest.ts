import { closestMatch } from "leven";
import { AdmError } from "./adm-error";
import { quote } from "./faults";

const MOST_NAMED = 12;

/** A sentence for an unknown name: the nearest known one, or else what the known ones are. */
export function suggest(name: string, known: readonly string[]): string {
  if (known.length === 0) return "";
  const lower = known.map((each) => each.toLowerCase());
  const maxDistance = Math.min(3, Math.ceil(name.length / 2));
  const nearest = closestMatch(name.toLowerCase(), lower, { maxDistance });
  if (nearest !== undefined) return `Did you mean ${quote(known[lower.indexOf(nearest)])}?`;
  const named = known.slice(0, MOST_NAMED).map(quote).join(", ");
  return `Known: ${named}${known.length > MOST_NAMED ? ", …" : "."}`;
}

/** The error for an option that names something unknown. The name follows `opening`, and a hint follows the name. */
export function unknownName(opening: string, name: string, known: readonly string[]): AdmError {
  return new AdmError(
    "invalid-option",
    `${opening} ${quote(name)}. ${suggest(String(name), known)}`,
  );
}

/** Throws {@link unknownName} for the first of `names` that is not known. */
export function requireKnown(
  opening: string,
  names: Iterable<string>,
  known: readonly string[],
): void {
  for (const name of names) if (!known.includes(name)) throw unknownName(opening, name, known);
}
