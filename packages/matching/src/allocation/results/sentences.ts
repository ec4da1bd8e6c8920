import type { Reason } from "@adm/core";
import { plural, quote } from "@adm/core/authoring";
import { isUnlisted } from "../market/market-tables";
import { callPosition } from "../procedure/call-order";
import { decidingCriterion, formatScore, listedTier, shownPoints, tierOf } from "./criteria";
import { cutoffPoints } from "./cutoffs";
import type { Entry, Standing } from "./standing";

/** What became of a choice in one quota. `k` is −1 where the reason holds for the whole choice. */
export interface Line extends Entry {
  readonly reason: Reason;
}

function admission(standing: Standing, a: number, { c, k }: Line): string {
  const { market, byMerit, seating } = standing;
  const p = market.program[c];
  if (seating.withTwin?.[a]) return "Admitted to an extra seat, beside a twin.";
  if (c === standing.guaranteed?.[a]) {
    const unlisted = isUnlisted(market, c) ? ", which is not on the list" : "";
    const above =
      standing.admittedAt[p] > market.seats[p] ? " The program is above its seats." : "";
    return `Admitted to the guaranteed place${unlisted}.${above}`;
  }
  const tier = tierOf(market, byMerit[k], c);
  const parts = [
    "Admitted",
    tier !== undefined && `in the tier ${quote(tier)}`,
    !market.lotteryOnly?.[p] &&
      `with a score of ${formatScore(shownPoints(market, byMerit[k], c))}`,
  ];
  return `${parts.filter(Boolean).join(" ")}.`;
}

/** The sentence for a refusal that does not depend on who else was admitted. */
function barrier(standing: Standing, a: number, { c, k, reason }: Line): string | undefined {
  const { market } = standing;
  const p = market.program[c];
  const where = k >= 0 && market.quotas && market.seats[p] > 0 ? "quota" : "program";
  const sentences: Partial<Record<Reason, () => string>> = {
    withdrawn: () => "The applicant gave up this choice in answering an offer.",
    twin: () => "The applicant gave up this choice to share a place with a twin.",
    "list cap": () => `Only choices down to rank ${market.listCap} count.`,
    "past guarantee": () =>
      `The list ends at the guaranteed place, ${quote(market.programIds[market.guarantee![a]])}.`,
    "joint application": () =>
      "The family applies jointly, so a school where a sibling is placed came before this choice.",
    "no seats": () => `The ${where} has no seats.`,
    closed: () =>
      `The program did not open, since it would have had fewer than ${plural(market.minimumEnrollment![p], "applicant")}.`,
    ineligible: () => `The applicant is not eligible for this ${where}, or has no score in it.`,
    "empty seat": () => "A seat is empty, but it was not given to the applicant.",
    "earlier stage": () => "The last seats went to applicants of an earlier stage.",
    guarantee: () => "All seats went to applicants with a guaranteed place.",
    sibling: () =>
      "The last seats went to applicants with a sibling placed at the school, and the applicant has none there.",
  };
  return sentences[reason]?.();
}

/** The sentence for a contest that the applicant lost. */
function contest(standing: Standing, a: number, { c, k, reason }: Line): string {
  const { market, quotas } = standing;
  const p = market.program[c];
  const ranked = standing.byMerit[k];
  const rival = standing.rival(a, c, k);
  const [points, bar] = [shownPoints(market, ranked, c), cutoffPoints(standing, rival)];
  const [score, cutoff] = [formatScore(points, bar), formatScore(bar, points)];
  const scored = !market.lotteryOnly?.[p];
  const lowestFirst = ranked.priority?.first === "lowest";
  switch (reason) {
    case "tier": {
      const own = listedTier(ranked, c);
      const needed = quote(listedTier(ranked, rival!.c));
      return `The last seat went to the tier ${needed}, and the applicant is in ${own === undefined ? "none of the tiers" : `the lower tier ${quote(own)}`}.`;
    }
    case "tie-break": {
      const { tieBreak = 0 } = decidingCriterion(market, ranked, c, rival!.c);
      const { name, first } = ranked.priority!.tieBreaks[tieBreak];
      const tied = scored
        ? `Tied with the last admitted on a score of ${score}`
        : "In the same tier as the last admitted";
      return `${tied}, but ${first === "lowest" ? "higher" : "lower"} in ${name}, where the ${first} goes first.`;
    }
    case "lottery":
      if (!scored) return "The program admits by lottery, and the applicant lost it.";
      return `The score of ${score} equals the cutoff${ranked.priority?.tieBreaks.length ? ", no tie-break decides" : ""}, and the applicant lost the lottery.`;
    case "tie":
      return `Those tied at ${score} were too many for the seats left, so all were refused.`;
    case "minimum share":
      return `The minimum shares called others first. The applicant is number ${callPosition(quotas[k].score[c])} in the order of calls, and the last admitted is number ${callPosition(quotas[k].score[rival!.c])}.`;
    case "horizontal reserve":
      return "The seats below the applicant are held by horizontal reserves that the applicant cannot fill.";
    case "ceiling": {
      const { name, seats } = quotas[k].limits!.ceilings[standing.groups.fullCeiling(c, k)];
      return `The ceiling ${quote(name)} allows ${plural(seats[p], "seat")}, and no more of the group can be admitted.`;
    }
    case "shared cap":
      return `The shared cap ${quote(market.sharedCaps![standing.fullCap(a, p)].name)} has no seat left for a score of ${score}.`;
    case "passed over":
      return c === standing.guaranteed?.[a]
        ? "The applicant has a guaranteed place here, but did not get it."
        : `The applicant${scored ? `, with a score of ${score},` : ""} has priority over someone who was admitted.`;
    default:
      if (
        Number.isNaN(bar) ||
        (rival && tierOf(market, ranked, rival.c) !== tierOf(market, ranked, c))
      )
        return "Applicants with a higher priority were too many for the seats.";
      return lowestFirst
        ? `The score of ${score} is above the cutoff of ${cutoff}, and the lowest goes first.`
        : `The score of ${score} is below the cutoff of ${cutoff}.`;
  }
}

/** A line of an explanation as a sentence, which names its quota. */
export function sentence(standing: Standing, a: number, line: Line): string {
  const text =
    line.reason === "admitted"
      ? admission(standing, a, line)
      : (barrier(standing, a, line) ?? contest(standing, a, line));
  const quota = standing.market.quotas?.[line.k];
  return quota ? `Quota ${quote(quota.name)}: ${text}` : text;
}
