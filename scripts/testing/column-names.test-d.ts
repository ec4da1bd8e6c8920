import { derive, join, type MechanismOptions, select, summarize } from "@adm/core";
import { defineMechanism, rankOrderedLogit } from "@adm/matching";
import { quantileRegression } from "@adm/quantile-counts";
import { auditGroups, lasso, logit, ols } from "@adm/regression";
import { comparePolicies, perturbScores } from "@adm/simulate";
import { fitSynthesizer } from "@adm/synth";

interface Pupil {
  applicant: string;
  school: string;
  gpa: number;
  exam: number;
}
declare const rows: Pupil[];
declare const columns: { school: string[]; gpa: Float64Array };

const fit = ols(rows, "exam ~ gpa", { cluster: ["school", "applicant"], weights: "gpa" });
select(columns, ["gpa"]);
derive(rows, { top: (row) => row.gpa });
const cohort = { applicants: rows, programs: [], applications: [] };
void comparePolicies(cohort, { policies: {}, groups: ["school"] });

// @ts-expect-error misspelt
ols(rows, "exam ~ gpa", { cluster: "shcool" });
// @ts-expect-error misspelt
logit(columns, "gpa ~ 1", { weights: "gap" });
// @ts-expect-error misspelt
void lasso(rows, "exam ~ gpa", { cluster: "shcool" });
// @ts-expect-error misspelt
void auditGroups(fit, rows, { groups: ["shcool"] });
// @ts-expect-error misspelt
quantileRegression(rows, "exam ~ gpa", { tau: 0.5, weights: "gap" });
// @ts-expect-error misspelt
rankOrderedLogit(rows, "exam ~ gpa", { person: "aplicant" });
// @ts-expect-error misspelt
void perturbScores(rows, { score: "exma", sigmas: [1] });
// @ts-expect-error misspelt
void comparePolicies(cohort, { policies: {}, groups: ["shcool"] });
// @ts-expect-error misspelt
void fitSynthesizer(rows, { privacy: "none", categorical: ["shcool"] });
// @ts-expect-error misspelt
select(rows, ["gap"]);
// @ts-expect-error misspelt
derive(rows, { top: (row) => row.gap });
// @ts-expect-error not in both
join(rows, columns, { by: "exam" });
// @ts-expect-error misspelt
summarize(rows, { columns: { mean: ["mean", "gap"] } });

const seats = [{ program: "law", seats: 1, field: "law" }];
const study = await comparePolicies(
  { ...cohort, programs: seats },
  { policies: { current: {} }, groups: ["field", "program.field"], outcomes: { mark: "gpa" } },
);
const [total] = study.totals.toRows();
export const placed: number = total.placed;
export const mark: number | null = total.mark;
export const program: string | null = study.placements.toRows()[0].current;
// @ts-expect-error misspelt
void total.plaecd;
// @ts-expect-error misspelt
void study.placements.toRows()[0].curent;
// @ts-expect-error misspelt
void study.programs.toRows()[0].progam;
// @ts-expect-error misspelt
void comparePolicies({ ...cohort, programs: seats }, { policies: {}, groups: ["program.feild"] });

const mechanism = defineMechanism<MechanismOptions & { passes?: number }>(
  { name: "mine", optionNames: ["passes"] },
  () => [],
);
void comparePolicies(cohort, { policies: { current: {}, mine: { mechanism, passes: 2 } } });
// @ts-expect-error misspelt
void comparePolicies(cohort, { policies: { mine: { mechanism, pases: 2 } } });
// @ts-expect-error not a number
void comparePolicies(cohort, { policies: { mine: { mechanism, passes: "2" } } });
// @ts-expect-error misspelt
void comparePolicies(cohort, { policies: { current: { scroe: "gpa" } } });
