import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createRandom, type Data, parseCsv, toCsv } from "@adm/core";
import { perturbScores } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import {
  leastSeconds,
  peerProgram,
  recordRace,
  runPeer,
  scratchFolder,
} from "../../../scripts/bench/harness";

// As in adm, each replicate draws its noise once for all sizes. R computes the overall deviation only.
const R_LOOP = `
exam <- read.csv(commandArgs(TRUE)[1])$exam
sigmas <- (1:300) / 100 * sd(exam)
total <- numeric(300)
set.seed(1)
time <- system.time({
  truth <- rank(exam)
  for (replicate in 1:100) {
    noise <- rnorm(length(exam))
    for (k in 1:300) total[k] <- total[k] + mean(abs(rank(exam + sigmas[k] * noise) - truth))
  }
})
cat(sprintf('{"seconds":%f,"deviations":[%s]}\\n', time[["user.self"]] + time[["sys.self"]],
  paste(total / 100 / length(exam), collapse = ",")))
`;

const random = createRandom(1, "perturbation benchmark");
const exam = Float64Array.from({ length: 10_654 }, () => random.normal());
const folder = scratchFolder("perturbation");
const [script, scores] = [join(folder, "loop.R"), join(folder, "scores.csv")];
writeFileSync(script, R_LOOP);
writeFileSync(scores, toCsv({ exam }));
const program = peerProgram("R");
const [peer] = program
  ? runPeer<{ seconds: number; deviations: number[] }>(program, [script, scores])
  : [];

const seconds = await leastSeconds(async () => {
  const deviations = (await perturbScores({ exam }, { score: "exam" })).table.column(
    "rankDeviation",
  );
  if (peer?.deviations.some((theirs, k) => !(Math.abs(theirs - Number(deviations[k])) < 0.001)))
    throw new Error("adm and R disagree on the rank deviation.");
}, 2);
recordRace(
  "perturbScores",
  "10,654 scores, 300 sigmas, 100 replicates",
  seconds,
  peer && { name: "R rank loop", value: peer.seconds },
  5,
);

for (const size of [1000, 10_000, 100_000]) {
  const { applicants, programs, applications } = generateCohort({ preset: "catalonia", size });
  const [rows, csv] = [applicants.toRows(), toCsv(applicants)];
  const people = `${size.toLocaleString("en-US")} applicants`;
  const options = {
    score: "exam",
    groups: "income",
    bias: { low: -0.4 },
    sigmas: [0.1, 0.5, 1, 2],
    replicates: 25,
  };
  const forms: Record<string, () => Data> = {
    columns: () => applicants,
    rows: () => rows,
    CSV: () => parseCsv(csv),
  };
  for (const [form, open] of Object.entries(forms))
    recordRace(
      "perturbScores by group, 100 exams",
      `${people}, ${form}`,
      await leastSeconds(() => perturbScores(open(), options), 2),
    );
  const market = { programs, applications, policy: { score: "0.6 * gpa + 0.4 * exam" } };
  recordRace(
    "perturbScores through the market, 100 exams",
    people,
    await leastSeconds(() => perturbScores(applicants, { ...options, market }), 1),
  );
}
