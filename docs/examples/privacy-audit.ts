import { auditPrivacy, privateCount } from "@adm/synth";

const without = [{ applicant: "Ana" }];
const withBo = [...without, { applicant: "Bo" }, { applicant: "Bo" }, { applicant: "Bo" }];

for (const person of ["applicant", undefined] as const) {
  const release = (rows: typeof without): number =>
    privateCount(rows, { epsilon: 1, person }).estimate;
  console.log(await auditPrivacy(release, [without, withBo], { replicates: 5000 }));
}
// With `person` the bound stays under 1. Without it, Bo's three rows push it far above.
