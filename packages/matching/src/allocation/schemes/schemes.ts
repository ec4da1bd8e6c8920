import { checked, finiteNumber, optionsSchema, wholeNumber } from "@adm/core/authoring";
import * as v from "valibot";
import type { QuotaRule, Rules } from "../rules/rule-set";

/** Options of {@link norwayRules}. Each text is a rule, so it can name your own columns. */
export interface NorwayOptions {
  /** School points; `"10 * gpa + sciencePoints"` by default. */
  readonly schoolPoints?: string;
  /** `"age"` by default. */
  readonly age?: string;
  /** Who finished school in normal time; `"firstDiploma"` by default. */
  readonly firstDiploma?: string;
  /** Who has done military service; `"military"` by default. */
  readonly military?: string;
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
 * Norway's rules. Half of each program's seats go to first-time diplomas up to age 21, ranked by
 * school and gender points. The rest, with any left over, form the ordinary quota, called `"open"`,
 * which adds 2 points a year from age 20 to 23 and 2 for military service.
 *
 * @example
 * deferredAcceptance(applyRules(market, norwayRules()));
 */
export function norwayRules(options: NorwayOptions = {}): Rules {
  const schema = optionsSchema({
    schoolPoints: v.optional(v.string(), "10 * gpa + sciencePoints"),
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
  const gender = { name: "gender", points: 2, when: rule.underrepresented };
  return {
    score: rule.schoolPoints,
    bonuses: [
      { name: "age", points: `2 * clamp((${rule.age}) - 19, 0, 4)` },
      { name: "military", points: 2, when: rule.military },
      gender,
    ],
    eligibility: rule.qualified,
    quotas: [
      ...rule.specialQuotas,
      {
        name: "firstTime",
        share: rule.firstTimeShare,
        eligibility: `(${rule.firstDiploma}) and (${rule.age}) <= 21`,
        score: rule.schoolPoints,
        bonuses: [gender],
      },
    ],
  };
}

/** Options of {@link cataloniaRules}. Each text is a rule, so it can name your own columns. */
export interface CataloniaOptions {
  /** `"gpa"` by default. */
  readonly gpa?: string;
  /** The general exam; `"exam"` by default. */
  readonly exam?: string;
  /** The least general exam that makes an applicant eligible; 4 by default. */
  readonly passMark?: number;
  /** Each field exam, blank if not taken, and its weight at the program, 0.1 or 0.2. None by default. */
  readonly fieldExams?: readonly { readonly exam: string; readonly weight: string }[];
  /** The least mark with which a field exam counts; 5 by default. */
  readonly fieldPassMark?: number;
}

/**
 * Catalonia's rules: 0.6 of the GPA and 0.4 of the general exam, which must be passed, plus the two
 * field exams that are worth most at the program.
 *
 * @example
 * cataloniaRules({ fieldExams: [{ exam: "mathExam", weight: "mathWeight" }] });
 */
export function cataloniaRules(options: CataloniaOptions = {}): Rules {
  const schema = optionsSchema({
    gpa: v.optional(v.string(), "gpa"),
    exam: v.optional(v.string(), "exam"),
    passMark: v.optional(finiteNumber(), 4),
    fieldExams: v.optional(v.array(optionsSchema({ exam: v.string(), weight: v.string() })), []),
    fieldPassMark: v.optional(finiteNumber(), 5),
  });
  const { gpa, exam, passMark, fieldExams, fieldPassMark } = checked(
    schema,
    options,
    "cataloniaRules",
  );
  const worth = fieldExams.map(
    (field) =>
      `((${field.exam}) ?? 0) >= ${fieldPassMark} ? ((${field.weight}) ?? 0) * ((${field.exam}) ?? 0) : 0`,
  );
  return {
    score: `0.6 * (${gpa}) + 0.4 * (${exam})`,
    bonuses: worth.slice(0, 2).map((_, i) => ({
      name: `field exam ${i + 1}`,
      points: `largest(${i + 1}, ${worth.join(", ")})`,
    })),
    eligibility: `(${exam}) >= ${passMark}`,
  };
}

/** Options of {@link iranRules}. */
export interface IranOptions {
  /** A rule for the rank in the national exam, where 1 is the best; `"nationalRank"` by default. */
  readonly rank?: string;
  /** 100 by default. */
  readonly listCap?: number;
}

/** Iran's rules: every program ranks by the one national exam, and lists are capped. The score is minus the rank. */
export function iranRules(options: IranOptions = {}): Rules {
  const schema = optionsSchema({
    rank: v.optional(v.string(), "nationalRank"),
    listCap: v.optional(wholeNumber(1), 100),
  });
  const { rank, listCap } = checked(schema, options, "iranRules");
  return { score: `-(${rank})`, listCap };
}
