import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ParametricEstimates } from "@adm/core/model";
import { hurdleQuantiles, quantileRegression } from "@adm/quantile-counts";
import { auditGroups, ols } from "@adm/regression";
import { generateCreditCohort } from "@adm/synth";
import { expect, it } from "vitest";
import { describeNeeding } from "../../../../scripts/testing/needs.fixture";
import { regressionTable } from "./regression-table";

function fit(terms, estimates, errors, summary) {
  const covariance = Float64Array.from(
    errors.flatMap((error, j) => errors.map((_, k) => (j === k ? error ** 2 : 0))),
  );
  return Object.assign(
    new ParametricEstimates({ terms, estimates: Float64Array.from(estimates), covariance }),
    summary,
  );
}
const plain = fit(["gpa", "track[b]"], [0.6, -0.2], [0.1, 0.11], {
  outcome: "exam",
  rowCount: 20425,
  r2: 0.4,
});
const schools = fit(["gpa", "income"], [0.5, 0.00012], [0.22, 0.001], {
  outcome: "exam",
  rowCount: 900,
  absorbed: [{ name: "school", levelCount: 3 }],
  collinear: ["track[b]"],
  notes: ["Few clusters."],
});

it("sets models side by side as text", () => {
  expect(
    `\n${regressionTable([plain, schools], { labels: { gpa: "GPA" }, rows: { MAE: [0.55, null] } })}`,
  ).toMatchInlineSnapshot(`
    "
                              (1)           (2)
    ---------------------------------------------
    Outcome                 exam          exam
    ---------------------------------------------
    GPA                    0.600***      0.500**
                          (0.100)       (0.220)
    track[b]              -0.200*    collinear
                          (0.110)
    income                             0.00012
                                        (0.001)
    ---------------------------------------------
    school fixed effects      No           Yes
    ---------------------------------------------
    Observations          20,425           900
    R²                     0.400
    MAE                    0.550
    ---------------------------------------------
    Standard errors in parentheses. * p < 0.1, ** p < 0.05, *** p < 0.01
    (2): Few clusters."
  `);
});

it("shows chosen terms with intervals in Markdown and LaTeX", () => {
  const table = regressionTable(
    { Plain: plain },
    { terms: ["track"], below: "interval", level: 0.9, digits: 2 },
  );
  expect(table.markdown).toMatch(
    /\| track\\\[b\\\] +\| +-0\.20\\\* \|\n\| +\| \\\[-0\.38, -0\.02\\\] \|/,
  );
  expect(table.latex).toContain(
    "track{[}b{]} & $-$0.20\\rlap{$^{*}$} \\\\\n & {[}$-$0.38, $-$0.02{]} \\\\",
  );
  expect(table.latex).toContain("90\\% intervals");
});

it("keeps users' text as text in every format", () => {
  const name = "<img src=x>|\\input{a}&\n_";
  const table = regressionTable(
    { [name]: fit([name], [1], [1], { outcome: name, notes: [name] }) },
    { title: name },
  );
  expect(table.html).not.toContain("<img");
  expect(table.html.split("&lt;img src=x&gt;")).toHaveLength(7);
  expect(table.markdown).toContain("| \\<img src=x\\>\\|\\\\input{a}\\& \\_ |");
  expect(table.latex).not.toContain("\\input");
  expect(table.latex).toContain("\\textbar{}\\textbackslash{}input\\{a\\}\\& \\_");
});

it("refuses what is no fit, an unknown term and a row of the wrong length", () => {
  expect(() => regressionTable([plain, {}])).toThrow(/"\(2\)": expected a fit/);
  expect(() => regressionTable([])).toThrow(/at least one/);
  expect(() => regressionTable(plain, { terms: ["gap"] })).toThrow(/Did you mean "gpa"/);
  expect(() => regressionTable(plain, { rows: { MAE: [1, 2] } })).toThrow(
    /one value for each of the 1 col/,
  );
});

const freshmen = generateCreditCohort({ size: 300 });
const cellsOf = (table, label) =>
  table.markdown
    .split("\n")
    .map((line) =>
      line
        .replaceAll("\\", "")
        .split("|")
        .slice(1, -1)
        .map((cell) => cell.trim()),
    )
    .filter(([first]) => first === label)
    .map((cells) => cells.slice(1));
const plainly = { stars: [] };

