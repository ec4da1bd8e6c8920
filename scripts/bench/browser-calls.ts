// One call of each kind, through each interface. The same file runs in Node and in Chromium.
import {
  type Data,
  derive,
  join,
  type Matching,
  parseCsv,
  select,
  type Table,
  toCsv,
} from "@adm/core";
import {
  admissionProbabilities,
  applyRules,
  auditMatching,
  createMarket,
  deferredAcceptance,
  rankOrderedLogit,
  type Rules,
} from "@adm/matching";
import { binomialMixture, hurdleQuantiles, quantileRegression } from "@adm/quantile-counts";
import {
  discontinuity,
  lasso,
  logit,
  marginalEffects,
  ols,
  randomForest,
  valueAdded,
} from "@adm/regression";
import { renderReport } from "@adm/report";
import { admissionEffects, comparePolicies, perturbScores } from "@adm/simulate";
import { fitSynthesizer, generateCohort } from "@adm/synth";
import { leastSeconds } from "./least-seconds";

type Tables = Readonly<
  Record<"applicants" | "programs" | "applications" | "students" | "lists" | "offers", Table>
>;
type Read = (name: keyof Tables) => Data;

const cohortOf = (read: Read): Record<"applicants" | "programs" | "applications", Data> => ({
  applicants: read("applicants"),
  programs: read("programs"),
  applications: read("applications"),
});

const LOW = [{ name: "low", share: 0.3, eligibility: 'income == "low"' }];

function matchUnder(read: Read, rules: Rules = {}): Matching {
  return deferredAcceptance(applyRules(createMarket(cohortOf(read)), rules));
}

const CALLS: Readonly<Record<string, (read: Read) => unknown>> = {
  "createMarket, deferredAcceptance": (read) => deferredAcceptance(createMarket(cohortOf(read))),
  "comparePolicies, renderReport": async (read) =>
    renderReport(
      await comparePolicies(cohortOf(read), {
        policies: { current: {}, gpa: { score: "gpa" } },
        groups: ["gender"],
      }),
    ),
  "comparePolicies, the internal report": async (read) =>
    renderReport(
      await comparePolicies(cohortOf(read), { policies: { current: {}, gpa: { score: "gpa" } } }),
      { audience: "internal" },
    ),
  "a match with tiers and tie-breaks": (read) =>
    matchUnder(read, { tiers: ['income == "low"'], tieBreaks: ["exam"] }),
  "a match with a horizontal reserve": (read) => matchUnder(read, { horizontal: LOW }),
  "a match with a minimum share": (read) => matchUnder(read, { minimumShares: LOW }),
  auditMatching: (read) => auditMatching(matchUnder(read, { score: "gpa" }), read("offers")),
  "admissionProbabilities, 25 runs": (read) =>
    admissionProbabilities(createMarket(cohortOf(read)), { replicates: 25 }),
  admissionEffects: (read) =>
    admissionEffects(cohortOf(read), { policy: {}, outcome: "exam", treatment: "seats > 20" }),
  "ols with an instrument": (read) =>
    ols(read("students"), "credits ~ gender | program | gpa ~ exam"),
  discontinuity: (read) => discontinuity(read("students"), "credits ~ gpa", { cutoff: 4.5 }),
  valueAdded: (read) => valueAdded(read("students"), "credits ~ gpa", { group: "program" }),
  "logit, marginalEffects": (read) => {
    const students = read("students");
    return marginalEffects(logit(students, "dropout ~ gpa + exam + gender"), students);
  },
  ols: (read) =>
    ols(read("students"), "credits ~ gpa + exam + gender | program", { cluster: "program" }),
  logit: (read) => logit(read("students"), "dropout ~ gpa + exam + gender"),
  lasso: (read) => lasso(read("students"), "credits ~ gpa + exam + gender + income"),
  "randomForest, 20 trees": (read) =>
    randomForest(read("students"), "credits ~ gpa + exam + income", { trees: 20 }),
  quantileRegression: (read) =>
    quantileRegression(read("students"), "exam ~ gpa + gender", { tau: 0.5 }),
  hurdleQuantiles: (read) =>
    hurdleQuantiles(read("students"), "units ~ gpa + gender", { tau: 0.5 }),
  binomialMixture: (read) =>
    binomialMixture(read("students"), "units ~ gender", { trials: 8, components: 2 }),
  rankOrderedLogit: (read) =>
    rankOrderedLogit(read("lists"), "rank ~ seats", { person: "applicant" }),
  perturbScores: (read) =>
    perturbScores(read("students"), { score: "exam", sigmas: [0.5], replicates: 20 }),
  "fitSynthesizer, sample": async (read) =>
    (await fitSynthesizer(read("students"), { privacy: "none" })).sample(10_000),
};

function tablesOf(size: number): Tables {
  const cohort = generateCohort({ preset: "norway", size, seed: "browser" });
  const applicants = select(cohort.applicants, ["applicant", "gender", "income", "gpa", "exam"]);
  const programs = select(cohort.programs, ["program", "seats"]);
  const applications = select(cohort.applications, ["applicant", "program", "rank", "score"]);
  const enrolled = derive(join(cohort.outcomes, applicants, { by: "applicant" }), {
    units: (row) => Number(row.credits) / 7.5,
  });
  const students = select(
    enrolled,
    enrolled.columnNames.filter((name) => name !== "applicant"),
  );
  return {
    applicants,
    programs,
    applications,
    students,
    offers: select(deferredAcceptance(createMarket(cohort)).toTable(), ["applicant", "program"]),
    lists: select(join(applications, programs, { by: "program" }), ["applicant", "rank", "seats"]),
  };
}

/** The three interfaces. Each makes its form of a table once, outside the timing. */
const FORMS: Readonly<Record<string, (table: Table) => () => Data>> = {
  rows: (table) => {
    const rows = table.toRows();
    return () => rows;
  },
  columns: (table) => {
    const columns = Object.fromEntries(table.columnNames.map((name) => [name, table.column(name)]));
    return () => columns;
  },
  CSV: (table) => {
    const text = toCsv(table);
    return () => parseCsv(text);
  },
};

/** The seconds that each call takes through each interface, on a cohort of this size. */
export async function timeCalls(
  size: number,
  rounds: number,
): Promise<[feature: string, form: string, seconds: number][]> {
  const tables = tablesOf(size);
  const times: [string, string, number][] = [];
  for (const [form, convert] of Object.entries(FORMS)) {
    const readers = Object.fromEntries(
      Object.entries(tables).map(([name, table]) => [name, convert(table)]),
    );
    for (const [feature, call] of Object.entries(CALLS)) {
      times.push([
        feature,
        form,
        await leastSeconds(() => call((name) => readers[name]()), rounds),
      ]);
    }
  }
  return times.sort(([a], [b]) => a.localeCompare(b));
}
