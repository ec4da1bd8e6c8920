// The report's tables about programs: intake, cutoffs, movement and who is admitted.
import {
  type Count,
  countRange,
  type PolicySummary,
  type ProgramFigures,
  type ProgramFlow,
} from "@adm/core";
import type { CatalogKey } from "../catalog/english";
import { type Content, html } from "../figure/html";
import { definitions, table } from "../figure/table";
import { column } from "./blocks";
import { SMALLEST_RATED } from "./leaders";
import type { View } from "./view";

const MOST_FLOWS = 12;
const MOST_REPRESENTED_GROUPS = 60;

export function programLabel({ program, name }: ProgramFigures): string {
  return name ? `${name} (${program})` : program;
}

/** The function that names a program by its id; null is no place. */
export function programNamer({ baseline, voice }: View): (program: string | null) => string {
  const labels = new Map(
    baseline.programs.map((figures) => [figures.program, programLabel(figures)]),
  );
  return (program) => (program === null ? voice.say("noPlace") : (labels.get(program) ?? program));
}

/** The words for what a matching's cutoffs call the standings outside a policy's own tiers. */
const STANDINGS = new Map<string, CatalogKey>([
  ["none", "tierNone"],
  ["sibling placed at the school", "tierSibling"],
  ["guaranteed place", "tierGuaranteed"],
]);

/** A cutoff in the office's terms: the score of the last admitted, and their tier. */
export function cutoffText(
  { voice }: View,
  { cutoff, tier, closed }: Pick<ProgramFigures, "cutoff" | "tier" | "closed">,
): string | undefined {
  if (closed) return voice.say("closed");
  const parts = [
    ...(cutoff === null ? [] : [voice.plain(Number(cutoff.toPrecision(10)))]),
    ...(tier === undefined ? [] : [voice.say(STANDINGS.get(tier) ?? "tierNamed", { tier })]),
  ];
  return parts.length > 0 ? parts.join(", ") : undefined;
}

/** A heading for cutoffs that names their seats: the open ones, or else those of the last quota. */
export function cutoffHeading(
  { voice }: View,
  { quotas }: PolicySummary,
  key: "cutoff" | "cutoffBefore",
): string {
  const cutoff = voice.say(key);
  if (quotas.some(({ quota }) => quota === "open"))
    return voice.say("cutoffOfOpenSeats", { cutoff });
  const last = quotas.at(-1);
  return last ? voice.say("cutoffOfQuota", { cutoff, quota: last.quota }) : cutoff;
}

/** A program's intake, lowered to its seats where nothing but the blur can have put it above. */
function admittedAt(
  { margin }: View,
  { aboveSeats }: PolicySummary,
  { admitted, seats }: ProgramFigures,
): Count {
  const isBlur =
    typeof admitted === "number" && aboveSeats === undefined && admitted <= seats + margin;
  return isBlur ? Math.min(admitted, seats) : admitted;
}

/** How many people a program is known to gain and lose. */
function movedAt({ turnover }: ProgramFigures): number {
  return turnover ? countRange(turnover.entered).most + countRange(turnover.left).most : 0;
}

/** Whether any figure of a program is not the baseline's. */
export function differs(after: ProgramFigures, before: ProgramFigures): boolean {
  const fixed = ({ seats, admitted, cutoff, tier, closed, details }: ProgramFigures): string =>
    JSON.stringify([seats, admitted, cutoff, tier, closed, details?.quotas]);
  return movedAt(after) > 0 || fixed(after) !== fixed(before);
}

