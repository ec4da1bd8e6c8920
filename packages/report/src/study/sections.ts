// The sections of the page, in the order in which a reader needs them.
import type { PolicySummary, StudyNotice } from "@adm/core";
import type { CatalogKey } from "../catalog/english";
import { type Content, html } from "../figure/html";
import { definitions, note } from "../figure/table";
import { fold } from "./blocks";
import { causalSections } from "./causal-outcomes";
import { effectTable } from "./effect-table";
import { type Finding, findingsOf } from "./findings";
import {
  displacementTables,
  gapsTable,
  groupTable,
  overviewTable,
  totalTables,
} from "./people-tables";
import { effectPlot, groupPlots, leadPlot, placedByPolicy, winnersByPolicy } from "./plots";
import { causeTables } from "./official";
import { programSections } from "./program-sections";
import { programTables } from "./program-tables";
import type { View } from "./view";

/** With more policies than this beside the baseline, one plot compares them, and each opens its own section. */
const MOST_UNFOLDED = 4;

/** Notices about the data itself stand beside the findings, and the rest at the end. */
const WARNINGS: readonly StudyNotice["kind"][] = [
  "generated",
  "blank-cells",
  "edited-lists",
  "reserved-seats",
];

function isCrowded({ others }: View): boolean {
  return others.length > MOST_UNFOLDED;
}

function section({ voice }: View, key: CatalogKey, ...content: Content[]): Content {
  const body = html`${content}`;
  return body.text !== "" && html`<section><h2>${voice.say(key)}</h2>${body}</section>`;
}

function bullets(texts: readonly string[]): Content {
  return texts.length > 0 && html`<ul>${texts.map((text) => html`<li>${text}</li>`)}</ul>`;
}

function noticeTexts(
  { summary, voice }: View,
  isMeant: (kind: StudyNotice["kind"]) => boolean,
): string[] {
  return summary.notices
    .filter(({ kind }) => isMeant(kind))
    .map(({ phrase, text }) => voice.translate([phrase])?.[0] ?? text);
}

function opening(view: View): Content {
  const {
    voice,
    summary: { applicants, applications, programCount, policies, confidential },
  } = view;
  return [
    note(
      voice.say("scope", {
        applicants,
        applications,
        programs: programCount,
        policies: policies.length,
      }),
      voice.say("translation"),
    ),
    note(
      confidential && voice.say("confidentialNote"),
      ...noticeTexts(view, (kind) => kind === "disclosure"),
    ),
  ];
}

function findingBlock(view: View, { policy, lead, details }: Finding): Content {
  const isFolded = isCrowded(view) && policy && policy !== view.baseline;
  const rest = isFolded
    ? fold(view, view.voice.say("foldFindings"), bullets(details))
    : bullets(details);
  return html`<div class="finding"${policy && html` data-policy="${policy.name}"`}><p>${lead}</p>${rest}</div>`;
}

function answer(view: View, findings: readonly Finding[]): Content {
  const {
    voice,
    summary: { uncertainty, blur },
  } = view;
  const warnings = noticeTexts(view, (kind) => WARNINGS.includes(kind));
  const lottery =
    uncertainty && !view.redrawn && voice.say(blur ? "lotteryHardlyRedrawn" : "lotteryNotRedrawn");
  return [
    findings.map((finding) => findingBlock(view, finding)),
    warnings.map((text) => html`<p class="warning">${text}</p>`),
    note(lottery),
  ];
}

/** Says which groups are pooled or left out. */
function groupsNote(view: View): Content {
  const {
    voice,
    summary: { groupings, blur },
  } = view;
  const named = (key: "noGroupsNote" | "leftOutNote", chosen: typeof groupings): string | false =>
    chosen.length > 0 &&
    voice.say(key, { groupings: chosen.map((grouping) => view.nameOf(grouping)) });
  return note(
    blur && groupings.length > 0 && voice.say("pooledNote", { count: blur.smallestGroup }),
    named(
      "noGroupsNote",
      groupings.filter(({ levels }) => levels.length === 0),
    ),
    named(
      "leftOutNote",
      groupings.filter(({ levels, incomplete }) => incomplete && levels.length > 0),
    ),
  );
}

