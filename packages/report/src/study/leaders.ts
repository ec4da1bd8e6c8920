// Which groups gain and lose most under a policy, as far as the published counts can tell.
import { countRange, type PolicySummary } from "@adm/core";
import { type Amount, amountLess, sureSize } from "@adm/core/authoring";
import type { Population, View } from "./view";

/** A smaller group is not singled out for its rate, which swings with a few people. */
export const SMALLEST_RATED = 50;

/** A group's winners less its losers. */
export interface Balance {
  readonly population: Population;
  readonly net: Amount;
}

/** The groups at one end: the gaining (`sign` 1) or the losing (−1). */
export interface Leader {
  readonly sign: 1 | -1;
  /** The group whose balance is largest, in people. */
  readonly population: Population;
  /** Whether another group's balance could be as large. */
  readonly rivaled: boolean;
  /** The group whose balance is largest for its size, where that is clearly another. */
  readonly forSize?: Population;
}

export function balanceOf(view: View, population: Population, policy: PolicySummary): Balance {
  const { winners = 0, losers = 0 } = population.under(policy).change ?? {};
  return { population, net: amountLess(view.amount(winners), view.amount(losers)) };
}

/** The groups that a sentence may name. Crossed ones are named only where there are no others. */
function nameable({ groups, summary }: View): Population[] {
  const own = groups.filter(({ pooled }) => !pooled);
  const plain = own.filter(({ group }) => summary.groupings[group?.g ?? 0].columns.length === 1);
  return plain.length > 0 ? plain : own;
}

/** The leaders, or why there are none; undefined where the study has no group to name. */
export function leadersOf(
  view: View,
  policy: PolicySummary,
): Leader[] | "groupsEven" | "groupsTooSmall" | "groupsWithinNoise" | undefined {
  const balances = nameable(view).map((population) => balanceOf(view, population, policy));
  if (balances.length === 0) return undefined;
  const clear = balances.filter(({ net }) => sureSize(net) !== 0);
  if (clear.length === 0)
    return balances.every(({ net }) => net.least === net.most && net.margin === 0)
      ? "groupsEven"
      : "groupsTooSmall";
  const firm = clear.filter(({ population }) =>
    view
      .effectsOn(population, policy)
      .every(({ measure, verdict }) => measure !== "netWinners" || verdict !== "noise"),
  );
  if (firm.length === 0) return "groupsWithinNoise";

  return ([1, -1] as const).flatMap((sign): Leader[] => {
    const side = firm.filter(({ net }) => sign * sureSize(net) > 0);
    if (side.length === 0) return [];
    const best = side.reduce((x, y) => (sign * sureSize(y.net) > sign * sureSize(x.net) ? y : x));
    const beats = (x: Amount, y: Amount): boolean => sign * sureSize(amountLess(x, y)) > 0;
    const rivaled = balances.some((other) => other !== best && !beats(best.net, other.net));
    const rates = balances.flatMap((balance) => {
      const isLarge = countRange(balance.population.applicants).least >= SMALLEST_RATED;
      const rate = isLarge && view.per(balance.net, balance.population);
      return rate ? [{ balance, rate }] : [];
    });
    const [steepest, ...rest] = rates.sort((x, y) => sign * (y.rate.least - x.rate.least));
    const standsOut =
      steepest &&
      steepest.balance !== best &&
      side.includes(steepest.balance) &&
      rest.every(({ rate }) => beats(steepest.rate, rate));
    return [
      {
        sign,
        population: best.population,
        rivaled,
        forSize: standsOut ? steepest.balance.population : undefined,
      },
    ];
  });
}
