import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "@adm/core";
import { ols } from "@adm/regression";
import type { Figure } from "@adm/report";
import { prepareCohort } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

const past = generateCohort({ preset: "norway", size: 10_000, seed: 1 });
const students = join(past.outcomes, past.applicants, { by: "applicant" });

/** Last year's credits, by the student's columns and the program. */
export const credits = ols(students, "credits ~ gpa + exam + gender + income | program");

export const cohort = prepareCohort(generateCohort({ preset: "norway", size: 10_000, seed: 2 }));

/** Keeps out applicants who lack a program's required subjects. */
export const current = { eligibility: "qualified" };

export function draw(name: string, figure: Figure): void {
  mkdirSync("out", { recursive: true });
  writeFileSync(`out/${name}.svg`, figure.svg);
}
