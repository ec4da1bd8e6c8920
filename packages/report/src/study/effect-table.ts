import { type Count, countRange, type PolicySummary, type StudyEffect } from "@adm/core";
import { clamp } from "@adm/core/numeric";
import { type Content, html } from "../figure/html";
import { definitions, table } from "../figure/table";
import { column } from "./blocks";
import type { Population, View } from "./view";

const VERDICTS = {
  real: "verdictReal",
  "this-cohort": "verdictThisCohort",
  noise: "verdictNoise",
  none: "verdictNone",
  untested: "verdictUntested",
  unclear: "verdictUnclear",
} as const;

interface Row {
  readonly population: Population;
  readonly effect: StudyEffect;
}

/** A difference or an interval with its signs. Ends are rounded outward, and stop at the size of the group. */
function signedCell({ voice }: View, { population, effect }: Row, value: Count): Content {
  const { least, most } = countRange(value);
  const isMean = effect.measure === "meanRank" || effect.measure === "outcome";
  const size = Math.max(Math.abs(effect.cohort.lower), Math.abs(effect.cohort.upper));
  const decimals = isMean && size > 0 ? clamp(2 - Math.floor(Math.log10(size)), 0, 10) : 0;
  const limit = isMean ? Infinity : countRange(population.applicants).most;
  const text = (end: number, round: (value: number) => number): string => {
    const scaled = clamp(end, -limit, limit) * 10 ** decimals;
    const rounded = round(Number(scaled.toFixed(6))) / 10 ** decimals;
    // An end that stops just short of zero must not read as zero.
    if (rounded === 0 && least < most && least * most > 0)
      return voice.fixed(end, "number", Math.min(20, Math.ceil(-Math.log10(Math.abs(end)))), true);
    return voice.fixed(rounded, "number", decimals, true);
  };
  if (least === most) return html`<span>${text(least, Math.round)}</span>`;
  return voice.say("range", { least: text(least, Math.floor), most: text(most, Math.ceil) });
}

/** Each difference from the baseline with its intervals and verdict, and what those verdicts mean. */
export function effectTable(view: View, policy: PolicySummary): Content {
  const {
    voice,
    summary: { uncertainty, outcomes, blur },
  } = view;
  const all = [view.everyone, ...view.groups].flatMap((population) =>
    view.effectsOn(population, policy).map((effect) => ({ population, effect })),
  );
  const rows = all.filter(
    ({ population, effect: { measure, verdict } }) =>
      (!population.group && measure !== "envious") || (verdict !== "none" && verdict !== "unclear"),
  );
  if (!uncertainty || rows.length === 0) return false;
  const measureOf = ({ measure, outcome }: StudyEffect): string =>
    measure === "outcome"
      ? view.outcomeLabel(outcomes.findIndex(({ name }) => name === outcome))
      : voice.say(measure);
  const interval = (name: "lottery" | "cohort") => (row: Row) =>
    signedCell(view, row, { least: row.effect[name].lower, most: row.effect[name].upper });
  const hasLottery =
    view.redrawn ||
    rows.some(({ effect }) => effect.verdict === "noise") ||
    countRange(policy.lotterySeats).most > view.margin;
  const used = Object.entries(VERDICTS).filter(([verdict]) =>
    rows.some(({ effect }) => effect.verdict === verdict),
  );
  return [
    table<Row>({
      kind: "effects",
      notes: [
        voice.say("effectsNote", { level: uncertainty.level, replicates: uncertainty.replicates }),
        blur && voice.say("effectsWidened"),
        rows.length < all.length && voice.say("effectsOmitted"),
      ],
      columns: [
        column(view, "groupHeading", ({ population }) => population.label),
        column(view, "measure", ({ effect }) => measureOf(effect), true),
        column(view, "verdict", ({ effect }) => voice.say(VERDICTS[effect.verdict]), true),
        column(view, "difference", (row) => signedCell(view, row, row.effect.estimate)),
        ...(hasLottery ? [column(view, "otherLotteries", interval("lottery"))] : []),
        column(view, "otherCohorts", interval("cohort")),
      ],
      rows,
    }),
    definitions(used.map(([, key]) => [voice.say(key), voice.say(`${key}Meaning`)])),
  ];
}
