import { createRandom, derive } from "@adm/core";
import { allocate, applyRules, createMarket, deferredAcceptance } from "@adm/matching";
import { admissionEffects, type Policy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { leastSeconds, record } from "../../../scripts/bench/harness";

const SIZE = Number(process.argv[2] ?? 180_000);
const MATCHES = 200;
const POLICIES: Record<string, Policy> = {
  "scores with ties": {},
  "a lottery": { score: "0" },
  "scores and a reserve": {
    quotas: [{ name: "low", share: 0.15, eligibility: 'income == "low"' }],
  },
};

const { applicants, programs, applications } = generateCohort({ preset: "norway", size: SIZE });
const market = createMarket({ applicants, programs, applications });
const treatment = market.programIds.filter((_, p) => p % 5 === 0);
for (const [name, policy] of Object.entries(POLICIES)) {
  const unreserved = applyRules(market, { score: policy.score });
  const plain = MATCHES * (await leastSeconds(() => deferredAcceptance(unreserved), 5));
  const random = createRandom(1, "outcome");
  const { program } = allocate(applyRules(market, policy));
  const credits = Float64Array.from(program, (p) => Number(p % 5 === 0) + random.normal());
  const cohort = { applicants: derive(applicants, { credits }), programs, applications };
  const run = (): Promise<unknown> =>
    admissionEffects(cohort, { policy, outcome: "credits", treatment });
  const value = await leastSeconds(run, 2);
  record({
    feature: "admissionEffects",
    input: `${SIZE.toLocaleString("en-US")} applicants, ${name}, columns`,
    value,
    peer: { name: `${MATCHES} plain matches of the same scores`, value: plain },
    target: { aim: "1×", met: value <= plain },
  });
}
