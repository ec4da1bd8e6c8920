import { AdmError, type ExplanationRow, type Reason, type Table } from "@adm/core";
import {
  idColumn,
  labelColumn,
  numberColumn,
  quote,
  tableOf,
  textColumn,
} from "@adm/core/authoring";
import { rankOf } from "../market/market-tables";
import { quotaColumn, trackColumn } from "./columns";
import { shownPoints } from "./criteria";
import { cutoffPoints } from "./cutoffs";
import { type Line, sentence } from "./sentences";
import type { Standing } from "./standing";

/** Quotas that the program lacks, and reasons that hold for the whole choice, need no line each. */
const OF_WHOLE_CHOICE: readonly Reason[] = [
  "no seats",
  "list cap",
  "withdrawn",
  "twin",
  "closed",
  "past guarantee",
  "joint application",
];

/** The lines of one choice: one for each quota that was tried. */
function linesOf(standing: Standing, a: number, c: number): Line[] {
  const { seating, quotas, guaranteed } = standing;
  const admittedBy = c === seating.choice[a] ? (seating.quota?.[a] ?? 0) : -1;
  const admitted: Line[] = admittedBy < 0 ? [] : [{ c, k: admittedBy, reason: "admitted" }];
  if (admittedBy >= 0 && (c === guaranteed?.[a] || seating.withTwin?.[a])) return admitted;
  const refused = quotas
    .slice(0, admittedBy < 0 ? undefined : admittedBy)
    .map((_, k): Line => ({ c, k, reason: standing.refusal(a, c, k) }));
  const telling = [
    ...refused.filter(({ reason }) => !OF_WHOLE_CHOICE.includes(reason)),
    ...admitted,
  ];
  return telling.length > 0 ? telling : [{ ...refused[refused.length - 1], k: -1 }];
}

/** The one line that says most about a choice: a broken rule, or else the last quota that ranks the applicant. */
export function decidingLine(standing: Standing, a: number, c: number): Line {
  const lines = linesOf(standing, a, c);
  const last = lines[lines.length - 1];
  if (last.reason === "admitted") return last;
  return (
    lines.find(({ reason }) => reason === "passed over" || reason === "empty seat") ??
    lines.findLast(({ reason }) => reason !== "ineligible") ??
    last
  );
}

/** The lines of one applicant; see `Matching.explain`. */
export function explainTable(standing: Standing, id: string): Table<ExplanationRow> {
  const { market, seating, byMerit } = standing;
  const a = market.applicantIds.indexOf(id);
  if (a < 0) throw new AdmError("invalid-option", `explain: there is no applicant ${quote(id)}.`);
  const own = seating.choice[a];
  const lines: Line[] = [];
  for (let c = market.listStart[a]; c < market.listStart[a + 1]; c++) {
    // A joint application may have moved a higher choice behind the one received.
    if (own < 0 || c <= own || rankOf(market, a, c) < rankOf(market, a, own))
      lines.push(...linesOf(standing, a, c));
  }
  const quotaOf = ({ k }: Line): number => (k < 0 ? byMerit.length - 1 : k);
  const choices = lines.map(({ c }) => c);
  return tableOf({
    rank: numberColumn(choices.map((c) => rankOf(market, a, c))),
    program: labelColumn(
      choices.map((c) => market.program[c]),
      market.programIds,
    ),
    track: trackColumn(market, choices),
    quota: quotaColumn(
      market,
      lines.map(({ k }) => k),
    ),
    score: numberColumn(lines.map((line) => shownPoints(market, byMerit[quotaOf(line)], line.c))),
    cutoff: numberColumn(
      lines.map((line) => cutoffPoints(standing, standing.rival(a, line.c, quotaOf(line)))),
    ),
    reason: textColumn(lines.map(({ reason }) => reason)),
    explanation: textColumn(lines.map((line) => sentence(standing, a, line))),
  });
}

/** The reason at the top of each list; see `Matching.reasons`. */
export function reasonTable(
  standing: Standing,
): Table<{ applicant: string; reason: Reason | null }> {
  const { market, origin } = standing;
  const { listStart, applicantIds } = market;
  const reasons = applicantIds.map((_, a) => {
    if (listStart[a] === listStart[a + 1]) return null;
    return decidingLine(
      standing,
      a,
      origin ? origin.indexOf(listStart[a], listStart[a]) : listStart[a],
    ).reason;
  });
  return tableOf({
    applicant: idColumn(applicantIds),
    reason: textColumn(reasons),
  });
}
