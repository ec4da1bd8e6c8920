import { createRandom, derive, type Table } from "@adm/core";
import { numbersOf } from "@adm/core/authoring";
import { choiceTable, createMarket, deferredAcceptance, type MarketData } from "@adm/matching";
import type { Cohort } from "@adm/synth";

export const FORMULA =
  "offered ~ gpa + sciencePoints + pmin(pmax(age - 19, 0), 4) + military + gender";

/**
 * The records of a Norwegian cohort under planted rules: two quotas, of which one counts no age or
 * service. With `varied`, each program has weights of its own for science, age, service and gender.
 */
export function plantedRecords(
  cohort: Cohort,
  varied: boolean,
): MarketData & { applications: Table } {
  const market = createMarket(cohort);
  const choices = choiceTable(market);
  const [gpa, science, age, military, diploma, qualified] = [
    "gpa",
    "sciencePoints",
    "age",
    "military",
    "firstDiploma",
    "qualified",
  ].map((name) => numbersOf(choices, name));
  const [gender, favored] = [choices.column("gender"), choices.column("genderPointsFor")];
  const random = createRandom(1, "planted schemes");
  const own = market.programIds.map(() =>
    varied ? [2, 3, 4, 3].map((most) => most * random.uniform()) : [1, 2, 2, 2],
  );
  const young = age.map((years, c) => Number(years <= 21 && diploma[c] === 1));
  const score = gpa.map((grade, c) => {
    const [a, b, m, g] = own[market.program[c]];
    const later = young[c] ? 0 : b * Math.min(Math.max(age[c] - 19, 0), 4) + m * military[c];
    const points = 10 * grade + a * science[c] + later + (gender[c] === favored[c] ? g : 0);
    return qualified[c] ? Math.round(1e6 * points) / 1e6 : NaN;
  });
  const quotas = ["ordinary", "firstDiploma"].map((name, k) => ({
    name,
    seats: market.seats.map((seats) => (seats + 1 - k) >> 1),
    score: score.map((value, c) => (young[c] === k ? value : NaN)),
    passTo: -1,
  }));
  const offered = new Float64Array(score.length);
  for (const c of deferredAcceptance({ ...market, score, quotas }, { seed: "the real lottery" })
    .choice)
    if (c >= 0) offered[c] = 1;
  return {
    ...cohort,
    applications: derive(cohort.applications, {
      offered,
      quota: Array.from(young, (k) => quotas[k].name),
    }),
  };
}
