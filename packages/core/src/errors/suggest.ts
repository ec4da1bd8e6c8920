import { closestMatch } from "leven";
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
