// Synthesizers, their assessment and private statistics: on generated cohorts, and on Adult for fidelity.
import { type Data, parseCsv, select, type Table, toCsv } from "@adm/core";
import {
  assessSynthetic,
  type Domain,
  fitSynthesizer,
  generateCohort,
  privateHistogram,
  privateMean,
} from "@adm/synth";
import { leastSeconds, record, recordRace, time } from "../../../scripts/bench/harness";
import { hasShared, readShared } from "../../../scripts/testing/shared";
import { adultDomain, FIDELITY, scoreAdult, type Scores } from "./adult";

/** The reference CTGAN's best score on each measure, in two runs each of 50 and 300 epochs; see docs/synthesizers.md. */
const REFERENCE: Omit<Scores, "nearer_train"> = {
  column_shapes: 0.8824,
  pair_trends: 0.8726,
  pair_trends_all: 0.844,
  tstr_auc: 0.8878,
  detection_auc: 0.9962,
};

const domain: Domain = {
  gender: ["female", "male"],
  income: ["low", "middle", "high"],
  citySize: ["large", "mid", "small"],
  gpa: { min: 2, max: 6 },
  age: { min: 17, max: 70 },
  military: [0, 1],
  scienceTrack: [0, 1],
  sciencePoints: { min: 0, max: 4 },
};

function forms(table: Table): [string, () => Data][] {
  const [rows, text] = [table.toRows(), toCsv(table)];
  const columns = Object.fromEntries(table.columnNames.map((name) => [name, table.column(name)]));
  return [
    ["rows", () => rows],
    ["columns", () => columns],
    ["CSV", () => parseCsv(text)],
  ];
}

async function timeCohort(size: number): Promise<void> {
  const { applicants } = generateCohort({ preset: "norway", size, programs: 40 });
  const people = `${size.toLocaleString("en-US")} applicants`;
  const timeOn = (feature: string, input: string, run: () => unknown): Promise<number> =>
    time(feature, `${people}${input}`, run, size > 50_000 ? 1 : 2);
  const privacy = { epsilon: 1, delta: 1e-7, domain };
  for (const [form, data] of forms(applicants))
    await timeOn("fitSynthesizer, trees", `, ${form}`, () =>
      fitSynthesizer(data(), { privacy: "none" }),
    );
  for (const [form, data] of forms(select(applicants, Object.keys(domain)))) {
    await timeOn("fitSynthesizer, private", `, ${form}`, () => fitSynthesizer(data(), { privacy }));
    await timeOn("privateHistogram", `, ${form}`, () =>
      privateHistogram(data(), ["gender", "gpa"], privacy),
    );
    await timeOn("privateMean", `, ${form}`, () => privateMean(data(), "gpa", privacy));
  }
  const synthesizer = await fitSynthesizer(applicants, { privacy: "none" });
  await timeOn("Synthesizer.sample, trees", "", () => synthesizer.sample(size));
  await timeOn("Synthesizer.sample, trees", ", under a condition", () =>
    synthesizer.sample(size, { where: { gpa: { min: 5.5 } } }),
  );
  const generated = synthesizer.sample(size);
  await timeOn("assessSynthetic", "", () => assessSynthetic(applicants, generated));
}

async function measureAdult(): Promise<void> {
  const train = parseCsv(readShared("data/adult-train.csv"));
  const input = "Adult, 20,000 rows";
  const generate = async (): Promise<Table> =>
    (await fitSynthesizer(train, { privacy: "none" })).sample(train.rowCount);
  recordRace("fitSynthesizer and sample, trees", input, await leastSeconds(generate, 2));

  const ends: number[] = [];
  const onProgress = ({ stage }: { stage: string }): unknown =>
    stage === "epoch" && ends.push(performance.now());
  const ctgan = await fitSynthesizer(train, {
    method: "ctgan",
    privacy: "none",
    ctgan: { epochs: 4 },
    onProgress,
  });
  recordRace(
    "CTGAN, one epoch",
    input,
    Math.min(...ends.slice(1).map((end, k) => end - ends[k])) / 1000,
  );
  recordRace(
    "Synthesizer.sample, CTGAN",
    input,
    await leastSeconds(() => ctgan.sample(train.rowCount), 2),
  );

  const generated = await generate();
  const scores = scoreAdult(generated);
  if (!scores) return;
  for (const measure of Object.keys(FIDELITY) as (keyof typeof FIDELITY)[]) {
    const [value, peer] = [scores[measure], REFERENCE[measure]];
    const met = Math.abs(value - FIDELITY[measure]) < Math.abs(peer - FIDELITY[measure]);
    record({
      feature: `Trees, ${measure}`,
      input,
      value,
      unit: "score",
      target: { aim: `better than the reference CTGAN's ${peer}`, met },
    });
  }
  const nearer = scores.nearer_train;
  record({
    feature: "Trees, nearer_train",
    input,
    value: nearer,
    unit: "share",
    target: { aim: "at most 0.52", met: nearer <= 0.52 },
  });

  const noisy = await fitSynthesizer(train, {
    privacy: { epsilon: 1, delta: 1e-6, domain: adultDomain(train) },
  });
  const auc = scoreAdult(noisy.sample(train.rowCount))?.tstr_auc ?? NaN;
  record({
    feature: "Private at ε = 1, tstr_auc",
    input,
    value: auc,
    unit: "score",
    target: { aim: "at least 0.85", met: auc >= 0.85 },
  });
}

for (const size of [2000, 18_000, 180_000]) await timeCohort(size);
if (hasShared) await measureAdult();