function ofPolicy({ name }: PolicySummary, content: Content): Content {
  return html`<div data-policy="${name}">${content}</div>`;
}

function pictures(view: View): Content {
  const { others, baseline, groups } = view;
  const led = isCrowded(view) || groups.length === 0 ? [] : others.length > 0 ? others : [baseline];
  return section(
    view,
    "sectionPictures",
    others.length > 0 && (others.length > 1 || led.length === 0) && winnersByPolicy(view),
    led.map((policy) => ofPolicy(policy, leadPlot(view, policy))),
    groupsNote(view),
  );
}

function comparison(view: View): Content {
  const { voice, summary } = view;
  return section(
    view,
    "sectionCompared",
    overviewTable(view),
    fold(view, voice.say("foldTotals"), [placedByPolicy(view), totalTables(view)]),
    fold(view, voice.say("foldOfficial"), causeTables(view)),
    summary.groupings.map((grouping, g) =>
      fold(view, voice.say("foldGaps", { grouping: view.nameOf(grouping) }), gapsTable(view, g)),
    ),
  );
}

function policySection(view: View, policy: PolicySummary, finding?: Finding): Content {
  const { voice, baseline, groups } = view;
  const rules = policy.rules.map(({ label, text, phrases }): [string, string] => {
    const [heading, ...clauses] = voice.translate(phrases) ?? [label, text];
    return [heading, clauses.join("; ")];
  });
  const isLed = isCrowded(view) && policy !== baseline && groups.length > 0;
  const folds: [CatalogKey, Content][] = [
    ["foldGroupPlots", [isLed && leadPlot(view, policy), groupPlots(view, policy)]],
    ["foldGroupTable", groupTable(view, policy)],
    ["foldDisplacement", displacementTables(view, policy)],
    ["foldEffects", [effectPlot(view, policy), effectTable(view, policy)]],
    ["foldPrograms", programTables(view, policy)],
  ];
  return ofPolicy(policy, [
    html`<h3>${policy === baseline ? voice.say("baselineName", { policy: policy.name }) : policy.name}</h3>`,
    finding && findingBlock(view, finding),
    definitions(rules),
    folds.map(([key, content]) => fold(view, voice.say(key), content, !isCrowded(view))),
  ]);
}

function readingNotes(view: View): Content {
  const {
    voice,
    others,
    groups,
    summary: { provenance, blur },
  } = view;
  const notes = [
    ...(others.length > 0 ? [voice.say("meaningBetter")] : []),
    ...(others.length > 0 && groups.length > 0 ? [voice.say("meaningMost")] : []),
    ...noticeTexts(view, (kind) => kind !== "disclosure" && !WARNINGS.includes(kind)),
    ...(blur ? [voice.say("meaningBlur")] : []),
  ];
  return section(
    view,
    "sectionReading",
    bullets(notes),
    note(voice.say("origin", { ...provenance, seed: String(provenance.seed) })),
  );
}

/** The body of a report. */
export function reportBody(view: View): Content {
  const { policies, confidential } = view.summary;
  const findings = findingsOf(view);
  const later = isCrowded(view) ? findings.slice(-view.others.length) : [];
  return [
    opening(view),
    answer(
      view,
      findings.filter((finding) => !later.includes(finding)),
    ),
    pictures(view),
    comparison(view),
    section(view, "sectionCausal", causalSections(view)),
    section(
      view,
      "sectionPolicies",
      policies.map((policy) =>
        policySection(
          view,
          policy,
          later.find((finding) => finding.policy === policy),
        ),
      ),
    ),
    confidential && section(view, "sectionPrograms", programSections(view)),
    readingNotes(view),
  ];
}
