import type { Column, Market } from "@adm/core";
import { labelColumn } from "@adm/core/authoring";

/** The names of the quotas at these positions, in a market that has quotas. */
export function quotaColumn({ quotas }: Market, positions?: ArrayLike<number>): Column | undefined {
  const names = quotas?.map(({ name }) => name);
  return names && positions && labelColumn(positions, names);
}
