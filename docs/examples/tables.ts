import { derive, filter, join, parseCsv, summarize, toCsv } from "@adm/core";

const pupils = parseCsv("pupil;school;gpa\n001;north;7,5\n002;north;8,5\n003;south;6");
const schools = [
  { school: "north", sector: "public" },
  { school: "south", sector: "private" },
];

const joined = derive(join(pupils, schools, { by: "school" }), {
  top: (row) => Number(row.gpa) >= 8,
});
console.log(summarize(joined, { by: "sector", columns: { meanGpa: ["mean", "gpa"] } }));
console.log(toCsv(filter(joined, (row) => row.top)));
