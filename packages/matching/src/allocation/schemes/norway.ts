import { AdmError } from "@adm/core";
import { checked, finiteNumber, optionsSchema, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import type { QuotaRule, Rules } from "../rules/rule-set";

/** Options of {@link norwayRules}. Each text is a rule, so it can name your own columns. */
export interface NorwayOptions {
  /** School points; by default 10 × `gpa`, plus at most 4 for `sciencePoints` and language points together. */
  readonly schoolPoints?: string;
  /** The points for foreign languages in the default school points; none by default. */
  readonly languagePoints?: string;
  /** The age in the year of admission; `"age"` by default. */
  readonly age?: string;
  /** The date of birth, which settles equal points. Without it `age` does. */
  readonly born?: string;
  /** The highest age in the first-time diploma quota; 21 by default, and 23 from 2028. */
  readonly firstTimeAge?: number;
  /** Who finished school in normal time; `"firstDiploma"` by default. */
  readonly firstDiploma?: string;
  /** Who has done military service; `"military"` by default. */
  readonly military?: string;
  /** Who has completed a year of folk high school; nobody by default. */
  readonly folkHighSchool?: string;
  /** Who has completed a year of higher education; nobody by default. */
  readonly earlierStudy?: string;
  /** Who gets gender points at a program; `"gender == genderPointsFor"` by default. */
  readonly underrepresented?: string;
  /** Who meets a program's requirements; `"qualified"` by default. */
  readonly qualified?: string;
  /** The first-time diploma quota's share of the seats; 0.5 by default. */
  readonly firstTimeShare?: number | string;
  /** Quotas for underrepresented groups, which are filled first. */
  readonly specialQuotas?: readonly QuotaRule[];
}

/**
 * Norway's rules of 2024 (Forskrift om opptak til høgre utdanning, chapter 7). Half of each program's
 * seats go to first-time diplomas up to age 21, ranked by school and gender points. The rest, with
 * any left over, form the ordinary quota, called `"open"`. It adds 2 points a year from age 20 to 23,
 * and 2 in all for military service, folk high school or earlier study. On equal points the older
 * applicant goes first.
 *
 * @example
 * deferredAcceptance(applyRules(market, norwayRules()));
 */
export function norwayRules(options: NorwayOptions = {}): Rules {
  const schema = optionsSchema({
    schoolPoints: v.optional(v.string()),
    languagePoints: v.optional(v.string()),
    born: v.optional(v.string()),
    firstTimeAge: v.optional(wholeNumber(), 21),
    folkHighSchool: v.optional(v.string()),
    earlierStudy: v.optional(v.string()),
    age: v.optional(v.string(), "age"),
    firstDiploma: v.optional(v.string(), "firstDiploma"),
    military: v.optional(v.string(), "military"),
    underrepresented: v.optional(v.string(), "gender == genderPointsFor"),
    qualified: v.optional(v.string(), "qualified"),
    firstTimeShare: v.optional(v.union([finiteNumber(0, 1), v.string()]), 0.5),
    specialQuotas: v.optional(
      v.array(v.custom<QuotaRule>((quota) => typeof quota === "object", "expected a quota.")),
      [],
    ),
  });
  const rule = checked(schema, options, "norwayRules");
  if (rule.schoolPoints !== undefined && rule.languagePoints !== undefined) {
    const message =
      "norwayRules: schoolPoints replaces the sum that languagePoints is part of, so add them there.";
    throw new AdmError("invalid-option", message);
  }
  const score =
    rule.schoolPoints ?? `10 * gpa + min(4, sciencePoints + (${rule.languagePoints ?? 0}))`;
  const experience = [rule.military, rule.folkHighSchool, rule.earlierStudy].filter(Boolean);
  const gender = { name: "gender", points: 2, when: rule.underrepresented };
  return {
    score,
    bonuses: [
      { name: "age", points: `2 * clamp((${rule.age}) - 19, 0, 4)` },
      { name: "experience", points: 2, when: experience.map((text) => `(${text})`).join(" or ") },
      gender,
    ],
    tieBreaks: [rule.born === undefined ? rule.age : { score: rule.born, first: "lowest" }],
    eligibility: rule.qualified,
    quotas: [
      ...rule.specialQuotas,
      {
        name: "firstTime",
        share: rule.firstTimeShare,
        eligibility: `(${rule.firstDiploma}) and (${rule.age}) <= ${rule.firstTimeAge}`,
        score,
        bonuses: [gender],
      },
    ],
  };
}
