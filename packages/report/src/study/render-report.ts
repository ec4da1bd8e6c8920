import { AdmError, type PublishedStudy } from "@adm/core";
import { checked, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { chooseCatalog, languageEntries, type LanguageOptions } from "../catalog/choose";
import { Voice } from "../catalog/voice";
import { page } from "../figure/page";
import { findingsOf } from "./findings";
import { reportBody } from "./sections";
import { View } from "./view";

/** Options of {@link headline}: who reads, and in which language. */
export interface ReaderOptions extends LanguageOptions {
  /** `"public"` (the default) gives blurred figures. `"internal"` gives exact ones, which can describe single people. */
  readonly audience?: "public" | "internal";
}

/** Options of {@link renderReport}. */
export interface ReportOptions extends ReaderOptions {
  /** The page's heading. */
  readonly title?: string;
}

function viewOf(caller: string, study: PublishedStudy, options: ReportOptions): View {
  const schema = optionsSchema({
    title: v.optional(v.string()),
    audience: v.optional(v.picklist(["public", "internal"]), "public"),
    ...languageEntries(),
  });
  const { audience, locale, catalog } = checked(schema, options, caller);
  if (typeof study !== "object" || study === null || !("summary" in study)) {
    const message = `${caller} takes what comparePolicies resolves to (await it), or a study from loadStudy.`;
    throw new AdmError("invalid-data", message);
  }
  const summary = audience === "internal" ? study.internal : study.summary;
  if (!summary?.policies) {
    const message = `${caller}: a saved study holds only its public figures. For an internal report, run comparePolicies on the cohort again.`;
    throw new AdmError("invalid-data", message);
  }
  if (summary.confidential && audience !== "internal")
    throw new AdmError(
      "invalid-data",
      `${caller}: these figures are exact, and cannot go in a public report.`,
    );
  return new View(summary, new Voice(locale, chooseCatalog(locale, catalog), !!summary.blur));
}

/**
 * A study as one self-contained HTML page: the answer in sentences, then plots, then tables. The public
 * page reads only the study's blurred summary, so a loaded study gives the same page as the live one.
 * The internal page is marked confidential, and adds a section for each program.
 *
 * @example
 * await writeFile("report.html", renderReport(study));
 * await writeFile("CONFIDENTIAL.html", renderReport(study, { audience: "internal", locale: "es" }));
 */
export function renderReport(study: PublishedStudy, options: ReportOptions = {}): string {
  const view = viewOf("renderReport", study, options);
  const { voice, others, summary } = view;
  const title = options.title ?? voice.say(others.length > 0 ? "title" : "titleOnePolicy");
  const stamp = summary.confidential && voice.say("confidential");
  return page(title, reportBody(view), { locale: voice.locale, stamp });
}

/**
 * A study's answer in one sentence for each policy, as its report opens.
 *
 * @example
 * console.log(headline(study, { audience: "internal" }).join("\n"));
 */
export function headline(study: PublishedStudy, options: ReaderOptions = {}): string[] {
  return findingsOf(viewOf("headline", study, options)).map(({ lead }) => lead);
}
