import { runInNewContext } from "node:vm";
import { createRandom, filter, parseCsv, toTable } from "@adm/core";
import { expect } from "vitest";
import { hasShared, readShared } from "../../../scripts/testing/shared";

/** R's answers by topic; empty without ../shared. */
export const reference = hasShared ? JSON.parse(readShared("reference/regression.json")) : {};
const tables = new Map();

/** The rows of a reference case. */
export function rowsOf(file, where) {
  if (!tables.has(file)) tables.set(file, parseCsv(readShared(file)));
  const table = tables.get(file);
  if (!where) return table;
  return filter(table, runInNewContext(`({ row, ses, student, school }) => ${where}`));
}

/** Each number within `tolerance` of its expected value, times that value's size if it is above 1. */
export function expectClose(actual, expected, tolerance) {
  expect(actual.length).toBe(expected.length);
  const gaps = Array.from(expected, (value, i) =>
    Object.is(actual[i], value) ? 0 : Math.abs(actual[i] - value) / Math.max(1, Math.abs(value)),
  );
  expect(Math.max(0, ...gaps)).toBeLessThanOrEqual(tolerance);
}

/** Generated pupils, whose exam is 0.6 gpa − 0.2 female + a school effect + noise. `noise` is unrelated. */
export function pupils(count, schools, seed = 1) {
  const effects = createRandom(0, "schools");
  const effect = Array.from({ length: schools }, () => 0.4 * effects.normal());
  const random = createRandom(seed, "pupils");
  const rows = Array.from({ length: count }, () => {
    const school = random.integer(schools);
    const female = random.integer(2);
    const gpa = random.normal();
    return {
      school: `s${school}`,
      year: 2010 + random.integer(2),
      gender: female ? "female" : "male",
      track: ["arts", "humanities", "sciences"][random.integer(3)],
      weight: 0.5 + random.uniform(),
      noise: random.normal(),
      gpa,
      exam: 0.6 * gpa - 0.2 * female + effect[school] + 0.7 * random.normal(),
    };
  });
  return toTable(rows);
}
