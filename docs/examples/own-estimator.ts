import { isMainThread } from "node:worker_threads";
import { denseColumns } from "@adm/core/formula";
import { defineEstimator } from "@adm/core/model";
import { cholesky, crossProduct, solveCholesky, submatrix } from "@adm/core/numeric";
import { workerThreads } from "@adm/core/threads";
import { bootstrap, ols } from "@adm/regression";
import { regressionTable } from "@adm/report";
import { comparePolicies } from "@adm/simulate";
import { generateCohort } from "@adm/synth";

// Ridge regression solves (X′WX + λI) β = X′Wy, with no penalty on the intercept.
export const ridge = defineEstimator({
  kind: "ridge",
  reference: { module: import.meta.url, export: "ridge" }, // where a thread finds it
  defaults: { penalty: 1 },
  solve(design, { penalty }) {
    const { terms, y, weights } = design;
    const size = terms.length;
    const products = crossProduct([...denseColumns(design), y], { weights });
    const gram = submatrix(products, size + 1, [...terms.keys()]);
    for (let j = 0; j < size; j++) if (terms[j] !== "(Intercept)") gram[j * size + j] += penalty;
    return { estimates: solveCholesky(cholesky(gram, size), products.subarray(size * (size + 1))) };
  },
});

// Each thread imports this file too, and needs only the estimator.
if (isMainThread) {
  const { applicants, programs, applications } = generateCohort({ size: 2000 });
  const fit = ridge(applicants, "exam ~ gpa + gender", { penalty: 50 });
  console.log(fit);

  const loaded = ridge.load(JSON.stringify(fit));
  console.log(loaded.predict([{ gpa: 45, gender: "female" }]));

  const executor = workerThreads({ workers: 2 });
  const resampled = await bootstrap(fit, applicants, { replicates: 200, executor });
  console.log(regressionTable({ OLS: ols(applicants, fit.formula), Ridge: resampled }));

  const study = await comparePolicies(
    { applicants, programs, applications },
    { policies: { current: {}, grades: { score: "gpa" } }, outcomes: { exam: loaded } },
  );
  console.log(study);
}
