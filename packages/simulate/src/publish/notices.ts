import {
  type Count,
  countRange,
  formatCount,
  type StudyNotice,
  type StudySummary,
} from "@adm/core";
import type { Findings } from "../cohort/findings";
import { roundTo } from "./rounding";

type Summary = Omit<StudySummary, "notices">;
type Draft = readonly [kind: StudyNotice["kind"], text: string | false];

function joined(names: readonly string[]): string {
  return new Intl.ListFormat("en-US").format(names);
}

/** A sentence that opens "Under a and b, ", or false where no policy is meant. */
function under(
  { policies }: Summary,
  isMeant: (k: number) => unknown,
  rest: string,
): string | false {
  const names = policies.filter((_, k) => isMeant(k)).map(({ name }) => name);
  return names.length > 0 && `Under ${joined(names)}, ${rest}`;
}

/** "12 under a and 30 under b", or false where all the counts are zero. */
function countsUnder({ policies }: Summary, counts: readonly Count[]): string | false {
  const parts = counts.flatMap((count, k) =>
    countRange(count).most > 0 ? [`${formatCount(count)} under ${policies[k].name}`] : [],
  );
  return parts.length > 0 && joined(parts);
}

/** A number of applications, too rough to tell of a few people. */
function roughly(count: number): string {
  return count <= 50 ? "up to 50" : `about ${formatCount(roundTo(count, 10))}`;
}

function blankNotices(summary: Summary, { market, runs }: Findings): Draft[] {
  const { score, unlistedRows = 0 } = market;
  let unscored = 0;
  for (let c = 0; c < score.length; c++) if (Number.isNaN(score[c])) unscored++;
  return [
    [
      "blank-cells",
      unscored > 0 &&
        under(
          summary,
          (k) => runs[k].policy.score === undefined,
          `applications with a blank score (${roughly(unscored)}) count as ineligible.`,
        ),
    ],
    [
      "blank-cells",
      unlistedRows > 0 &&
        `Applications with a blank rank (${roughly(unlistedRows)}) count as not listed.`,
    ],
  ];
}

function listNotices(summary: Summary, { market }: Findings): Draft[] {
  const having = (lists: string) => (k: number) => summary.policies[k].lists === lists;
  return [
    [
      "edited-lists",
      !!market.listsTrimmed &&
        "These lists were saved after applicants who accepted an offer had deleted their higher choices. First choices are therefore overstated, and some gains cannot be seen.",
    ],
    [
      "truncated-lists",
      under(
        summary,
        having("truncated"),
        "each list is cut short at the cap. Real applicants would put safer choices in the places left, so this overstates how many go unplaced.",
      ),
    ],
    [
      "strategic-lists",
      under(
        summary,
        having("strategic"),
        "applicants choose their lists anew, as a model says they would. Ranks refer to those lists, and winners and losers to what applicants want.",
      ),
    ],
  ];
}

function predictionNotices(summary: Summary, { runs, tallies }: Findings): Draft[] {
  const { outcomes } = summary;
  const columns = [
    ...new Set(runs.flatMap(({ predicted }) => predicted.map(({ column }) => column))),
  ];
  return [
    [
      "predicted-scores",
      under(
        summary,
        (k) => runs[k].predicted.length,
        `a model's prediction stands in for ${joined(columns)}. It cannot see what only the real score would show about a person.`,
      ),
    ],
    [
      "predicted-outcomes",
      outcomes.length > 0 &&
        `The figures for ${joined(outcomes.map(({ name }) => name))} are predictions from a model, not observed results. They assume that people placed elsewhere would fare like similar people there.`,
    ],
    ...outcomes.flatMap(({ name, extrapolated }, o): Draft[] => {
      const outside = countsUnder(summary, extrapolated ?? []);
      const incomplete = tallies().some(({ everyone }) => everyone.predicted[o] < everyone.placed);
      return [
        [
          "extrapolation",
          outside &&
            `Some placements lie outside the range that the model of ${name} was fitted on, so their predictions are less sure: ${outside}.`,
        ],
        [
          "extrapolation",
          !extrapolated &&
            `The model of ${name} does not say what range it was fitted on, so placements outside it cannot be flagged.`,
        ],
        [
          "predicted-outcomes",
          incomplete &&
            `The means of ${name} leave out placed applicants for whom an input of the model is missing.`,
        ],
      ];
    }),
  ];
}

/** What a reader must know to read the figures rightly. */
export function noticesOf(summary: Summary, findings: Findings): StudyNotice[] {
  const byLottery = countsUnder(
    summary,
    summary.policies.map(({ lotterySeats }) => lotterySeats),
  );
  const manipulable = (k: number): boolean =>
    /boston|maximize|efficiency/i.test(findings.runs[k].matching.mechanism);
  const drafts: Draft[] = [
    [
      "generated",
      summary.generated &&
        "The applicants are generated. The figures describe no real person or country.",
    ],
    ...blankNotices(summary, findings),
    ...listNotices(summary, findings),
    ...predictionNotices(summary, findings),
    [
      "mechanism",
      under(
        summary,
        manipulable,
        "applicants can gain by reordering their lists. The study keeps the lists as they are.",
      ),
    ],
    [
      "mechanism",
      under(
        summary,
        (k) => findings.runs[k].policy.rounds,
        "the figures are those after the last round, and people who declined their offer count as unplaced.",
      ),
    ],
    [
      "lottery",
      byLottery &&
        `A lottery among equal scores decided some seats: ${byLottery}. Every policy sees the same draw.`,
    ],
    [
      "disclosure",
      `No figure is given for fewer than ${summary.minimumCount} people. A count is a range where the exact number would show so few or give them away by subtraction; the smallest groups, and most programs whose intake is small or changes by only a few, are left out, and cutoffs and means are rounded.`,
    ],
  ];
  return drafts.flatMap(([kind, text]) => (text ? [{ kind, text }] : []));
}
