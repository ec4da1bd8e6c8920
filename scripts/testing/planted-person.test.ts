// Nothing that is printed, drawn or saved by default may hold one person's own value. Every export
// of every package is either tried here with a planted person, or listed with the reason why not.
import { AdmError, derive, select } from "@adm/core";
import { once } from "@adm/core/authoring";
import * as matching from "@adm/matching";
import * as counts from "@adm/quantile-counts";
import * as regression from "@adm/regression";
import * as report from "@adm/report";
import * as simulate from "@adm/simulate";
import * as synth from "@adm/synth";
import { describe, expect, it } from "vitest";
import { LIBRARIES } from "../build/packages";
import { cohort, her, isHers, leaksIn, people } from "./planted-person.fixture";

/** Her school sorts first, and so is the baseline unless another is chosen. */
const APART = 'factor(school, ref = "s1")';
const pool = { school: { minimum: 5 } };
/** A model with her income as an input, with her school as the baseline and as another level, and with it pooled. */
const everyWay = (fit, outcome, options) =>
  Promise.all([
    fit(people, `${outcome} ~ gpa + log(wealth)`, options),
    fit(people, `${outcome} ~ gpa + school`, options),
    fit(people, `${outcome} ~ gpa + ${APART}`, options),
    fit(people, `${outcome} ~ gpa + school`, { ...options, pool }),
  ]);
const groups = ["group"];
const line = once(() => regression.ols(people, "result ~ gpa"));
const bySchool = once(() => regression.ols(people, "result ~ gpa + school"));
const audit = once(() => regression.auditGroups(line(), people, { groups, replicates: 0 }));
const density = once(() => regression.kernelDensity(people, "result", { by: "group" }));
const comparison = once(() => regression.compareModels({ a: line(), b: bySchool() }, people));
const lassos = once(() => everyWay(regression.lasso, "result", { lambda: 0.1 }));
const hurdle = once(() => counts.hurdleQuantiles(people, "credits ~ gpa + wealth"));
const jump = once(() => regression.discontinuity(people, "result ~ margin", { cutoff: 0 }));
const added = once(() => regression.valueAdded(people, "result ~ gpa", { group: "school" }));

const policies = { current: {}, grades: { score: "gpa" } };
const study = once(() =>
  simulate.comparePolicies(cohort, {
    policies,
    groups,
    outcomes: { result: line() },
    replicates: 10,
  }),
);
const bonus = (points) => ({ score: "gpa", bonuses: [{ points, when: 'group == "north"' }] });
const sweep = once(() =>
  simulate.sweepPolicy(cohort, {
    grid: { points: [0, 2] },
    policy: ({ points }) => bonus(points),
    groups,
  }),
);
const frontier = once(async () =>
  simulate.findFrontier(await sweep(), { x: { measure: "losers" }, y: { measure: "winners" } }),
);
const noise = once(() =>
  simulate.perturbScores(people, { score: "result", sigmas: [0.5, 1], groups, replicates: 5 }),
);

const TASTES = "rank ~ selectivity + I(distance/100) + selectivity:log(wealth)";
const tastes = once(() => matching.rankOrderedLogit(cohort, TASTES));
const lists = once(() => matching.strategicLists(cohort, { caps: 6, utilities: tastes() }));
const caps = once(() =>
  simulate.listCapStudy(cohort, { caps: [2, 6], utilities: tastes(), groups }),
);
const described = once(() =>
  matching.describeLists(cohort, { characteristics: ["wealth", "group"] }),
);
const valued = once(() =>
  matching.valuePlacements(
    [
      { year: 1, ...cohort },
      { year: 2, ...cohort },
    ],
    tastes(),
  ),
);
const columns = select(people, ["group", "wealth", "result", "gpa"]);
const assessment = once(() => {
  const others = derive(columns, {
    group: () => "north",
    wealth: (_, at) => 20_000 + 99 * at,
    result: (row) => row.gpa,
  });
  return synth.assessSynthetic(columns, others);
});
const privacy = {
  epsilon: 1,
  domain: { group: ["north", "south", "east"], wealth: { min: 0, max: 1e5 } },
};