function intakeTable(view: View, policy: PolicySummary): Content {
  const {
    voice,
    baseline,
    summary: { programCount },
  } = view;
  const isBaseline = policy === baseline;
  const all = policy.programs.map((after, p) => ({ after, before: baseline.programs[p] }));
  const rows = isBaseline ? all : all.filter(({ after, before }) => differs(after, before));
  rows.sort((x, y) => movedAt(y.after) - movedAt(x.after));
  const step = [...new Set([baseline, policy].map(({ cutoffStep }) => cutoffStep))];
  return table<(typeof rows)[number]>({
    kind: "programs",
    title: voice.say("tablePrograms"),
    notes: [
      all.length < programCount &&
        voice.say("programsShownNote", { count: all.length, all: programCount }),
      rows.length < all.length && voice.say("programsChangedNote"),
      voice.say(
        policy.quotas.length + baseline.quotas.length > 0 ? "cutoffQuotaNote" : "cutoffNote",
      ),
      policy.cutoffStep > 0 && voice.say("cutoffRoundedNote", { step }),
    ],
    columns: [
      column(view, "program", ({ after }) => programLabel(after)),
      column(view, "seats", ({ after }) => voice.plain(after.seats)),
      column(view, "admitted", ({ after }) => voice.count(admittedAt(view, policy, after))),
      column(
        view,
        "entered",
        ({ after }) =>
          after.turnover &&
          voice.count(view.within(after.turnover.entered, admittedAt(view, policy, after))),
      ),
      column(
        view,
        "left",
        ({ after, before }) =>
          after.turnover &&
          voice.count(view.within(after.turnover.left, admittedAt(view, baseline, before))),
      ),
      {
        heading: cutoffHeading(view, baseline, "cutoffBefore"),
        cell: ({ before }) => (isBaseline ? undefined : cutoffText(view, before)),
      },
      {
        heading: cutoffHeading(view, policy, "cutoff"),
        cell: ({ after }) => cutoffText(view, after) ?? "–",
      },
    ],
    rows,
  });
}

function flowTable(view: View, { flows }: PolicySummary): Content {
  const { voice } = view;
  const name = programNamer(view);
  return table<ProgramFlow>({
    kind: "flows",
    title: voice.say("tableFlows"),
    notes: [
      voice.say("flowsNote", { count: MOST_FLOWS }),
      !view.summary.confidential && voice.say("smallOmitted"),
    ],
    columns: [
      column(view, "from", ({ from }) => name(from)),
      column(view, "to", ({ to }) => name(to), true),
      column(view, "people", ({ people }) => voice.count(people)),
    ],
    rows: flows,
  });
}

/** A program's intake by group, as a line for each grouping. Groups that are surely absent are not listed. */
export function representationLines(
  view: View,
  policy: PolicySummary,
  figures: ProgramFigures,
): [string, string][] {
  const [representation, admitted] = [
    figures.representation ?? [],
    admittedAt(view, policy, figures),
  ];
  const { voice, summary } = view;
  return representation.flatMap((counts, g): [string, string][] => {
    const parts = counts.flatMap((count, l) => {
      if (count === 0 && view.margin === 0) return [];
      const share = count !== 0 && view.share(count, admitted);
      const people = voice.count(view.within(count, admitted));
      const level = share
        ? voice.say("withShare", { count: people, share: voice.withMargin(share, "share") })
        : people;
      return [voice.say("group", { grouping: view.byGrouping[g][l].short, level })];
    });
    return parts.length > 0 ? [[view.nameOf(summary.groupings[g]), parts.join(" · ")]] : [];
  });
}

/** Says so where a grouping is too large to list at each program. */
export function representationNote({ voice, byGrouping }: View): string | false {
  const isCut = byGrouping.some(({ length }) => length > MOST_REPRESENTED_GROUPS);
  return isCut && voice.say("representationNote", { count: MOST_REPRESENTED_GROUPS });
}

function representationTable(view: View, policy: PolicySummary): Content {
  const { voice, baseline, summary } = view;
  const large = policy.programs.flatMap((figures, p) => {
    const isLarge = !summary.confidential || Number(figures.admitted) >= SMALLEST_RATED;
    const lines = isLarge ? representationLines(view, policy, figures) : [];
    return lines.length > 0 ? [{ figures, lines, before: baseline.programs[p] }] : [];
  });
  const rows = large.filter(
    ({ figures, before }) =>
      policy === baseline ||
      JSON.stringify(figures.representation) !== JSON.stringify(before.representation),
  );
  return table<(typeof rows)[number]>({
    kind: "representation",
    title: voice.say("tableRepresentation"),
    notes: [
      rows.length < large.length && voice.say("programsChangedNote"),
      representationNote(view),
    ],
    columns: [
      column(view, "program", ({ figures }) => programLabel(figures)),
      column(view, "byGroup", ({ lines }) => html`${definitions(lines)}`, true),
    ],
    rows,
  });
}

/** All that the page says of the programs under one policy. */
export function programTables(view: View, policy: PolicySummary): Content {
  return [flowTable, intakeTable, representationTable].map((make) => make(view, policy));
}
