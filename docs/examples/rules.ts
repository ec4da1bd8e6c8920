import { toTable } from "@adm/core";
import { compileRule } from "@adm/core/rules";

const table = toTable({ gpa: [7, 8, 9], exam: [8, 6.5, null] });
const rule = compileRule("60% * gpa + 40% * (exam ?? gpa)");

console.log(rule.evaluate({ rowCount: 3, sources: [{ name: "applicant", table }] })); // 7.4, 7.4, 9
