import { derive } from "@adm/core";
import { buildDesign, denseColumns } from "@adm/core/formula";
import { expect, it } from "vitest";
import { ols } from "../index";
import { expectClose } from "../reference.fixture";
import { solveLargeFactors } from "./large-factors";
import { pupils } from "./pupils.fixture";

const lone = { ...pupils(1)[0], school: "t" };
const data = derive([...pupils(900, 1, 45), lone], {
  size: (row) => row.school.charCodeAt(row.school.length - 1) % 3,
  district: (_, at) => `d${at % 37}`,
});

/** The same regression on the same columns, each stored as a plain number. */
function onDenseColumns(formula, options) {
  const design = buildDesign(data, formula, { caller: "test", effects: true });
  const columns = denseColumns(design).map((column, j) => [`c${j}`, column]);
  const hasIntercept = design.terms[0] === "(Intercept)";
  const names = columns.slice(Number(hasIntercept)).map(([name]) => name);
  const absorbed = formula.includes("|") ? `| ${formula.split("|")[1]}` : "";
  const fit = ols(
    derive(data, Object.fromEntries(columns)),
    `exam ~ ${Number(hasIntercept)} + ${names.join(" + ")} ${absorbed}`,
    options,
  );
  return { fit, collinear: fit.collinear.map((name) => design.terms[Number(name.slice(1))]) };
}

it.each([
  ["exam ~ gpa + track + school", {}],
  ["exam ~ 0 + school + gpa", { vcov: "hc1" }],
  ["exam ~ school:gpa + female", { cluster: "district", weights: "w" }],
  ["exam ~ school * gpa", { vcov: "hc1", weights: "w" }],
  ["exam ~ size + gpa + school", { cluster: "year" }],
  ["exam ~ school + district + gpa", { vcov: "hc1" }],
  [
    "exam ~ school:gpa + income | school",
    { cluster: "district", weights: "w", singletons: "keep" },
  ],
  ["exam ~ school:gpa + income | school", { vcov: "hc1", singletons: "keep" }],
])("%s with %j gives what dense columns give", (formula, options) => {
  expect(
    solveLargeFactors(buildDesign(data, formula, { caller: "test", effects: true })),
  ).toBeDefined();
  const fit = ols(data, formula, options);
  const dense = onDenseColumns(formula, options);
  expect(fit.collinear).toEqual(dense.collinear);
  for (const part of ["estimates", "covariance", "residuals"])
    expectClose(fit[part], dense.fit[part], 1e-10);
  expectClose(fit.predict(data), dense.fit.fitted, 1e-10);
});
