// Two-stage least squares. The first stage regresses each instrumented column x, and the outcome y,
// on the controls and the instruments. The second regresses y on the controls and the fitted x.
import { AdmError } from "@adm/core";
import { plural, quote } from "@adm/core/authoring";
import { denseColumns, type Design, type FirstStageRows } from "@adm/core/formula";
import type { Vcov } from "@adm/core/model";
import { addScaled } from "@adm/core/numeric";
import type { Solved } from "./covariance";
import { type InstrumentParts, weaknessNotes } from "./instrument-report";
import { testInstruments } from "./instrument-tests";
import { residualsOf, solveOutcomes } from "./linear-fit";
import { regressorsOf } from "./specification";

/** The second stage with the residuals of the model itself, and what the first stage tells of the instruments. */
export interface TwoStages extends ReturnType<typeof residualsOf> {
  readonly solved: Solved;
  readonly instruments: InstrumentParts;
  readonly notes: readonly string[];
}

function unidentified(cause: string): AdmError {
  return new AdmError("not-identified", `ols: ${cause}`);
}

export function solveTwoStages(design: Design, stage: FirstStageRows, vcov?: Vcov): TwoStages {
  const { terms, y } = design;
  const { instrumented, excluded } = stage;
  const [own, staged] = [design, stage].map(denseColumns);
  const controls = [...terms.keys()].filter((j) => !instrumented.includes(j));
  const pick = <Item>(items: readonly Item[], at: readonly number[]): Item[] =>
    at.map((j) => items[j]);
  const [names, xs] = [pick(terms, instrumented), pick(own, instrumented)];

  // The controls come first in both stages, so that they are never the ones found collinear.
  const firstDesign = {
    ...design,
    terms: [...pick(terms, controls), ...pick(stage.terms, excluded)],
  };
  const firstColumns = regressorsOf(firstDesign, [
    ...pick(own, controls),
    ...pick(staged, excluded),
  ]);
  const first = solveOutcomes(firstDesign, firstColumns, [...xs, y]);
  const usable = first.solution.factor.kept.filter((j) => j >= controls.length).length;
  if (usable < xs.length) {
    const lost =
      usable < excluded.length ? " that the controls and fixed effects do not explain" : "";
    const terms = `${plural(xs.length, "instrumented term")} (${names.slice(0, 5).map(quote).join(", ")})`;
    throw unidentified(
      `there ${usable === 1 ? "is" : "are"} ${plural(usable, "instrument")}${lost} for ${terms}. Each needs one.`,
    );
  }

  const firstResiduals = [...xs, y].map((_, k) => residualsOf(first, k).residuals);
  const fitted = xs.map((x, k) => {
    const copy = x.slice();
    addScaled(copy, firstResiduals[k], -1);
    return copy;
  });
  const secondDesign = { ...design, terms: [...pick(terms, controls), ...names] };
  const columns = regressorsOf(
    secondDesign,
    [...pick(own, controls), ...fitted],
    firstColumns.layout,
  );
  const solved = solveOutcomes(secondDesign, columns, [y]);
  const lost = solved.solution.factor.dropped.find((j) => j >= controls.length);
  if (lost !== undefined) {
    const cause = "beyond what the controls, the fixed effects and the other instrumented terms do";
    throw unidentified(`the instruments do not move ${quote(secondDesign.terms[lost])} ${cause}.`);
  }

  // The model's residual is y − xβ at the actual x, and not at the fitted one.
  const second = residualsOf(solved);
  const slopes = solved.solution.coefficients.subarray(controls.length);
  slopes.forEach((slope, k) => addScaled(second.residuals, firstResiduals[k], -slope));
  const fit = { first, firstResiduals, names, slopes, residuals: second.residuals };
  const instruments = testInstruments({ ...fit, instrumentCount: usable }, vcov);
  const idle = first.solution.factor.dropped.filter((j) => j >= controls.length).length;
  const notes = [
    ...weaknessNotes(instruments, design.encoding.rare?.terms),
    ...(idle > 0 ? [`${plural(idle, "instrument")} left out as collinear.`] : []),
  ];
  return { ...second, solved, instruments, notes };
}
