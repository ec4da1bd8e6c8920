import { checked, finiteNumber, optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import type { FamilyRule, Rules } from "../rules/rule-set";

/** Options of {@link chileRules}. Each text is a rule or a column, so it can name your own. */
export interface ChileOptions {
  /** Who has a sibling enrolled at the school. Leave out the three tiers if the scores hold them already. */
  readonly sibling?: string;
  /** Whose parent works at the school. */
  readonly staff?: string;
  /** Who is a former pupil of the school. */
  readonly formerPupil?: string;
  /** Who is a low-income ("prioritario") pupil; `"low_income"` by default. */
  readonly lowIncome?: string;
  /** Their share of the seats; 0.15 by default. */
  readonly share?: number | string;
  /** The column with the program that each pupil can stay in; `"current"` by default. */
  readonly current?: string;
  /** The columns for families; by default `family`, `school`, `level` and `together`. */
  readonly families?: Partial<FamilyRule>;
}

/**
 * Chile's school admissions as of 2023 (Ley de Inclusión Escolar, 20.845 of 2015; Correa and others,
 * "School Choice in Chile"). Grades are placed from the highest down. Pupils keep their current place,
 * and then come siblings, children of staff and former pupils. 15% of the seats are reserved for
 * low-income pupils, and families can apply jointly.
 *
 * The reserve is filled first, so it holds even where siblings would take every seat; the law puts
 * those siblings first. Quotas for special needs and high achievers can be added to `quotas`.
 *
 * @example
 * const rules = chileRules({ sibling: "sibling_at == school", staff: "staff_at == school" });
 * deferredAcceptance(applyRules(market, rules), { lottery: "per-program" });
 */
export function chileRules(options: ChileOptions = {}): Rules {
  const schema = optionsSchema({
    sibling: v.optional(v.string()),
    staff: v.optional(v.string()),
    formerPupil: v.optional(v.string()),
    lowIncome: v.optional(v.string(), "low_income"),
    share: v.optional(v.union([finiteNumber(0, 1), v.string()]), 0.15),
    current: v.optional(v.string(), "current"),
    families: v.optional(v.looseObject({})),
  });
  const { sibling, staff, formerPupil, lowIncome, share, current, families } = checked(
    schema,
    options,
    "chileRules",
  );
  const tiers = {
    "sibling at the school": sibling,
    "child of staff": staff,
    "former pupil": formerPupil,
  };
  return {
    tiers: Object.entries(tiers).flatMap(([name, when]) => (when ? [{ name, when }] : [])),
    guarantee: current,
    families: {
      family: "family",
      school: "school",
      stage: "level",
      together: "together",
      ...families,
    },
    quotas: [{ name: "lowIncome", share, eligibility: lowIncome }],
  };
}
