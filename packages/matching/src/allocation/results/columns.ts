import type { Market, TextColumn } from "@adm/core";
import { labelColumn } from "@adm/core/authoring";

/** The names of the quotas at these positions, in a market that has quotas. */
export function quotaColumn(
  { quotas }: Market,
  positions?: ArrayLike<number>,
): TextColumn | undefined {
  const names = quotas?.map(({ name }) => name);
  return names && positions && labelColumn(positions, names);
}

/** The tracks of these choices, where −1 is none, in a market that has tracks. */
export function trackColumn(
  { tracks }: Market,
  choices: ArrayLike<number>,
): TextColumn | undefined {
  return (
    tracks &&
    labelColumn(
      Array.from(choices, (c) => tracks.track[c] ?? -1),
      tracks.names,
    )
  );
}
