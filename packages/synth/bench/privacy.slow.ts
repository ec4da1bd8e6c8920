// The audits and the private synthesizer's accuracy on Adult, for docs/privacy.md.
import { parseCsv } from "@adm/core";
import { auditPrivacy, fitSynthesizer, gaussianMechanism, laplaceMechanism } from "@adm/synth";
import { readShared } from "../../../scripts/testing/shared";
import { adultDomain, scoreAdult } from "./adult";

const claimed = { epsilon: 1, sensitivity: 1 };
const mechanisms: [name: string, delta: number, release: (count: number) => number][] = [
  ["Laplace", 0, (count) => laplaceMechanism([count], claimed)[0]],
  ["Gaussian", 1e-6, (count) => gaussianMechanism([count], { ...claimed, delta: 1e-6 })[0]],
  [
    "Laplace with half the noise",
    0,
    (count) => laplaceMechanism([count], { ...claimed, epsilon: 2 })[0],
  ],
];
for (const [name, delta, release] of mechanisms)
  console.log(`${name}: ${await auditPrivacy(release, [0, 1], { delta, replicates: 50_000 })}`);

const train = parseCsv(readShared("data/adult-train.csv"));
for (const [epsilon, delta] of [
  [1, 1e-6],
  [1, 1e-6],
  [1, 1e-6],
  [1, 0],
  [0.2, 1e-6],
  [8, 1e-6],
]) {
  const synthesizer = await fitSynthesizer(train, {
    privacy: { epsilon, delta, domain: adultDomain(train) },
  });
  console.log(
    JSON.stringify({ epsilon, delta, ...scoreAdult(synthesizer.sample(train.rowCount)) }),
  );
}
