// Prints the peak memory of one fit, columns included, as a multiple of the columns that it uses.
import { ols } from "@adm/regression";
import { generatePupils, SLOPES } from "./linear-pupils";

const ROWS = 1_000_000;
const formula = `y ~ ${SLOPES.join(" + ")} ${process.argv[2]}`;
const pupils = generatePupils(ROWS);
const before = process.memoryUsage.rss();
const fit = ols(pupils, formula, { cluster: "school" });
const used = new Set([...fit.inputs, "y", "school"]).size * 8 * ROWS;
console.log(1 + (process.resourceUsage().maxRSS * 1024 - before) / used);
