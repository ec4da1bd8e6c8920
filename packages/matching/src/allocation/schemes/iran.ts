import { checked, optionsSchema, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import type { Rules } from "../rules/rule-set";

/** Options of {@link iranRules}. */
export interface IranOptions {
  /** A rule for the rank in the national exam, where 1 is the best; `"nationalRank"` by default. */
  readonly examRank?: string;
  /** 100 by default. */
  readonly listCap?: number;
}

/** Iran's rules: every program ranks by the one national exam, and lists are capped. */
export function iranRules(options: IranOptions = {}): Rules {
  const schema = optionsSchema({
    examRank: v.optional(v.string(), "nationalRank"),
    listCap: v.optional(wholeNumber(1), 100),
  });
  const { examRank, listCap } = checked(schema, options, "iranRules");
  return { score: examRank, first: "lowest", listCap };
}
