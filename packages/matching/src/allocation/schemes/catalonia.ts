import { checked, finiteNumber, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import type { Rules } from "../rules/rule-set";

/** Options of {@link cataloniaRules}. Each text is a rule, so it can name your own columns. */
export interface CataloniaOptions {
  /** `"gpa"` by default. */
  readonly gpa?: string;
  /** The general exam; `"exam"` by default. */
  readonly exam?: string;
  /** The least general exam that makes an applicant eligible; 4 by default. */
  readonly passMark?: number;
  /** The least weighted mark of GPA and general exam that does; 5 by default. */
  readonly accessMark?: number;
  /** Each field exam, blank if not taken, and its weight at the program, 0.1 or 0.2. None by default. */
  readonly fieldExams?: readonly { readonly exam: string; readonly weight: string }[];
  /** The least mark with which a field exam counts; 5 by default. */
  readonly fieldPassMark?: number;
}

/**
 * Catalonia's rules: 0.6 of the GPA and 0.4 of the general exam, plus the two field exams that are
 * worth most at the program. The exam must reach 4, and the weighted mark before field exams 5.
 *
 * @example
 * cataloniaRules({ fieldExams: [{ exam: "mathExam", weight: "mathWeight" }] });
 */
export function cataloniaRules(options: CataloniaOptions = {}): Rules {
  const schema = optionsSchema({
    gpa: v.optional(v.string(), "gpa"),
    exam: v.optional(v.string(), "exam"),
    passMark: v.optional(finiteNumber(), 4),
    accessMark: v.optional(finiteNumber(), 5),
    fieldExams: v.optional(v.array(optionsSchema({ exam: v.string(), weight: v.string() })), []),
    fieldPassMark: v.optional(finiteNumber(), 5),
  });
  const { gpa, exam, passMark, accessMark, fieldExams, fieldPassMark } = checked(
    schema,
    options,
    "cataloniaRules",
  );
  const worth = fieldExams.map(
    (field) =>
      `((${field.exam}) ?? 0) >= ${fieldPassMark} ? ((${field.weight}) ?? 0) * ((${field.exam}) ?? 0) : 0`,
  );
  const score = `0.6 * (${gpa}) + 0.4 * (${exam})`;
  return {
    score,
    bonuses: worth.slice(0, 2).map((_, i) => ({
      name: `field exam ${i + 1}`,
      points: `largest(${i + 1}, ${worth.join(", ")})`,
    })),
    eligibility: `(${exam}) >= ${passMark} and ${score} >= ${accessMark}`,
  };
}
