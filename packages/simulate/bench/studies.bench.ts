import { parseCsv, toCsv } from "@adm/core";
import { createMarket, deferredAcceptance } from "@adm/matching";
import { ols } from "@adm/regression";
import {
  comparePolicies,
  findSmallest,
  loadStudy,
  type Policy,
  prepareCohort,
  sweepPolicy,
} from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { leastSeconds, liveMemory, record, time } from "../../../scripts/bench/harness";

const groups = ["gender", "income", "region"];
const bonus = (points: number): Policy => ({ bonuses: [{ points, when: 'income == "low"' }] });
const policies = { current: {}, bonus: bonus(2), threeChoices: { listCap: 3 } };
const people = (size: number): string => `${size.toLocaleString("en-US")} applicants`;

function cohortOf(size: number): Omit<ReturnType<typeof generateCohort>, "outcomes"> {
  const { applicants, programs, applications } = generateCohort({ preset: "norway", size });
  return { applicants, programs, applications };
}

for (const [size, rounds] of [
  [2_000, 5],
  [180_000, 3],
  [1_800_000, 1],
]) {
  const cohort = cohortOf(size);
  const matches = await leastSeconds(() => {
    const market = createMarket(cohort);
    for (let policy = 0; policy < 3; policy++) deferredAcceptance(market);
  }, rounds);
  const peer = { name: "createMarket and three plain matches", value: matches };
  const input = `${people(size)}, three policies, columns`;
  const placing = await leastSeconds(() => comparePolicies(cohort, { policies, groups }), rounds);
  record({ feature: "comparePolicies", input, value: placing, peer });
  const publishing = await leastSeconds(
    async () => (await comparePolicies(cohort, { policies, groups })).summary,
    rounds,
  );
  record({ feature: "comparePolicies with its summary", input, value: publishing, peer });
}

const norway = cohortOf(180_000);
const { applicants, programs, applications } = norway;
const expected = JSON.stringify((await comparePolicies(norway, { policies, groups })).totals);
const rows = {
  applicants: applicants.toRows(),
  programs: programs.toRows(),
  applications: applications.toRows(),
};
const [persons, seats, lists] = [applicants, programs, applications].map((table) => toCsv(table));
const forms = {
  rows: () => rows,
  CSV: () => ({
    applicants: parseCsv(persons),
    programs: parseCsv(seats),
    applications: parseCsv(lists),
  }),
};
for (const [form, read] of Object.entries(forms)) {
  const value = await leastSeconds(async () => {
    const study = await comparePolicies(read(), { policies, groups });
    if (JSON.stringify(study.totals) !== expected) throw new Error(`The study of ${form} differs.`);
    return study.summary;
  }, 2);
  record({
    feature: "comparePolicies with its summary",
    input: `${people(180_000)}, three policies, ${form}`,
    value,
  });
}

const prepared = prepareCohort(norway);
const input = `${people(180_000)}, prepared`;
let points = 0;
const edit = await leastSeconds(
  async () =>
    (
      await comparePolicies(prepared, {
        policies: { current: {}, edited: bonus((points += 0.5)) },
        groups,
      })
    ).summary,
  8,
);
record({
  feature: "One edited policy with its summary",
  input,
  value: edit,
  target: { aim: "under 0.25 s", met: edit < 0.25 },
});

const model = ols(applicants, "exam ~ gpa + income");
const cancelled = { score: "gpa + exam", predicted: { exam: { model, reference: applicants } } };
const target = { measure: "placedShare", grouping: "income", level: "low", atLeast: 0.55 };
const saved = JSON.stringify(await comparePolicies(prepared, { policies, groups }));
await time(
  "A predicted score and an outcome",
  input,
  async () =>
    (
      await comparePolicies(prepared, {
        policies: { current: {}, cancelled },
        groups,
        outcomes: { exam: model },
      })
    ).summary,
);
await time("Intervals for three policies, 10 replicates", input, () =>
  comparePolicies(prepared, { policies, groups, replicates: 10 }),
);
await time("sweepPolicy, 20 points", input, () =>
  sweepPolicy(prepared, {
    grid: { points: Array.from({ length: 20 }, (_, i) => i / 4) },
    policy: (at) => bonus(at.points),
    groups,
  }),
);
await time("findSmallest, halving 1,001 values", input, () =>
  findSmallest(prepared, { policy: bonus, groups, target, to: 10, step: 0.01, monotone: true }),
);
await time("loadStudy", input, () => loadStudy(saved));

// What is held at the last replicate, after a collection, must not depend on how many came before.
const small = prepareCohort(cohortOf(1_000));
async function megabytesAt(replicates: number): Promise<number> {
  let held = 0;
  const onProgress = ({ done }: { done: number }): void => {
    if (done !== replicates) return;
    const { heapUsed, arrayBuffers } = liveMemory();
    held = (heapUsed + arrayBuffers) / 2 ** 20;
  };
  await comparePolicies(small, { policies, groups, replicates, onProgress });
  return held;
}
await megabytesAt(100);
const growth = -(await megabytesAt(100)) + (await megabytesAt(1_000));
record({
  feature: "Memory added from 100 to 1,000 replicates of a study",
  input: people(1_000),
  value: Math.max(0, growth),
  unit: "MB",
  target: { aim: "under 2 MB", met: growth < 2 },
});
