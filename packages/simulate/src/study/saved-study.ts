import {
  type Count,
  formatCount,
  type PublishedStudy,
  type Saved,
  type StudySummary,
  toTable,
} from "@adm/core";
import { formatTable, Printable, restore, save } from "@adm/core/authoring";
import { summarySchema } from "./summary-schema";

const KIND = "study";

/** A study's published aggregates, which are all that its report and its saved form hold. */
export abstract class SummarizedStudy extends Printable implements PublishedStudy {
  /** The aggregates that may be published: nothing in them is a figure for fewer than 5 people. */
  abstract readonly summary: StudySummary;

  /** The summary with the digest of the inputs, the seed and the version. It holds no person's row. */
  toJSON(): Saved {
    return save(KIND, 1, this.summary);
  }

  override toString(): string {
    const { applicants, programCount, policies, notices } = this.summary;
    const text = (count?: Count): string => (count === undefined ? "" : formatCount(count));
    const rows = policies.map(({ name, everyone, lotterySeats }) => ({
      policy: name,
      placed: text(everyone.placed),
      "first choice": text(everyone.ranks[0]),
      winners: text(everyone.change?.winners),
      losers: text(everyone.change?.losers),
      "by lottery": text(lotterySeats),
    }));
    return [
      `Study of ${text(applicants)} applicants to ${text(programCount)} programs, against ${policies[0].name}`,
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
 * Opens a saved study, or its JSON text. `renderReport` draws the same report from it.
 *
 * @example
 * renderReport(loadStudy(JSON.stringify(study)));
 */
export function loadStudy(saved: unknown): LoadedStudy {
  return new LoadedStudy(restore(saved, KIND, 1, summarySchema()));
}
