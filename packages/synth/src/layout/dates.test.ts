import { createRandom } from "@adm/core";
import { expect, it } from "vitest";
import {
  assessSynthetic,
  fitPopulation,
  fitSynthesizer,
  generateCohort,
  loadSynthesizer,
} from "../index";

const DAY = 86_400_000;
const random = createRandom(1, "dates");
const moments = Array.from(
  { length: 1500 },
  () => Date.UTC(2003, 0, 1) + 1000 * random.integer(1200 * 86_400),
);
const iso = (time) => new Date(time).toISOString();
const compact = (time) => Number(iso(time).slice(0, 10).replaceAll("-", ""));
const fromCompact = (value) => String(value).replace(/(....)(..)(..)/, "$1-$2-$3");
/** An ISO date or time that exists, within the years of the data. */
const exists = (text) =>
  /^200[3-6]/.test(text) &&
  !Number.isNaN(Date.parse(text)) &&
  iso(Date.parse(text)).startsWith(text.slice(0, 10));

it.each([
  ["20040917", compact, fromCompact],
  ['"20040917"', (time) => String(compact(time)), fromCompact],
  ["200409", (time) => Math.floor(compact(time) / 100), (value) => fromCompact(100 * value + 1)],
  [
    "2024-04-02 01:40:03",
    (time) => iso(time).slice(0, 19).replace("T", " "),
    (text) => text.replace(/ (\d\d:\d\d:\d\d)$/, "T$1Z"),
  ],
  ["2024-04-02T01:40", (time) => iso(time).slice(0, 16), (text) => `${text}Z`],
  [
    "17.09.2004",
    (time) => iso(time).slice(0, 10).split("-").reverse().join("."),
    (text) => text.split(".").reverse().join("-"),
  ],
  [
    "9/17/2004",
    (time) => new Date(time).toLocaleDateString("en-US", { timeZone: "UTC" }),
    (text) =>
      text.replace(
        /(.+)\/(.+)\/(.+)/,
        (_, m, d, y) => `${y}-${m.padStart(2, "0")}-${d.padStart(2, "0")}`,
      ),
  ],
])("generates only real dates, written as %s", async (_, write, toIso) => {
  const rows = moments.map((time) => ({
    born: write(time),
    late: Number(time > Date.UTC(2005, 0)),
  }));
  const synthesizer = await loadSynthesizer(
    JSON.stringify(await fitSynthesizer(rows, { privacy: "none" })),
  );
  const sample = synthesizer.sample(1500);
  const made = sample.toRows();
  expect(
    made.filter(({ born }) => typeof born !== typeof rows[0].born || !exists(toIso(born))),
  ).toEqual([]);
  expect(
    made.filter(({ born, late }) => late === Number(toIso(born) >= "2005")).length,
  ).toBeGreaterThan(1450);
  expect((await assessSynthetic(rows, sample)).columnShapes).toBeGreaterThan(0.95);
});

it("keeps 20040917 a date under a condition, in a private fit and in a population's columns", async () => {
  const rows = moments.map((time) => ({ born: compact(time) }));
  const isDate = (value) => exists(fromCompact(value));
  const plain = await fitSynthesizer(rows, { privacy: "none" });
  const within = plain
    .sample(200, { where: { born: { min: 20040000, max: 20041231 } } })
    .column("born");
  expect(within.every((born) => isDate(born) && Math.floor(born / 10_000) === 2004)).toBe(true);
  const domain = { born: { min: 20030101, max: 20061231 } };
  expect(
    (await fitSynthesizer(rows, { privacy: { epsilon: 1, domain } }))
      .sample(500)
      .column("born")
      .every(isDate),
  ).toBe(true);

  const cohort = generateCohort({ size: 200, programs: 6 });
  const applications = cohort.applications.toRows().map(({ applicant, program, rank }, row) => ({
    applicant,
    program,
    rank,
    sent: compact(moments[row]),
  }));
  const applicants = cohort.applicants.toRows().map(({ applicant }) => ({ applicant }));
  const population = await fitPopulation(
    { applicants, programs: cohort.programs, applications },
    { privacy: "none" },
  );
  expect(population.sample(200).applications.column("sent").every(isDate)).toBe(true);
});

it("refuses dates whose days and months could be swapped", async () => {
  const rows = moments.map((_, i) => ({
    born: `${1 + (i % 12)}/${1 + (i % 11)}/${1990 + (i % 13)}`,
  }));
  await expect(fitSynthesizer(rows, { privacy: "none" })).rejects.toThrow(/could be swapped/);
});

it("keeps the share of blanks in a column that an inequality binds", async () => {
  const day = (time) => iso(time).slice(0, 10);
  const rows = moments.map((time, i) => ({
    offered: day(time),
    answered: i % 5 === 0 ? null : day(time + (1 + (i % 7)) * DAY),
  }));
  const synthesizer = await fitSynthesizer(rows, {
    privacy: "none",
    inequalities: [["offered", "<", "answered"]],
  });
  const made = synthesizer.sample(20_000).toRows();
  const blank = (some) => some.filter(({ answered }) => answered === null).length / some.length;
  expect(Math.abs(blank(made) - 0.2)).toBeLessThan(0.01);
  expect(Math.abs(blank(made.slice(0, 4000)) - 0.2)).toBeLessThan(0.02);
  expect(made.every(({ offered, answered }) => answered === null || offered < answered)).toBe(true);
});
