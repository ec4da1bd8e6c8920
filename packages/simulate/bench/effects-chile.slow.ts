// admissionEffects on Chile's real lists, with redrawn lotteries and a planted outcome. It needs ../shared.
import { createRandom, derive, parseCsv } from "@adm/core";
import { numbersOf } from "@adm/core/authoring";
import { mean } from "@adm/core/numeric";
import { allocate, applyRules, createMarket, programsIn } from "@adm/matching";
import { admissionEffects } from "@adm/simulate";
import { record } from "../../../scripts/bench/harness";
import { readShared } from "../../../scripts/testing/shared";

const LOTTERIES = Number(process.argv[2] ?? 400);
const PLANTED = 2;
const TREATMENT = "mod(school, 3) == 0";
const TRAITS = ["listLength", "low_income", "high_achiever", "female"];
const RULES = {
  score: "0",
  quotas: [{ name: "priority", share: 0.15, eligibility: "low_income == 1" }],
};

const [programs, applications, applicants] = ["programs", "applications", "applicants"].map(
  (name) => parseCsv(readShared(`data/markets/chile-magallanes-2023/${name}.csv`)),
);
const market = applyRules(createMarket({ programs, applications, applicants }), RULES);
const treated = programsIn(market, TREATMENT);
const lowIncome = numbersOf(applicants, "low_income");
const listLength = lowIncome.map((_, a) => market.listStart[a + 1] - market.listStart[a]);
const [raw, adjusted, covered, estimates] = [0, 1, 2, 3].map(() => new Float64Array(LOTTERIES));
for (let seed = 0; seed < LOTTERIES; seed++) {
  const { program } = allocate(market, { lottery: "per-program", seed });
  const random = createRandom(seed, "outcome");
  const outcome = listLength.map(
    (length, a) =>
      PLANTED * (treated[program[a]] ?? 0) + length - 3 * lowIncome[a] + 2 * random.normal(),
  );
  const { balance, interval, estimate } = await admissionEffects(
    { programs, applications, applicants: derive(applicants, { outcome, listLength }) },
    {
      policy: { ...RULES, lottery: "per-program" },
      outcome: "outcome",
      treatment: TREATMENT,
      traits: TRAITS,
      seed,
    },
  );
  const rejected = (column: string): number =>
    mean(numbersOf(balance, column).map((p) => Number(p < 0.05)));
  raw[seed] = rejected("rawPValue");
  adjusted[seed] = rejected("pValue");
  covered[seed] = Number(interval[0] < PLANTED && PLANTED < interval[1]);
  estimates[seed] = estimate;
}
const input = `Chile's lists, ${LOTTERIES} lotteries`;
for (const [feature, values] of Object.entries({
  "traits unbalanced at the 5% level, without the chances": raw,
  "traits unbalanced at the 5% level, given the chances": adjusted,
  "95% intervals cover": covered,
}))
  record({ feature: `admissionEffects: ${feature}`, input, value: 100 * mean(values), unit: "%" });
record({
  feature: "admissionEffects: mean estimate",
  input,
  value: mean(estimates),
  unit: `for a planted ${PLANTED}`,
});
