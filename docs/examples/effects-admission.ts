import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRandom, derive, parseCsv, select, type Table, toCsv } from "@adm/core";
import { createMarket, deferredAcceptance } from "@adm/matching";
import { renderReport } from "@adm/report";
import { admissionEffects, comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

// Generated files stand in for yours. An offer in teaching adds 6 credits.
const { applicants, programs, applications } = generateCohort({
  preset: "catalonia",
  size: 20_000,
});
const offers = deferredAcceptance(createMarket({ programs, applications })).toTable();
const random = createRandom(1, "credits");
const later = derive(offers, {
  credits: ({ program }) =>
    40 + (String(program).startsWith("teaching") ? 6 : 0) + 8 * random.normal(),
});
const files = {
  applicants,
  programs,
  applications,
  offers,
  later: select(later, ["applicant", "credits"]),
};
mkdirSync("out/effects", { recursive: true });
for (const [name, table] of Object.entries(files))
  writeFileSync(`out/effects/${name}.csv`, toCsv(table));

// Read the files.
const read = (name: string): Table => parseCsv(readFileSync(`out/effects/${name}.csv`));
const cohort = {
  applicants: read("applicants"),
  programs: read("programs"),
  applications: read("applications"),
  outcomes: read("later"),
};

// Estimate the effect.
const credits = await admissionEffects(cohort, {
  policy: {},
  official: read("offers"),
  outcome: "credits",
  treatment: 'field == "teaching"',
  traits: ["gender", "income", "gpa"],
});
console.log(credits);

// Ask what another rule would change.
const study = await comparePolicies(cohort, {
  policies: { current: {}, bonus: { bonuses: [{ points: 0.5, when: 'income == "low"' }] } },
  groups: ["income"],
  outcomes: { credits },
  generated: true,
});
console.log(study.causalChanges);
writeFileSync("out/effects/report.html", renderReport(study));
