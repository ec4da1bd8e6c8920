import { linkRecords } from "@adm/regression";
import { generateExamCohort } from "@adm/synth";

const { students, register } = generateExamCohort();
const linkage = linkRecords(students, register, {
  keys: ["school", "year", "birthDate", "gender"],
  loose: ["postalCode", "nationality"],
  tieBreakers: ["motherEducation", "fatherEducation"],
  prefer: { motherEducation: ["college", "high school", "middle school"] },
});
console.log(linkage);
console.log(linkage.ambiguous); // the rows to settle by hand
