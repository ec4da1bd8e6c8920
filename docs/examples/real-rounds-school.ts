import { parseCsv } from "@adm/core";
import { applyRules, auditAllocation, createMarket, deferredAcceptance } from "@adm/matching";

const market = createMarket({
  programs: parseCsv(`program,school,seats
oak-3,oak,1
oak-1,oak,1
elm-1,elm,1`),
  applicants: parseCsv(`applicant,grade,family,staff,current
Ana,3,Diaz,no,
Bo,1,Diaz,no,
Cy,1,,yes,elm-1`),
  applications: parseCsv(`applicant,program,rank,score
Ana,oak-3,1,5
Bo,oak-1,1,2
Cy,oak-1,1,9`),
});
const tiers = [{ name: "child of staff", when: "staff" }];
const matching = deferredAcceptance(
  applyRules(market, {
    tiers,
    guarantee: "current",
    families: { family: "family", school: "school", stage: "grade" },
  }),
);
console.log(matching.explain("Cy")); // oak-1 went to a sibling; elm-1 is guaranteed

// Audit that result against rules that forget the siblings.
const forgetful = applyRules(market, { tiers, guarantee: "current" });
console.log(auditAllocation(forgetful, matching.toTable()).differences.toRows());