/** For each export, a call on data that hold her. It gives one result or several. */
const TRIED = {
  ols: async () => [
    ...(await everyWay(regression.ols, "result")),
    regression.ols(people, "result ~ gpa | school", { singletons: "keep" }),
    regression.ols(people, "result ~ school", { vcov: "hc1" }),
    ...[regression.ols(people, "units ~ 1 | result ~ school")].flatMap((fit) => [
      fit,
      fit.firstStages.result,
    ]),
  ],
  logit: () => regression.logit(people, "units > 3 ~ gpa + wealth + I(school == 's1')"),
  marginalEffects: () => regression.marginalEffects(bySchool(), people),
  lasso: lassos,
  randomForest: () => everyWay(regression.randomForest, "result", { trees: 5 }),
  conformal: () => regression.conformal(line(), people, { by: "group" }),
  evaluate: () => regression.evaluate(line(), people),
  crossValidate: () => regression.crossValidate(line(), people),
  compareModels: comparison,
  bootstrap: () => regression.bootstrap(bySchool(), people, { replicates: 10 }),
  auditGroups: audit,
  describeGroups: () => regression.describeGroups(people, ["result", "wealth"], { groups }),
  kernelDensity: density,
  ksTest: () => regression.ksTest(people, "result", { by: "pair" }),
  linkRecords: () =>
    regression.linkRecords(people, select(people, ["applicant"]), { keys: ["applicant"] }),
  discontinuity: jump,
  valueAdded: added,

  quantileRegression: async () => [
    ...(await everyWay(counts.quantileRegression, "result")),
    counts.quantileRegression(people, "result ~ school").at(0.5),
  ],
  bootstrapQuantiles: () => everyWay(counts.bootstrapQuantiles, "result", { replicates: 5 }),
  countQuantiles: () => everyWay(counts.countQuantiles, "credits"),
  hurdleQuantiles: hurdle,
  binomialMixture: () =>
    everyWay(counts.binomialMixture, "units", { trials: 12, components: 2, starts: 1 }),

  rankOrderedLogit: () => [
    tastes(),
    matching.rankOrderedLogit(cohort, "rank ~ selectivity + selectivity:group"),
  ],
  stabilityLogit: () => matching.stabilityLogit(cohort, TASTES),
  twoDimensionalLogit: () => matching.twoDimensionalLogit(cohort, TASTES),
  preferenceBounds: () => matching.preferenceBounds(cohort, "rank ~ selectivity"),
  validateChoices: () => matching.validateChoices(cohort, tastes()),
  describeLists: described,
  compareLists: async () => {
    const { beliefs } = await lists();
    return matching.compareLists(cohort, (await lists()).at(6).applications, { beliefs });
  },
  valuePlacements: valued,
  inferRules: () => {
    const offered = new Float64Array(cohort.applications.rowCount);
    for (const choice of matching.deferredAcceptance(matching.createMarket(cohort)).choice)
      if (choice >= 0) offered[choice] = 1;
    const applications = derive(cohort.applications, { offered });
    const infer = (terms, options) =>
      matching.inferRules({ ...cohort, applications }, `offered ~ gpa + ${terms}`, {
        by: [],
        ...options,
      });
    return Promise.all([infer("exam + log(wealth)"), infer("school"), infer("school", { pool })]);
  },

  comparePolicies: study,
  sweepPolicy: sweep,
  findFrontier: frontier,
  findSmallest: () =>
    simulate.findSmallest(cohort, {
      policy: bonus,
      groups,
      target: { measure: "winners", atLeast: 1 },
      to: 4,
      step: 2,
    }),
  perturbScores: noise,
  listCapStudy: caps,
  admissionEffects: () =>
    simulate.admissionEffects(cohort, {
      policy: { score: "1" },
      outcome: "result",
      treatment: cohort.programs.column("program").slice(0, 6),
    }),

  factorizationMachine: () => everyWay(synth.factorizationMachine, "result", { sweeps: 2 }),
  rankingMachine: () =>
    synth.rankingMachine(cohort.applications, {
      persons: select(people, ["applicant", "group", "wealth"]),
    }),
  gaussianMixture: () => synth.gaussianMixture(people, { columns: ["wealth", "result"] }),
  assessSynthetic: assessment,
  privateCount: () => synth.privateCount(people, { epsilon: 1 }),
  privateSum: () => synth.privateSum(her, "wealth", { ...privacy, epsilon: 1000 }),
  privateMean: () => synth.privateMean(her, "wealth", { ...privacy, epsilon: 1000 }),
  privateHistogram: () => synth.privateHistogram(people, ["group"], privacy),

  regressionTable: async () => [
    report.regressionTable([bySchool(), counts.quantileRegression(people, "result ~ school")]),
    report.regressionTable(await audit()),
  ],
  headline: async () => report.headline(await study()),
  renderReport: async () => report.renderReport(await study()),
  renderAssessment: async () => report.renderAssessment(await assessment()),
  plotGaps: async () => report.plotGaps(await audit()),
  plotTransitions: async () => report.plotTransitions(await audit(), { variable: "group" }),
  plotGroupErrors: async () => report.plotGroupErrors(await audit()),
  plotDensity: () => report.plotDensity(density()),
  plotModelErrors: () => report.plotModelErrors(comparison()),
  plotLasso: async () => report.plotLasso((await lassos())[2], { show: "coefficients" }),
  plotCountDistribution: () => report.plotCountDistribution(people, { outcome: "credits" }),
  plotHurdle: async () => report.plotHurdle(await hurdle(), { vary: "wealth" }),
  plotQuantileProfiles: async () => [
    report.plotQuantileProfiles(await hurdle(), { vary: "wealth" }),
    report.plotQuantileProfiles(await counts.countQuantiles(people, `credits ~ ${APART}`), {
      vary: "school",
    }),
  ],
  plotQuantileEffects: async () => report.plotQuantileEffects(await hurdle(), { term: "wealth" }),
  plotDiscontinuity: () => report.plotDiscontinuity(jump()),
  plotValueAdded: () => report.plotValueAdded(added()),
  plotSweep: async () =>
    report.plotSweep(await sweep(), { measure: "placedShare", grouping: "group" }),
  plotFrontier: async () => report.plotFrontier(await frontier()),
  plotPerturbation: async () => report.plotPerturbation(await noise()),
  plotRankShifts: async () => report.plotRankShifts(await noise()),
  plotWelfareByCap: async () => report.plotWelfareByCap(await caps()),
  plotGainsByRank: async () => report.plotGainsByRank(await caps()),
  plotWinnersByRank: async () => report.plotWinnersByRank(await caps(), { cap: 2 }),
  plotListLengths: () => report.plotListLengths(described()),
  plotListProfile: () => report.plotListProfile(described(), { variable: "selectivity" }),
  plotChoiceReceived: () => report.plotChoiceReceived(described()),
  plotUnplacedByLength: () => report.plotUnplacedByLength(described()),
  plotSecondChoices: () => report.plotSecondChoices(described()),
  plotPlacementValues: () => report.plotPlacementValues(valued()),
  plotColumnShape: async () =>
    Promise.all(
      ["group", "wealth"].map(async (column) =>
        report.plotColumnShape(await assessment(), { column }),
      ),
    ),
  plotPairTrends: async () => report.plotPairTrends(await assessment()),
};