it("gives each quantile level a column", () => {
  const levels = quantileRegression(freshmen, "grade ~ math", { tau: [0.1, 0.9] });
  const table = regressionTable(levels, plainly);
  expect(cellsOf(table, "Quantile")).toEqual([["0.1", "0.9"]]);
  expect(cellsOf(table, "math")).toEqual([
    [0.1, 0.9].map((tau) => levels.at(tau).coefficients.math.toFixed(3)),
  ]);
});

it("sets a hurdle model, and its partial effects", async () => {
  const hurdle = await hurdleQuantiles(freshmen, "credits ~ math", { tau: [0.25, 0.5], unit: 3 });
  expect(cellsOf(regressionTable(hurdle), "Quantile")).toEqual([["Above 0", "0.25", "0.5"]]);
  const effects = [hurdle.probabilityEffects(), hurdle.partialEffects()];
  expect(cellsOf(regressionTable(effects, plainly), "math")).toEqual([
    effects.flatMap((each) => Array.from(each.column("estimate"), (value) => value.toFixed(3))),
  ]);
  expect(() => regressionTable(effects, { level: 0.9 })).toThrow(/keep the level/);
  expect(() => regressionTable(freshmen)).toThrow(/a table with term/);
});

it("gives one row to an interaction, however it is ordered", () => {
  const fits = ["math * gender", "gender * math"].map((terms) => ols(freshmen, `grade ~ ${terms}`));
  const slope = fits[0].coefficients["math:gender[male]"].toFixed(3);
  expect(regressionTable(fits).text.match(/^\S+:\S+/gm)).toEqual(["math:gender[male]"]);
  const options = { ...plainly, terms: ["gender:math"], labels: { "gender[male]:math": "Both" } };
  expect(cellsOf(regressionTable(fits, options), "Both")).toEqual([[slope, slope]]);
  const times = fit(["at[9:30]", "at[30:9]"], [1, 2], [1, 1]);
  expect(regressionTable(times).text.match(/^at/gm)).toHaveLength(2);
});

it("sets audits as the regressions of their errors on the groups", async () => {
  const models = ["math", "math + logic"].map((terms) => ols(freshmen, `grade ~ ${terms}`));
  const audits = await Promise.all(
    models.map((model) => auditGroups(model, freshmen, { groups: ["gender", "school"] })),
  );
  const table = regressionTable(audits, { ...plainly, variable: "gender", measures: "error" });
  const direct = models.map((model) => {
    const error = model.predict(freshmen).map((value, i) => value - freshmen.column("grade")[i]);
    return ols({ error, gender: freshmen.column("gender") }, "error ~ gender").coefficients;
  });
  expect(cellsOf(table, "gender[male]")).toEqual([direct.map((b) => b["gender[male]"].toFixed(3))]);
  expect(cellsOf(table, "Mean of gender[female]")).toEqual([
    direct.map((b) => b["(Intercept)"].toFixed(3)),
  ]);
  expect(cellsOf(table, "Observations")).toEqual([["300", "300"]]);
  expect(cellsOf(regressionTable(audits), "Outcome")[0].slice(1, 3)).toEqual([
    "Error",
    "Absolute error",
  ]);
  expect(() => regressionTable(audits, { variable: "gendre" })).toThrow(/Did you mean "gender"/);
});

it("writes symbols as LaTeX's commands", () => {
  expect(regressionTable(fit(["β ≥ 5, año"], [1], [1])).latex).toContain("$\\beta$ $\\geq$ 5, año");
});

describeNeeding("pdflatex", !spawnSync("pdflatex", ["-version"]).error, "LaTeX", () => {
  it("compiles any label under pdfTeX", () => {
    const ranges = [
      [0x20, 0x250],
      [0x370, 0x400],
      [0x620, 0x650],
      [0x2000, 0x2270],
      [0x1f600, 0x1f603],
    ];
    const terms = ranges.flatMap(([from, to]) =>
      String.fromCodePoint(...Array.from({ length: to - from }, (_, k) => from + k)).match(
        /[^]{1,50}/gu,
      ),
    );
    const ones = terms.map(() => 1);
    const { latex } = regressionTable(fit(terms, ones, ones), { title: "β ≥ س ą" });
    const folder = mkdtempSync(join(tmpdir(), "adm-latex-"));
    const { status, stdout } = spawnSync("pdflatex", ["-halt-on-error", "-draftmode"], {
      cwd: folder,
      encoding: "utf8",
      input: `\\documentclass{article}\\usepackage{booktabs}\\begin{document}\n${latex}\n\\end{document}\n`,
    });
    rmSync(folder, { recursive: true });
    expect(status, stdout.slice(-500)).toBe(0);
  });
});
