import { expect, it } from "vitest";
import { FORMULA, strategicCohort, TRUTH } from "./planted.fixture";
import { rankOrderedLogit } from "./rank-ordered-logit";
import { revealedPairs } from "./revealed-pairs";
import { twoDimensionalLogit } from "./two-dimensional-logit";

const tastes = { major: "major", school: "school" };

it("splits the paper's toy list into its comparisons of schools and of majors", () => {
  const list = ["Aα", "Bα", "Aβ", "Bβ", "Cβ", "Bγ"];
  const pairs = revealedPairs({
    programs: list.map((program) => ({ program, major: program[0], school: program[1] })),
    applications: list.map((program, row) => ({ applicant: "i", program, rank: row + 1 })),
  }).toRows();
  const within = (side) =>
    pairs
      .filter((row) => row.within === side)
      .map((row) => `${row.shared}: ${row.preferred}>${row.over}`)
      .sort();
  expect(within("major")).toEqual(["A: α>β", "B: α>β", "B: α>γ", "B: β>γ"]);
  expect(within("school")).toEqual(["α: A>B", "β: A>B", "β: A>C", "β: B>C"]);
});

it("is the logit of the revealed pairs, with errors clustered by applicant", async () => {
  const { strategic } = await strategicCohort({ size: 200, cap: 6, tastes });
  const byId = (table, id) => new Map(table.toRows().map((row) => [row[id], row]));
  const [applicants, programs] = [
    byId(strategic.applicants, "applicant"),
    byId(strategic.programs, "program"),
  ];
  const rows = revealedPairs(strategic)
    .toRows()
    .flatMap(({ applicant, higher, lower }, pair) =>
      [higher, lower].map((id, at) => {
        const row = { ...applicants.get(applicant), ...programs.get(id), pair, rank: at + 1 };
        return { ...row, distance: Math.hypot(row.homeX - row.campusX, row.homeY - row.campusY) };
      }),
    );
  const formula = "rank ~ distance + quality + quality:gender + major";
  const wanted = rankOrderedLogit(rows, formula, { person: "pair", cluster: "applicant" });
  const fit = twoDimensionalLogit(strategic, formula);
  expect(fit.comparisons).toBe(rows.length / 2);
  for (const term of wanted.terms) {
    expect(fit.coefficients[term]).toBeCloseTo(wanted.coefficients[term], 7);
    expect(fit.standardErrors[term]).toBeCloseTo(wanted.standardErrors[term], 7);
  }
});

it("recovers two-dimensional tastes from whole lists, where the rank-ordered logit does not", async () => {
  const { truthful } = await strategicCohort({ size: 1500, tastes });
  const fit = twoDimensionalLogit(truthful, FORMULA);
  for (const term of fit.terms)
    expect(Math.abs(fit.coefficients[term] - TRUTH[term])).toBeLessThan(
      2.6 * fit.standardErrors[term],
    );
  expect(rankOrderedLogit(truthful, FORMULA).coefficients.quality).toBeLessThan(0.85);
});