/** The exports that are not tried, by the reason. */
const NOT_TRIED = {
  "It gives the analyst each person's own row or result, which is its job": `
    Table parseCsv readCsv toCsv csvPieces toTable derive filter join rename select take summarize
    standardize peerMeans bestSubjects growTree leavesOf firstYearGrades plotScatter
    auditMatching lotteryNumbers lotteryWinners inSplitFamily
    createMarket applyRules resampleMarket rematcher choiceTable stackChoices createMatching readAllocation
    allocate deferredAcceptance programProposing boston serialDictatorship topTradingCycles
    efficiencyAdjusted maximizeOutcomes blockingPairs auditAllocation admissionProbabilities
    revealedPairs holdOutApplicants strategicLists prepareCohort readStudyFiles
    inspectStudyFiles`,
  "It takes no data on people": `
    parseSettings
    englishCatalog spanishCatalog AdmError createRandom inProcess countDifference countMiddle countRange formatCount
    chileRules parcoursupRules defineMechanism
    cataloniaRules iranRules norwayRules programsIn admissionBeliefs expectedUtility welfareUnit
    optimalPortfolio optimalPortfolios listStrategy factorizationLearner plotAdmissionChances
    strategyEntries capsOption
    generateCohort generateCreditCohort generateExamCohort
    createAccountant auditPrivacy gaussianMechanism laplaceMechanism`,
  "It opens what a tried export saved": `
    loadModel loadCountModel loadChoiceModel loadInferredRules loadStudy loadPerturbation
    loadListCapStudy loadAdmissionEffects loadFactorizationMachine loadGaussianMixture
    loadRankingMachine loadSynthesizer loadPopulation`,
  "Its privacy has no default, and the private fits are audited in their own tests": `
    fitSynthesizer fitPopulation`,
  "It draws the counts that it is given": "plotOfferedRanks",
  "It draws only rates and distances of an assessment, which renderAssessment draws too": `
    plotNearestRecords plotPolicyEffects plotPolicyFidelity`,
};

it("covers every export of every package", async () => {
  const entries = await Promise.all(
    LIBRARIES.map((name) => import(`../../packages/${name}/src/index.ts`)),
  );
  const listed = [...Object.keys(TRIED), ...Object.values(NOT_TRIED).join(" ").trim().split(/\s+/)];
  const unlisted = entries.flatMap(Object.keys).filter((name) => !listed.includes(name));
  expect(unlisted, "Add each to TRIED, or to NOT_TRIED with its reason").toEqual([]);
});

it("finds her where she is", () => {
  expect(leaksIn(her)).not.toEqual([]);
  expect(leaksIn(bySchool().save({ confidential: true })).join()).toMatch(/Xanadu/);
  expect(leaksIn({ figure: "65,430" })).not.toEqual([]);
  expect(isHers(bySchool().predict(her)[0])).toBe(true);
});

describe("printed, drawn or saved, it holds nothing of hers", () => {
  it.each(Object.keys(TRIED))("%s", async (name) => {
    for (const result of [await TRIED[name]()].flat()) {
      expect(leaksIn(result)).toEqual([]);
      if (
        typeof result.predict !== "function" ||
        !result.inputs?.every((input) => her.columns.has(input))
      )
        continue;
      // A model that can be saved must not know her outcome either.
      try {
        JSON.stringify(result);
      } catch (error) {
        expect(error).toBeInstanceOf(AdmError);
        expect(error.message).toMatch(/pool/i);
        continue;
      }
      expect(isHers(result.predict(her)[0])).toBe(false);
    }
  });
});
