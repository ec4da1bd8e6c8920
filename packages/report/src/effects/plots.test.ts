import { createRandom } from "@adm/core";
import { discontinuity, loadModel, valueAdded } from "@adm/regression";
import { expect, it } from "vitest";
import { regressionTable } from "../regression/regression-table";
import { plotDiscontinuity } from "./plot-discontinuity";
import { plotValueAdded } from "./plot-value-added";

const random = createRandom(1, "plots");
const rows = Array.from({ length: 3000 }, (_, row) => {
  const margin = random.normal();
  const taken = Number(random.uniform() < (margin >= 0 ? 0.8 : 0.1));
  const school = row === 0 ? "Solitary" : row % 10 === 0 ? "<b>" : `s${row % 10}`;
  return { margin, taken, school, room: row % 500, y: taken + (row % 10) / 5 + random.normal() };
});
const fuzzy = discontinuity(rows, "y ~ margin", { treatment: "taken" });
const schools = valueAdded(rows, "y ~ taken", { group: "school" });
const count = (figure, tag) => figure.svg.split(`<${tag} `).length - 1;

it("draws each bin of a discontinuity, the same after saving", () => {
  expect(count(plotDiscontinuity(fuzzy), "circle")).toBe(fuzzy.bins.rowCount);
  expect(count(plotDiscontinuity(fuzzy, { show: "density" }), "rect")).toBe(fuzzy.bins.rowCount);
  for (const show of ["outcome", "treatment", "density"]) {
    const loaded = plotDiscontinuity(loadModel(JSON.stringify(fuzzy)), { show });
    expect(loaded.html).toBe(plotDiscontinuity(fuzzy, { show }).html);
  }
  const sharp = discontinuity(rows, "y ~ margin");
  expect(() => plotDiscontinuity(sharp, { show: "treatment" })).toThrow(/sharp/);
  expect(() => plotDiscontinuity(schools)).toThrow(/result of discontinuity/);
});

it("names a few groups as text, ranks many, and leaves out a group of one", () => {
  const named = plotValueAdded(schools);
  expect(count(named, "circle")).toBe(10);
  expect(named.html).toContain("&lt;b&gt;");
  expect(named.html).not.toMatch(/Solitary|<b>/);
  expect(plotValueAdded(valueAdded(rows, "y ~ 1", { group: "room" })).html).toContain("draws 400");
});

it("sets both fits in a table of regressions", () => {
  const { text } = regressionTable([fuzzy, schools], { below: "interval" });
  expect(text).toContain(`[${fuzzy.interval.map((end) => end.toFixed(3)).join(", ")}]`);
  expect(text).toMatch(
    new RegExp(
      `Bandwidth +${fuzzy.bandwidth.toFixed(3)}[^]*Group SD +${schools.groupSd.toFixed(3)}`,
    ),
  );
});
