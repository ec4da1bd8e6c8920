import type { Market } from "@adm/core";
import type { TieOptions } from "../market/options";
import type { FinalPlacement } from "../market/pools";
import { type Closable, placeWithClosings, rematching } from "./closing";
import type { Place } from "./guarantee";
import { placeInStages } from "./stages";

/**
 * Applies the rules that surround a mechanism: minimum enrollment, families, guarantees and minimum
 * shares. `place` is the mechanism, and gets markets that have none of them. `resumable` may give a
 * quicker way to go on after a program closes.
 */
export function runProcedure(
  market: Market,
  options: TieOptions,
  place: Place,
  resumable?: (market: Market, options: TieOptions) => Closable | undefined,
): FinalPlacement {
  const { minimumEnrollment, ...rest } = market;
  if (!minimumEnrollment) return placeInStages(market, options, place);
  // A closing can change siblings' priorities, so all stages run again after it.
  if (rest.families) {
    const match = rematching(rest, (open) => placeInStages(open, options, place));
    return placeWithClosings(rest, minimumEnrollment, match);
  }
  return placeInStages(rest, options, (arranged) => {
    const match = resumable?.(arranged, options) ?? rematching(arranged, place);
    return placeWithClosings(rest, minimumEnrollment, match);
  });
}
