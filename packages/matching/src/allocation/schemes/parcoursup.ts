import { checked, finiteNumber, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import type { Rules } from "../rules/rule-set";

/** Options of {@link parcoursupRules}. Each text is a rule, so it can name your own columns. */
export interface ParcoursupOptions {
  /** The least share of grant holders, from 0 to 1, or a rule on the programs' columns. */
  readonly grantShare: number | string;
  /** The least share of residents of the academy; none by default, as in selective programs. */
  readonly residentShare?: number | string;
  /** Who holds a grant; `"grant"` by default. */
  readonly grant?: string;
  /** Who is a resident of the program's academy; `"resident"` by default. */
  readonly resident?: string;
  /** The place in the program's own ranking, where 1 is the best. By default the scores rank. */
  readonly examRank?: string;
}

/**
 * The order of calls of France's Parcoursup, as of 2018 (Code de l'éducation, article L612-3;
 * "Document de présentation des algorithmes de Parcoursup"). Grant holders and then residents move
 * up a program's ranking until each has its minimum share among those called so far.
 *
 * @example
 * applyRules(market, parcoursupRules({ grantShare: "min_grant / 100", residentShare: 0.7 }));
 */
export function parcoursupRules(options: ParcoursupOptions): Rules {
  const share = v.union([finiteNumber(0, 1), v.string()]);
  const schema = optionsSchema({
    grantShare: share,
    residentShare: v.optional(share),
    grant: v.optional(v.string(), "grant"),
    resident: v.optional(v.string(), "resident"),
    examRank: v.optional(v.string()),
  });
  const { grantShare, residentShare, grant, resident, examRank } = checked(
    schema,
    options,
    "parcoursupRules",
  );
  return {
    ...(examRank !== undefined && { score: examRank, first: "lowest" }),
    minimumShares: [
      { name: "grant", share: grantShare, eligibility: grant },
      ...(residentShare === undefined
        ? []
        : [{ name: "resident", share: residentShare, eligibility: resident }]),
    ],
  };
}
