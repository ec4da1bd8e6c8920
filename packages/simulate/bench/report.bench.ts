// Publishing beside the matches that it describes, and a study's intervals beside the C++ baseline.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseCsv, type Table } from "@adm/core";
import { createMarket, type MarketData } from "@adm/matching";
import { comparePolicies, type Policy, prepareCohort } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { runCppBaseline } from "../../../scripts/bench/cpp-baseline";
import { leastSeconds, recordRace, time } from "../../../scripts/bench/harness";
import { hasShared, sharedPath } from "../../../scripts/testing/shared";

const NORWAY = Number(process.env.ADM_BENCH_SIZE ?? 180_000);
const REPLICATES = 100;

const readIn =
  (folder: string) =>
  (name: string): Table =>
    parseCsv(readFileSync(join(folder, `${name}.csv`)));

function bonuses(count: number, step: number, when: string): Record<string, Policy> {
  const policies = Array.from({ length: count }, (_, i) => [
    `bonus ${i}`,
    i > 0 ? { bonuses: [{ points: i * step, when }] } : {},
  ]);
  return Object.fromEntries(policies) as Record<string, Policy>;
}

async function racePublishing(
  name: string,
  cohort: MarketData,
  policies: Record<string, Policy>,
  groups: (string | string[])[],
  rounds: number,
): Promise<void> {
  let [matching, publishing] = [Infinity, Infinity];
  for (let round = 0; round < rounds; round++) {
    const start = performance.now();
    const study = await comparePolicies(cohort, { policies, groups });
    const matched = performance.now();
    void study.summary;
    publishing = Math.min(publishing, (performance.now() - matched) / 1000);
    matching = Math.min(matching, (matched - start) / 1000);
  }
  const input = `${name}, ${Object.keys(policies).length} policies, ${groups.length} groupings`;
  recordRace(
    "A study's public summary",
    input,
    publishing,
    { name: "The study's matches", value: matching },
    1,
  );
}

const { applicants, programs, applications } = generateCohort({ preset: "norway", size: NORWAY });
const norway = { applicants, programs, applications };
const [people, groups, low] = [
  `${NORWAY.toLocaleString("en-US")} applicants`,
  ["gender", "income", "region"],
  'income == "low"',
];
for (const count of [2, 50])
  await racePublishing(people, norway, bonuses(count, 0.2, low), groups, count > 2 ? 2 : 5);

if (hasShared) {
  const [applicants, programs, applications] = ["applicants", "programs", "applications"].map(
    readIn(sharedPath("data/markets/chile-magallanes-2023")),
  );
  const groups = ["grade", "female", "low_income", "high_achiever", ["female", "low_income"]];
  for (const count of [2, 50])
    await racePublishing(
      "Magallanes",
      { applicants, programs, applications },
      bonuses(count, 1, "low_income == 1"),
      groups,
      count > 2 ? 8 : 30,
    );
}

const prepared = prepareCohort(norway);
await time(
  `A study with ${REPLICATES} replicates`,
  `${people} with tied scores, three policies`,
  () => comparePolicies(prepared, { policies: bonuses(3, 1, low), groups, replicates: REPLICATES }),
);

const baseline = runCppBaseline(NORWAY, Math.round(NORWAY / 90), 10);
if (baseline) {
  const [programs, applications] = ["programs", "applications"].map(readIn(baseline.folder));
  const applicant = createMarket({ programs, applications }).applicantIds;
  const kind = (kinds: number): Float64Array => Float64Array.from(applicant, (_, a) => a % kinds);
  const cohort = {
    programs,
    applications,
    applicants: { applicant, gender: kind(2), income: kind(3), region: kind(11) },
  };
  const policies = {
    current: {},
    bonus: { score: "score * if(income == 0, 1.02, 1)" },
    threeChoices: { listCap: 3 },
  };
  const seconds = await leastSeconds(
    () => comparePolicies(cohort, { policies, groups, replicates: REPLICATES }),
    1,
  );
  const peer = {
    name: "C++ heaps, two matches for each policy and replicate",
    value: 2 * 3 * REPLICATES * baseline.seconds,
  };
  recordRace(
    "A study with intervals, one thread",
    `${people}, three policies, ${REPLICATES} replicates`,
    seconds,
    peer,
    1.5,
  );
}
