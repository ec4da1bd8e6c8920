// The outcomes that are estimated effects of admission, in sentences and in tables.
import type {
  PolicySummary,
  StudyCausalChange,
  StudyCausalOutcome,
  StudyCausalPolicy,
} from "@adm/core";
import { amountLess, sureSize } from "@adm/core/authoring";
import { type Content, html } from "../figure/html";
import { note, table } from "../figure/table";
import { column } from "./blocks";
import type { Population, View } from "./view";

interface Row {
  readonly population: Population;
  readonly figures: StudyCausalChange;
}

/** A value and its interval with their signs, to two digits of the interval's width. Ends are rounded outward. */
function written(
  { voice }: View,
  value: number,
  { lower, upper }: { readonly lower: number; readonly upper: number },
): { value: string; interval: string } {
  const decimals = upper > lower ? Math.min(10, 1 - Math.floor(Math.log10(upper - lower))) : 0;
  const text = (number: number, round: (scaled: number) => number): string =>
    voice.fixed(
      round(number * 10 ** decimals) / 10 ** decimals,
      "number",
      Math.max(0, decimals),
      true,
    );
  const ends = { least: text(lower, Math.floor), most: text(upper, Math.ceil) };
  return { value: text(value, Math.round), interval: voice.say("range", ends) };
}

function rowsOf(view: View, { everyone, groups }: StudyCausalPolicy): Row[] {
  return [
    { population: view.everyone, figures: everyone },
    ...view.byGrouping.flatMap((populations, g) =>
      populations.map((population, l) => ({ population, figures: groups[g][l] })),
    ),
  ];
}

/** Whether more of a population enter than leave, or fewer, by more than the blur could make up. */
function isMoved(view: View, { entering, leaving }: StudyCausalChange): boolean {
  return sureSize(amountLess(view.amount(entering), view.amount(leaving))) !== 0;
}

function identifiedSentence(view: View, { movers, identified }: StudyCausalPolicy): string | false {
  const { voice } = view;
  const share = sureSize(view.amount(identified)) !== 0 && view.share(identified, movers);
  if (share)
    return voice.say("causalIdentified", { share: voice.roughly(share, "share"), count: movers });
  const counts = { identified: Math.min(identified, movers), count: movers };
  return movers > 0 && voice.say("causalIdentifiedFew", counts);
}

/** For each effect, what a policy changes in all and for the group that it moves most, and how far that is known. */
export function causalSentences(view: View, policy: PolicySummary): string[] {
  const { voice, summary } = view;
  return (summary.causalOutcomes ?? []).flatMap(({ name, level, policies }) => {
    const own = policies.find((each) => each.policy === policy.name);
    if (!own) return [];
    const [everyone, ...groups] = rowsOf(view, own);
    const said = (key: "causalTotal" | "causalGroup", { population, figures }: Row): string =>
      voice.say(key, {
        name,
        level,
        group: voice.quoted(population.label),
        ...written(view, figures.change, figures),
      });
    const [most] = groups
      .filter(({ figures }) => isMoved(view, figures))
      .sort(
        (a, b) =>
          Math.abs(b.figures.change) - Math.abs(a.figures.change) ||
          b.figures.change - a.figures.change,
      );
    const total = isMoved(view, everyone.figures)
      ? said("causalTotal", everyone)
      : voice.say(view.margin > 0 ? "causalTotalTooSmall" : "causalTotalStays", { name });
    return [
      [total, most && said("causalGroup", most), identifiedSentence(view, own)]
        .filter(Boolean)
        .join(" "),
    ];
  });
}

function changeTable(view: View, { level }: StudyCausalOutcome, own: StudyCausalPolicy): Content {
  const { voice } = view;
  const change = ({ figures }: Row): ReturnType<typeof written> =>
    written(view, figures.change, figures);
  const content = table<Row>({
    kind: "causal",
    title: own.policy,
    notes: [identifiedSentence(view, own)],
    columns: [
      column(view, "groupHeading", ({ population }) => population.label),
      column(view, "causalEntering", ({ figures }) => voice.count(figures.entering)),
      column(view, "causalLeaving", ({ figures }) => voice.count(figures.leaving)),
      column(view, "causalChange", (row) => change(row).value),
      { heading: voice.say("causalInterval", { level }), cell: (row) => change(row).interval },
    ],
    rows: rowsOf(view, own),
  });
  return html`<div data-policy="${own.policy}">${content}</div>`;
}

/** For each effect, its estimate and a table for each policy. */
export function causalSections(view: View): Content {
  const { voice, summary } = view;
  return (summary.causalOutcomes ?? []).map((outcome) => {
    const { name, programCount: count, estimate, level, doubtful, policies } = outcome;
    return [
      html`<h3>${voice.say("causalHeading", { name })}</h3>`,
      html`<p>${voice.say("causalEstimate", { name, count, level, ...written(view, estimate, outcome) })}</p>`,
      doubtful && html`<p class="warning">${voice.say("causalDoubtful")}</p>`,
      policies.map((own) => changeTable(view, outcome, own)),
      policies.length > 0 &&
        note(
          voice.say("causalMeaning"),
          voice.say(summary.uncertainty ? "causalErrorWithLottery" : "causalError"),
          summary.blur && voice.say("causalWidened"),
        ),
    ];
  });
}
