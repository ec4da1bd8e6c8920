// Estimation and a five-cap study at the size of Ekbatani's sample, on the generated Iran cohort.
// Name steps as arguments to run only those. The memory figure is the peak of the process so far.
import { rankOrderedLogit, stabilityLogit, twoDimensionalLogit } from "@adm/matching";
import { listCapStudy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { paperUtilities } from "../../../docs/examples/iran/utilities";
import { record } from "../../../scripts/bench/harness";

const cohort = generateCohort({ preset: "iran" });
const { pairs } = paperUtilities;
const formula = `${paperUtilities.formula} + major`;
const byGroup = `${formula} + major:gender + major:income`;

// A major with one program is compared with almost no other within a school, so this model has fields.
const byField = `${paperUtilities.formula} + field + field:gender + field:income`;

const steps: Record<string, () => unknown> = {
  async listCapStudy() {
    const study = await listCapStudy(cohort, {
      caps: [10, 25, 50, 100, 150],
      utilities: paperUtilities,
      outside: 7.5,
    });
    console.error(
      `${study}\n${[...study.byRank.column("change")]
        .slice(0, 10)
        .map((km) => Math.round(Number(km)))
        .join(" ")}`,
    );
  },
  rankOrderedLogit: () =>
    console.error(
      rankOrderedLogit(cohort, byGroup, { pairs, vcov: "robust" }).terms.length,
      "terms",
    ),
  twoDimensionalLogit: () =>
    console.error(twoDimensionalLogit(cohort, byField, { pairs }).terms.length, "terms"),
  stabilityLogit: () =>
    console.error(stabilityLogit(cohort, formula, { pairs }).terms.length, "terms"),
};

const input = `71,918 applicants, 8,000 programs, ${cohort.applications.rowCount.toLocaleString("en-US")} listings`;
for (const feature of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(steps)) {
  const before = process.cpuUsage();
  await steps[feature]();
  const { user, system } = process.cpuUsage(before);
  const gigabytes = process.resourceUsage().maxRSS / 2 ** 20;
  record({ feature, input, value: (user + system) / 1e6, unit: "CPU s" });
  record({
    feature,
    input,
    value: gigabytes,
    unit: "GB",
    target: { aim: "within 4 GB", met: gigabytes <= 4 },
  });
}
