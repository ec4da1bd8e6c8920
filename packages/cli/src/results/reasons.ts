import type { Reason } from "@adm/core";

/** What became of a choice, in a few words for a cell. */
export const REASON_WORDS: Readonly<Record<Reason, string>> = {
  admitted: "admitted",
  "list cap": "past the list cap",
  withdrawn: "given up by the applicant",
  "no seats": "no seats",
  closed: "program closed for too few applicants",
  ineligible: "not eligible",
  "past guarantee": "listed below the guaranteed place",
  "joint application": "moved down by a joint application",
  twin: "placed with a twin",
  "earlier stage": "seats taken in an earlier stage",
  guarantee: "seats taken by guaranteed places",
  sibling: "behind applicants with a sibling there",
  tier: "tier below the cutoff",
  score: "score below the cutoff",
  "tie-break": "lost a tie-break",
  lottery: "lost the lottery",
  tie: "tied, and all the tied were refused",
  "minimum share": "seat went to a minimum share",
  "horizontal reserve": "seat went to a horizontal reserve",
  ceiling: "the group's ceiling was reached",
  "shared cap": "a shared cap was reached",
  "empty seat": "a seat stayed empty",
  "passed over": "passed over by the mechanism",
};
