// CTGAN on Adult at 50 and 300 epochs, or at those given as arguments, for docs/synthesizers.md.
import { parseCsv } from "@adm/core";
import { fitSynthesizer } from "@adm/synth";
import { readShared } from "../../../scripts/testing/shared";
import { scoreAdult } from "./adult";

const train = parseCsv(readShared("data/adult-train.csv"));
const given = process.argv.slice(2).map(Number);
for (const epochs of given.length > 0 ? given : [50, 300]) {
  const before = process.cpuUsage();
  const synthesizer = await fitSynthesizer(train, {
    method: "ctgan",
    privacy: "none",
    ctgan: { epochs },
  });
  const { user, system } = process.cpuUsage(before);
  const scores = scoreAdult(synthesizer.sample(train.rowCount));
  console.log(JSON.stringify({ epochs, trainingCpuSeconds: (user + system) / 1e6, ...scores }));
}
