import { mkdirSync, writeFileSync } from "node:fs";
import { headline, renderReport } from "@adm/report";
import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const study = await comparePolicies(generateCohort({ preset: "catalonia", size: 5_000 }), {
  policies: { current: {}, bonus: { bonuses: [{ points: 0.5, when: 'income == "low"' }] } },
  groups: ["income", "gender"],
  generated: true,
});

console.log(headline(study, { audience: "internal" }).join("\n"));
mkdirSync("out", { recursive: true });
writeFileSync("out/report.html", renderReport(study));
writeFileSync("out/informe.html", renderReport(study, { locale: "es" }));
writeFileSync("out/CONFIDENTIAL.html", renderReport(study, { audience: "internal" }));
