import { comparePolicies, readStudyFiles } from "@adm/simulate";

const files = {
  "studier.csv": new Blob(["Studium;Plasser\njus;1\nkunst;1"]),
  "applications.csv": new Blob(["Søker;Poeng;1. valg;2. valg\nAda;51,2;jus;kunst\nBo;55,8;jus;"]),
};
const settings = {
  files: { programs: "studier.csv" },
  columns: {
    applicant: "Søker",
    program: "Studium",
    seats: "Plasser",
    choice: "valg",
    score: "Poeng",
  },
  policies: { current: {}, oneChoice: { listCap: 1 } },
};
const { cohort, options } = await readStudyFiles(files, { settings });

console.log((await comparePolicies(cohort, options)).placements);
