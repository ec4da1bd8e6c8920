import { AdmError, type Table } from "@adm/core";
import { labelColumn, numberColumn, quote, tableOf, textColumn } from "@adm/core/authoring";
import { rankOf } from "../market/market-tables";
import type { Refusal, Standing } from "./standing";
import { quotaColumn } from "./columns";

/** What became of a choice. */
export type Reason = Refusal | "admitted";

interface Line {
  readonly c: number;
  readonly k: number;
  readonly score: number;
  readonly cutoff: number;
  readonly reason: Reason;
}

function sentence(standing: Standing, a: number, { c, score, cutoff, reason }: Line): string {
  const { market } = standing;
  const p = market.program[c];
  const where = market.quotas && market.seats[p] > 0 ? "quota" : "program";
  switch (reason) {
    case "admitted":
      return market.lotteryOnly?.[p] ? "Admitted." : `Admitted with a score of ${score}.`;
    case "withdrawn":
      return "The applicant gave up this choice in answering an offer.";
    case "list cap":
      return `Only the first ${market.listCap} choices count.`;
    case "no seats":
      return `The ${where} has no seats.`;
    case "ineligible":
      return `The applicant is not eligible for this ${where}, or has no score in it.`;
    case "score":
      return Number.isNaN(cutoff)
        ? "Applicants with a higher score were too many for the seats."
        : `The score of ${score} is below the cutoff of ${cutoff}.`;
    case "lottery":
      return market.lotteryOnly?.[p]
        ? "The program admits by lottery, and the applicant lost it."
        : `The score of ${score} equals the cutoff, and the applicant lost the lottery.`;
    case "tie":
      return `Those tied at ${score} were too many for the seats left, so all were refused.`;
    case "shared cap":
      return `The shared cap ${quote(market.sharedCaps![standing.fullCap(a, p)].name)} has no seat left for a score of ${score}.`;
    case "empty seat":
      return "A seat is empty, but the mechanism did not give it to the applicant.";
    case "passed over":
      return `The score of ${score} was enough, but the mechanism gave the seat to another.`;
  }
}

/** The lines of one applicant; see `Matching.explain`. */
export function explainTable(standing: Standing, id: string): Table {
  const { market, seating, quotas } = standing;
  const a = market.applicantIds.indexOf(id);
  if (a < 0) throw new AdmError("invalid-option", `explain: there is no applicant ${quote(id)}.`);
  const lines: Line[] = [];
  const last = seating.choice[a] < 0 ? market.listStart[a + 1] - 1 : seating.choice[a];
  for (let c = market.listStart[a]; c <= last; c++) {
    const admittedBy = c === seating.choice[a] ? (seating.quota?.[a] ?? 0) : -1;
    const tried = quotas
      .slice(0, admittedBy < 0 ? undefined : admittedBy + 1)
      .map(({ score }, k): Line => ({
        c,
        k,
        score: score[c],
        cutoff: standing.cutoff(market.program[c] * quotas.length + k, a),
        reason: k === admittedBy ? "admitted" : standing.refusal(a, c, k),
      }));
    // Quotas that the program lacks, and reasons that hold for the whole choice, need no line each.
    const telling = tried.filter(
      ({ reason }) => !["no seats", "list cap", "withdrawn"].includes(reason),
    );
    lines.push(...(telling.length > 0 ? telling : [{ ...tried[tried.length - 1], k: -1 }]));
  }
  return tableOf({
    rank: numberColumn(lines.map(({ c }) => rankOf(market, a, c))),
    program: labelColumn(
      lines.map(({ c }) => market.program[c]),
      market.programIds,
    ),
    quota: quotaColumn(
      market,
      lines.map(({ k }) => k),
    ),
    score: numberColumn(lines.map(({ score }) => score)),
    cutoff: numberColumn(lines.map(({ cutoff }) => cutoff)),
    reason: textColumn(lines.map(({ reason }) => reason)),
    explanation: textColumn(lines.map((line) => sentence(standing, a, line))),
  });
}
