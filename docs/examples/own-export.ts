import { comparePolicies, readStudyFiles } from "@adm/simulate";

const settings = {
  columns: {
    applicant: "Søker",
    program: "Studium",
    seats: "Plasser",
    choice: "Ønske",
    score: "Poeng",
  },
  policies: { current: {}, oneChoice: { listCap: 1 } },
};
const { cohort, options } = await readStudyFiles({
  "programs.csv": new Blob(["Studium;Plasser\njus;1\nkunst;1"]),
  "applications.csv": new Blob(["Søker;Poeng;Ønske1;Ønske2\nAda;51,2;jus;kunst\nBo;55,8;jus;"]),
  "policies.json": new Blob([JSON.stringify(settings)]),
});

console.log((await comparePolicies(cohort, options)).placements);
