import { createRandom, type Data } from "@adm/core";
import {
  allocate,
  type Allocation,
  applyRules,
  createMarket,
  type MarketData,
  type Rules,
} from "@adm/matching";

export const PLANTED = 2;
export const NURSING = 'field == "nursing"';
const PROGRAMS = 12;

/** Lottery programs rank by a priority class, and screened ones by the grade. */
export const POLICIES = {
  lottery: { score: "local" },
  score: { score: "gpa" },
  mixed: { score: "screened * gpa + (1 - screened) * local" },
};

/**
 * A generated cohort in which nursing adds `PLANTED` to the outcome. An unobserved drive raises the
 * outcome and the grade, and draws people away from nursing, so nurses do worse than the rest.
 * `nursing` marks the admitted who have an offer there. `credits` follows the offer; `earnings` follows enrollment, which also depends on that drive.
 */
export function plantedCohort(
  policy: Rules & Allocation,
  seed: number,
  size = 1200,
): { cohort: MarketData; official: Data } {
  const random = createRandom(seed, "planted");
  const programs = Array.from({ length: PROGRAMS }, (_, p) => ({
    program: `p${p}`,
    field: p % 4 === 1 ? "nursing" : "other",
    screened: p % 3 === 0 ? 0 : 1,
    seats: Math.round((size * 0.75) / PROGRAMS),
  }));
  const people = Array.from({ length: size }, (_, a) => {
    const drive = random.normal();
    const gpa = Math.round(100 * (6 + 0.6 * drive + 0.8 * random.normal())) / 100;
    const income = 0.7 * drive + 0.7 * random.normal();
    const base = 6 * drive + 2 * income + 0.5 * (gpa - 6) ** 2 + 3 * random.normal();
    return { applicant: `a${a}`, gpa, income, rural: random.uniform() < 0.3 ? 1 : 0, drive, base };
  });
  const applications = people.flatMap(({ applicant, drive }) =>
    programs
      .map(({ program, field }, p) => ({
        program,
        utility: random.normal() + 0.06 * p + (field === "nursing" ? -2.5 * drive : 0),
      }))
      .sort((a, b) => b.utility - a.utility)
      .slice(0, 4)
      .map(({ program }, at) => ({
        applicant,
        program,
        rank: at + 1,
        local: random.uniform() < 0.2 ? 1 : 0,
      })),
  );
  const { lottery, mechanism, ties, ...rules } = policy;
  const market = createMarket({ programs, applications, applicants: people }, { scores: "none" });
  const matching = allocate(applyRules(market, rules), { lottery, mechanism, ties, seed });
  const official = matching.toTable().toRows();
  const applicants = people.map(({ drive, base, ...known }, a) => {
    const offer = official[a].program;
    const isNurse = (id: unknown): number =>
      Number(programs.some(({ program, field }) => program === id && field === "nursing"));
    const declines = random.normal() + drive > 1;
    const enrolled = declines ? null : (offer ?? (drive < -1.5 ? "p1" : null));
    const effect = PLANTED + random.normal();
    return {
      ...known,
      enrolled,
      nursing: offer === null ? null : isNurse(offer),
      credits: base + effect * isNurse(offer),
      earnings: base + effect * isNurse(enrolled),
    };
  });
  return { cohort: { programs, applications, applicants }, official };
}
