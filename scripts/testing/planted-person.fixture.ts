// One person who has the top income, score and count, and is alone in her school and her group.
import { inspect } from "node:util";
import { AdmError, createRandom, filter, toTable } from "@adm/core";
import { generateCohort } from "@adm/synth";

const HER_TEXT = /Zelda|Xanadu/;
/** Far from anybody else's value, and from any count or coordinate. */
export const HER_VALUES = { wealth: 876_543.21, result: 65_432.1, credits: 31_416 };

const generated = generateCohort({ preset: "iran", size: 500, programs: 12, listCap: 6 });
const random = createRandom(1, "planted person");
const own = generated.applicants.column("applicant")[0];
const renamed = (row) => (row.applicant === own ? { ...row, applicant: "Zelda" } : row);

export const people = toTable(
  generated.applicants.toRows().map((row, at) => ({
    ...renamed(row),
    school: `s${at % 8}`,
    group: ["north", "south", "east"][at % 3],
    pair: "everyone else",
    wealth: 20_000 + Math.round(60_000 * random.uniform()),
    result: row.gpa + random.normal(),
    credits: at % 5 === 1 ? 0 : 1 + random.integer(12),
    units: random.integer(at % 2 === 0 ? 5 : 13),
    margin: random.normal(),
    ...(at === 0 && {
      ...HER_VALUES,
      school: "Xanadu High",
      group: "Xanadu",
      pair: "Xanadu",
      margin: 0.01,
    }),
  })),
);
export const her = filter(people, (row) => row.applicant === "Zelda");
export const cohort = {
  applicants: people,
  programs: generated.programs,
  applications: toTable(generated.applications.toRows().map(renamed)),
};

/** Whether a number is one of hers, or her error under a model that knows nothing of her. */
export function isHers(number) {
  return Object.values(HER_VALUES).some((value) => Math.abs(Math.abs(number) / value - 1) < 0.004);
}

function savedText(result) {
  try {
    return JSON.stringify(result);
  } catch (error) {
    if (error instanceof AdmError && error.code === "privacy") return error.message;
    throw error;
  }
}

/** What a result gives away of her when it is printed, logged, drawn or saved. */
export function leaksIn(result) {
  const forms = { printed: String(result), logged: inspect(result), saved: savedText(result) };
  return Object.entries(forms).flatMap(([form, text = ""]) => {
    const plain = text.replace(/data:[^"]*|\bd=\\?"[^"]*"/g, "");
    const numbers =
      plain.match(/(?<![\w.#])(\d{1,3}(,\d{3})+(?![\d.])|\d+(\.\d+)?(e[+-]?\d+)?)/g) ?? [];
    const found = [
      ...(HER_TEXT.exec(plain) ?? []),
      ...numbers.filter((number) => isHers(Number(number.replaceAll(",", "")))),
    ];
    return [...new Set(found)].slice(0, 2).map((what) => {
      const at = plain.indexOf(what);
      return `${form}: …${plain.slice(Math.max(0, at - 60), at + what.length + 20)}…`;
    });
  });
}
