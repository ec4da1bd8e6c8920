// Runs every replicated call of the built packages, in process and on the executor named by the
// argument (a Redis URL, or none for threads), and prints a digest of each result's exact values.
import { createHash } from "node:crypto";
import { argv, stdout } from "node:process";
import { inspect } from "node:util";
import { derive, take } from "@adm/core";
import { queueExecutor } from "@adm/core/bullmq";
import { workerThreads } from "@adm/core/threads";
import {
  admissionProbabilities,
  boston,
  createMarket,
  rankOrderedLogit,
  strategicLists,
} from "@adm/matching";
import {
  binomialMixture,
  bootstrapQuantiles,
  countQuantiles,
  hurdleQuantiles,
} from "@adm/quantile-counts";
import {
  auditGroups,
  bootstrap,
  crossValidate,
  lasso,
  logit,
  ols,
  randomForest,
} from "@adm/regression";
import { comparePolicies, perturbScores } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const { applicants, programs, applications } = generateCohort({ preset: "iran", size: 400 });
const cohort = { applicants, programs, applications };
const people = derive(applicants, {
  z: (row) => row.gpa / 10,
  units: (row, at) => (at % 5 === 0 ? 0 : 1 + ((Math.round(row.gpa) + at * at) % 12)),
});
const linear = ols(people, "exam ~ gpa + gender | region");
const rerun = { replicates: 30, cluster: "region" };

const calls = {
  lasso: (run) => lasso(people, "exam ~ gpa + age + region", run),
  randomForest: (run) => randomForest(people, "exam ~ gpa + age + region", { trees: 12, ...run }),
  "bootstrap of ols": (run) => bootstrap(linear, people, { ...rerun, ...run }),
  "bootstrap of logit": (run) =>
    bootstrap(logit(people, "units > 4 ~ gpa"), people, { ...rerun, ...run }),
  crossValidate: (run) => crossValidate(linear, people, run),
  auditGroups: (run) =>
    auditGroups(linear, take(people, [...Array(300).keys()]), {
      groups: ["gender"],
      training: people,
      ...rerun,
      ...run,
    }),
  bootstrapQuantiles: (run) => bootstrapQuantiles(people, "exam ~ gpa", { replicates: 30, ...run }),
  countQuantiles: (run) => countQuantiles(people, "units ~ z", { tau: 0.5, jitters: 30, ...run }),
  hurdleQuantiles: (run) => hurdleQuantiles(people, "units ~ z", { tau: 0.5, jitters: 30, ...run }),
  binomialMixture: (run) =>
    binomialMixture(people, "units ~ z", { trials: 12, components: 2, ...run }),
  admissionProbabilities: (run) =>
    admissionProbabilities(createMarket(cohort), { replicates: 30, mechanism: boston, ...run }),
  strategicLists: async (run) => {
    const utilities = rankOrderedLogit(cohort, "rank ~ selectivity");
    return (await strategicLists(cohort, { caps: 3, utilities, ...run })).at(3);
  },
  perturbScores: (run) =>
    perturbScores(people, {
      score: "exam",
      sigmas: [0.5, 1],
      groups: "gender",
      replicates: 30,
      ...run,
    }),
  comparePolicies: (run) => {
    const policies = { current: {}, grades: { score: "gpa", mechanism: boston } };
    return comparePolicies(cohort, { policies, groups: ["gender"], replicates: 30, ...run });
  },
};

function digest(result) {
  const whole = { customInspect: false, depth: null, maxArrayLength: null, maxStringLength: null };
  const saved = result.save?.({ confidential: true }) ?? result.toJSON?.();
  return createHash("sha256")
    .update(inspect([result, String(result), saved], whole))
    .digest("hex");
}

const remote = argv[2] ? queueExecutor({ redis: argv[2] }) : workerThreads({ workers: 2 });
for (const [name, call] of Object.entries(calls)) {
  let jobs = 0;
  const executor = { run: (...args) => ++jobs && remote.run(...args) };
  const here = digest(await call({}));
  const there = await call({ executor }).then(digest, String);
  stdout.write(`${JSON.stringify({ name, here, there, jobs })}\n`);
}
