import { ParametricEstimates } from "@adm/core/numeric";
import { expect, it } from "vitest";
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
    /one value for each model/,
  );
});
