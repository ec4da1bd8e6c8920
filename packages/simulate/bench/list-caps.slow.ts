// A five-cap study at the size of Ekbatani's sample, on the generated Iran cohort.
import { listCapStudy } from "@adm/simulate";
import { generateCohort } from "@adm/synth";
import { paperUtilities } from "../../../docs/examples/iran/utilities";
import { record } from "../../../scripts/bench/harness";

const cohort = generateCohort({ preset: "iran" });
const before = process.cpuUsage();
const study = await listCapStudy(cohort, {
  caps: [10, 25, 50, 100, 150],
  utilities: paperUtilities,
  outside: 7.5,
});
const { user, system } = process.cpuUsage(before);
const byRank = [...study.byRank.column("change")].slice(0, 10).map((km) => Math.round(Number(km)));
console.error(`${study}\n${byRank.join(" ")}`);

const feature = "listCapStudy";
const input = `71,918 applicants, 8,000 programs, ${cohort.applications.rowCount.toLocaleString("en-US")} listings`;
const gigabytes = process.resourceUsage().maxRSS / 2 ** 20;
record({ feature, input, value: (user + system) / 1e6, unit: "CPU s" });
record({
  feature,
  input,
  value: gigabytes,
  unit: "GB",
  target: { aim: "within 4 GB", met: gigabytes <= 4 },
});
