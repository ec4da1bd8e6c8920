import type { PolicySummary } from "@adm/core";
import { type Amount, amountLess, amountShare, sureSize } from "@adm/core/authoring";
import type { Population, View } from "./view";

/** The share of the highest group less that of the lowest. */
export interface Gap {
  readonly amount: Amount;
  readonly highest: Population;
  readonly lowest: Population;
}

/** A grouping's gap where its direction is sure, or else the word for why it is not given. */
export function gapOf(
  view: View,
  policy: PolicySummary,
  g: number,
  measure: "placed" | "firstChoice",
): Gap | "noGap" | "tooSmall" | undefined {
  const ends = policy.parity[g]?.[measure];
  if (!ends) return undefined;
  const [highest, lowest] = [ends.highest, ends.lowest].map((level) => view.groupAt(g, level));
  if (!highest || !lowest) return "tooSmall";
  const [high, low] = [highest, lowest].map(({ under, applicants }) => {
    const { placed, ranks } = under(policy);
    return amountShare(
      view.amount(measure === "placed" ? placed : ranks[0]),
      view.amount(applicants),
    );
  });
  const amount = high && low && amountLess(high, low);
  if (amount && sureSize(amount) > 0) return { amount, highest, lowest };
  return view.summary.confidential ? "noGap" : "tooSmall";
}
