import {
  AdmError,
  formatCount,
  type PublishedStudy,
  type StudyNotice,
  type StudySummary,
} from "@adm/core";
import { checked, optionsSchema, plural } from "@adm/core/authoring";
import * as v from "valibot";
import { type Content, figureGrid, html, page } from "../figure";
import { findings } from "./findings";
import { htmlTable } from "./html-table";
import { effectTable, groupTable, overviewTable, parityTable } from "./people-tables";
import {
  plotCutoffs,
  plotEffects,
  plotGroups,
  plotOutcomes,
  plotRanks,
  plotWinners,
} from "./plots";
import { cutoffTable, flowTable, representationTable, turnoverTable } from "./program-tables";

/** Options of {@link renderReport}. */
export interface ReportOptions {
  /** The page's heading. */
  readonly title?: string;
}

function section(heading: string, ...content: Content[]): Content {
  const body = html`${content}`;
  return body.text !== "" && html`<section><h2>${heading}</h2>${body}</section>`;
}

function answer(summary: StudySummary): Content {
  const { applicants, programCount, policies, notices } = summary;
  const scope = `${formatCount(applicants)} applicants, ${plural(programCount, "program")}, ${plural(policies.length, "policy", "policies")}`;
  const warnings = notices.filter(isWarning);
  return [
    html`<p class="note">${scope}</p>`,
    findings(summary).map(
      ([first, ...rest]) =>
        html`<div class="finding"><p>${first}</p>${rest.length > 0 && html`<ul>${rest.map((text) => html`<li>${text}</li>`)}</ul>`}</div>`,
    ),
    warnings.map(({ text }) => html`<p class="warning">${text}</p>`),
  ];
}

function rules({ policies }: StudySummary): Content {
  return policies.map(({ name, rules }, p) => {
    const lines = rules.map(({ label, text }) => html`<dt>${label}</dt><dd>${text}</dd>`);
    return html`<h3>${name}${p === 0 && " (the baseline)"}</h3><dl>${lines}</dl>`;
  });
}

/** Notices about the data itself stand beside the findings, and the rest at the end. */
function isWarning({ kind }: StudyNotice): boolean {
  return kind === "generated" || kind === "blank-cells" || kind === "edited-lists";
}

function readingNotes({ notices, provenance }: StudySummary): Content {
  const notes = notices.filter((notice) => !isWarning(notice)).map(({ text }) => text);
  const meaning =
    "To do better is to get a program that stands higher on one’s own list, or a place where one had none.";
  const origin = `Made with @adm/simulate ${provenance.version}, seed ${provenance.seed}, from inputs with the digest ${provenance.digest}.`;
  return html`<ul>${[meaning, ...notes].map((note) => html`<li>${note}</li>`)}</ul><p class="note">${origin}</p>`;
}

/**
 * A study as one self-contained HTML page: the answer in sentences, then plots, then tables. It reads
 * only the study's protected aggregates, so a loaded study gives the same page as the live one.
 *
 * @example
 * await writeFile("report.html", renderReport(await comparePolicies(cohort, { policies })));
 */
export function renderReport(study: PublishedStudy, options: ReportOptions = {}): string {
  const { title } = checked(
    optionsSchema({ title: v.optional(v.string()) }),
    options,
    "renderReport",
  );
  const summary = study?.summary;
  if (!summary?.policies) {
    throw new AdmError(
      "invalid-data",
      "renderReport takes what comparePolicies resolves to (await it), or a study from loadStudy.",
    );
  }
  const { policies } = summary;
  const others = policies.slice(1);
  const figures = [
    ...others.map((policy) => plotWinners(summary, policy)),
    plotRanks(summary),
    ...plotGroups(summary),
    ...plotOutcomes(summary),
    ...others.flatMap((policy) => plotEffects(summary, policy)),
    ...others.flatMap((policy) => plotCutoffs(summary, policy)),
  ];
  const people = [
    overviewTable(summary),
    ...policies.map((policy) => groupTable(summary, policy)),
    parityTable(summary),
    ...others.map((policy) => effectTable(summary, policy)),
  ];
  const programs = [
    ...others.flatMap((policy) => [turnoverTable(summary, policy), flowTable(policy)]),
    representationTable(summary),
    cutoffTable(summary),
  ];
  return page(
    title ??
      (others.length > 0
        ? "If the admissions rule changes, who gets in?"
        : "Who gets in under the current rule?"),
    [
      answer(summary),
      section("In pictures", figureGrid(figures)),
      section("The rules", rules(summary)),
      section("People", people.map(htmlTable)),
      section("Programs", programs.map(htmlTable)),
      section("How to read this report", readingNotes(summary)),
    ],
  );
}
