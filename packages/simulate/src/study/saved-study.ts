import { type Count, type PublishedStudy, type Saved, type StudySummary, toTable } from "@adm/core";
import {
  checked,
  formatTable,
  openSaved,
  Printable,
  restore,
  save,
  STUDY_PHRASES,
  wordingOf,
} from "@adm/core/authoring";
import * as v from "valibot";
import { countItems, summarySchema } from "./summary-schema";

const KIND = "study";

/** A study's published aggregates, which are all that its public report and its saved form hold. */
export abstract class SummarizedStudy extends Printable implements PublishedStudy {
  /** The aggregates that may be published. Each count is blurred, so that none can be shown to be of 1 to 4 people. */
  abstract readonly summary: StudySummary;

  /** The summary with the digest of the inputs, the seed and the version. It holds no person's row. */
  toJSON(): Saved {
    const { summary } = this;
    return summary.blur
      ? save(KIND, 2, { ...summary, items: countItems(summary) })
      : save(KIND, 1, summary);
  }

  override toString(): string {
    const { applicants, programCount, policies, notices, blur } = this.summary;
    const word = wordingOf(STUDY_PHRASES, "en-US", !!blur);
    const text = (count?: Count): string => {
      if (count === undefined) return "";
      if (blur && count === 0) return word({ key: "noneOrFew" });
      return word({
        key: "verbatim",
        values: { text: blur ? Math.min(Number(count), Number(applicants)) : count },
      });
    };
    const rows = policies.map(({ name, everyone, lotterySeats }) => ({
      policy: name,
      placed: text(everyone.placed),
      "first choice": text(everyone.ranks[0]),
      winners: text(everyone.change?.winners),
      losers: text(everyone.change?.losers),
      "by lottery": text(lotterySeats),
    }));
    return [
      `Study of ${text(applicants)} applicants to ${programCount.toLocaleString("en-US")} programs, against ${policies[0].name}`,
      "",
      formatTable(toTable(rows)),
      "",
      ...notices.filter(({ kind }) => kind !== "lottery").map((notice) => notice.text),
    ].join("\n");
  }
}

/** A study from {@link loadStudy}. */
export class LoadedStudy extends SummarizedStudy {
  constructor(readonly summary: StudySummary) {
    super();
  }
}

/**
 * Opens a saved study, or its JSON text. `renderReport` draws the same public report from it.
 *
 * @example
 * renderReport(loadStudy(JSON.stringify(study)));
 */
export function loadStudy(saved: unknown): LoadedStudy {
  const opened = openSaved(saved, [KIND]);
  if (opened.formatVersion === 1)
    return new LoadedStudy(restore(opened, KIND, 1, summarySchema(1)));
  const summary = restore(opened, KIND, 2, summarySchema(2));
  const items = v.literal(
    countItems(summary),
    "its lists have lost or gained entries since it was saved.",
  );
  checked(v.object({ items }), opened.content, `Saved ${KIND}`, "invalid-saved");
  return new LoadedStudy(summary);
}
