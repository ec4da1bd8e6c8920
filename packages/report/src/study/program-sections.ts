// The internal report's section for each program.
import type { Count, PolicySummary, ProgramFigures, ProgramMover } from "@adm/core";
import { type Content, html } from "../figure/html";
import { definitions, note, table } from "../figure/table";
import { column, fold } from "./blocks";
import {
  cutoffHeading,
  cutoffText,
  differs,
  programLabel,
  programNamer,
  representationLines,
  representationNote,
} from "./program-tables";
import type { View } from "./view";

type Line = readonly [label: string, text: string];

/** With more programs than this, their list is folded too. */
const MOST_LISTED = 60;

function moverLines(
  view: View,
  { details, turnover }: ProgramFigures,
  name: (program: string | null) => string,
): Line[] {
  const { voice } = view;
  const line = (
    label: "entered" | "left",
    key: "moverFrom" | "moverTo",
    movers: readonly ProgramMover[] = [],
    all: Count = 0,
  ): Line[] => {
    const items = movers.map(({ applicant, program }) =>
      voice.say(key, { applicant, program: name(program) }),
    );
    const count = Number(all) - items.length;
    if (count > 0) items.push(voice.say("moversUnnamed", { count }));
    return items.length > 0 ? [[voice.say(label), voice.say("verbatim", { text: items })]] : [];
  };
  return [
    ...line("entered", "moverFrom", details?.entering, turnover?.entered),
    ...line("left", "moverTo", details?.leaving, turnover?.left),
  ];
}

function cutoffLines(view: View, policy: PolicySummary, figures: ProgramFigures): Line[] {
  const { voice } = view;
  const quotas = (figures.details?.quotas ?? [])
    .filter(({ seats, admitted }) => seats + admitted > 0)
    .map((pool) => {
      const { seats, admitted } = pool;
      const quota = view.quotaName(pool.quota);
      const cutoff = cutoffText(view, pool) ?? "";
      return voice.say(cutoff ? "quotaDetail" : "quotaDetailNoCutoff", {
        quota,
        seats,
        admitted,
        cutoff,
      });
    });
  if (quotas.length > 0 && !figures.closed) return [[voice.say("byQuota"), quotas.join(" · ")]];
  return [[cutoffHeading(view, policy, "cutoff"), cutoffText(view, figures) ?? "–"]];
}

function programSection(view: View, p: number, name: (program: string | null) => string): Content {
  const {
    voice,
    baseline,
    summary: { policies },
  } = view;
  const before = baseline.programs[p];
  const rows = policies
    .map((policy) => ({ policy, figures: policy.programs[p] }))
    .filter(({ policy, figures }) => policy === baseline || differs(figures, before));
  const same = policies.length - rows.length;
  const moves = rows.some(({ figures: { turnover } }) => turnover?.entered || turnover?.left);
  const content = [
    table<(typeof rows)[number]>({
      kind: "program",
      columns: [
        column(view, "policy", ({ policy }) => policy.name),
        column(view, "seats", ({ figures }) => voice.plain(figures.seats)),
        column(view, "admitted", ({ figures }) => voice.count(figures.admitted)),
        column(
          view,
          "entered",
          ({ figures }) => figures.turnover && voice.count(figures.turnover.entered),
        ),
        column(
          view,
          "left",
          ({ figures }) => figures.turnover && voice.count(figures.turnover.left),
        ),
      ],
      rows,
    }),
    rows.map(({ policy, figures }) => [
      html`<h4>${policy.name}</h4>`,
      definitions([
        ...cutoffLines(view, policy, figures),
        ...moverLines(view, figures, name),
        ...representationLines(view, policy, figures),
      ]),
    ]),
    note(same > 0 && voice.say("sameAsBaseline", { count: same })),
  ];
  const program = programLabel(before);
  return html`<div data-program="${before.program}">${fold(view, moves ? voice.say("programChanged", { program }) : program, content)}</div>`;
}

/** A section for each program: intake, cutoffs by quota, who enters and leaves, and intake by group. */
export function programSections(view: View): Content {
  const {
    voice,
    baseline: { programs },
  } = view;
  const name = programNamer(view);
  const isShort = programs.length <= MOST_LISTED;
  const labels = programs.map(programLabel);
  const sections = [...labels.keys()]
    .sort((p, q) => view.compare(labels[p], labels[q]))
    .map((p) => programSection(view, p, name));
  return [
    note(representationNote(view)),
    isShort
      ? sections
      : fold(view, voice.say("foldAllPrograms", { count: programs.length }), sections, false),
  ];
}
