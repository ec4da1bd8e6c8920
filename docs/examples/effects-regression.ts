import { mkdirSync, writeFileSync } from "node:fs";
import { createRandom } from "@adm/core";
import { discontinuity, valueAdded } from "@adm/regression";
import { plotDiscontinuity, plotValueAdded, regressionTable } from "@adm/report";

// Generated pupils. Most with a grade of 7 take a scholarship, which adds 5 credits.
const random = createRandom(1, "pupils");
const pupils = Array.from({ length: 6000 }, (_, row) => {
  const [school, grade] = [row % 20, 7 + random.normal()];
  const scholarship = Number(grade >= 7 && random.uniform() < 0.8);
  const credits = 4 * grade + 5 * scholarship + school / 4 + 5 * random.normal();
  return { school, grade, scholarship, credits };
});

const jump = discontinuity(pupils, "credits ~ grade", { cutoff: 7, treatment: "scholarship" });
const schools = valueAdded(pupils, "credits ~ grade + scholarship", { group: "school" });
console.log(jump);
console.log(regressionTable([jump, schools]));
mkdirSync("out", { recursive: true });
writeFileSync("out/jump.svg", plotDiscontinuity(jump).svg);
writeFileSync("out/schools.svg", plotValueAdded(schools).svg);
