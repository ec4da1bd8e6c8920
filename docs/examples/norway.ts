// The Norwegian paper's page. An argument sets the number of applicants; the paper has 180,000.
import { join, rename, select, summarize, type Table } from "@adm/core";
import { applyRules, createMarket, deferredAcceptance, norwayRules } from "@adm/matching";
import { plotOfferedRanks, plotPolicyFidelity } from "@adm/report";
import { comparePolicies } from "@adm/simulate";
import {
  assessSynthetic,
  type Cohort,
  fitPopulation,
  generateCohort,
  privateHistogram,
} from "@adm/synth";
import { writePaperPage } from "./papers/page";

const size = Number(process.argv[2] ?? 18_000);
const cohort = generateCohort({ preset: "norway", size, programs: Math.round(size / 90) });
const domain = {
  gender: ["female", "male"],
  gpa: { min: 2, max: 6, decimals: 2 },
  score: { min: 20, max: 76, decimals: 1 },
  qualified: [0, 1],
  rank: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
};

/** Each applicant's gender and offer, by the points in the applications. */
function offersOf(people: Cohort): Table {
  const market = applyRules(createMarket(people), { eligibility: "qualified" });
  const genders = select(people.applicants, ["applicant", "gender"]);
  return join(deferredAcceptance(market).toTable(), genders, { by: "applicant" });
}
const countsOf = (offers: Table): Table =>
  rename(summarize(offers, { by: ["gender", "rank"] }), { count: "rows" });

/** The share of women's offers that are for their first choice, less that of men's. */
function genderGap(offers: Table): number {
  const placed = offers.toRows().filter(({ rank }) => rank !== null);
  const [women, men] = domain.gender.map((gender) => {
    const own = placed.filter((row) => row.gender === gender);
    return own.filter(({ rank }) => rank === 1).length / own.length;
  });
  return women - men;
}

const population = await fitPopulation(cohort, { privacy: "none" });
const generated = population.sample(size);
const policies = {
  current: norwayRules(),
  noAgePoints: { score: "10 * gpa + sciencePoints", eligibility: "qualified" },
  threeChoices: { ...norwayRules(), listCap: 3 },
};
const assessment = await assessSynthetic(cohort, generated, {
  study: (people) => comparePolicies(people, { policies, groups: ["gender"] }),
});

const guarded = await fitPopulation(
  {
    applicants: select(cohort.applicants, ["applicant", "gender", "gpa"]),
    programs: cohort.programs,
    applications: cohort.applications,
  },
  { privacy: { epsilon: 1, delta: 1e-6, domain } },
);
const [offers, simulated, shareable] = [cohort, generated, guarded.sample(size)].map(offersOf);
const papersRelease = privateHistogram(offers, ["gender", "rank"], { epsilon: 0.01, domain });

const admitted = (table: Table): number =>
  table.toRows().filter(({ rank }) => rank !== null).length / size;
const share = { percent: true, digits: 1 };

writePaperPage({
  name: "norway",
  title: "Norway: a population that can be shared",
  text: [
    'This follows Segal, George and Dimitrakakis, "Simulating University Application Data for Fair Matchings". The paper plans its simulator, and reports no accuracy to compare with.',
    `A generated cohort of ${size.toLocaleString("en-US")} stands in for the confidential applications. The simulator is fitted to it, and never sees how it was made.`,
  ],
  headlines: [
    {
      label: "Applicants for each program",
      paper: 90,
      ours: size / cohort.programs.rowCount,
      role: "calibrated",
      digits: 0,
    },
    { label: "Admitted", paper: 0.5, ours: admitted(offers), role: "calibrated", ...share },
    {
      label: "Applications for each applicant",
      paper: 2_265_418 / (4 * 180_000),
      ours: cohort.applications.rowCount / size,
      role: "test",
      digits: 1,
    },
    {
      label: "First choices, women less men (paper: positive)",
      paper: null,
      ours: genderGap(offers),
      role: "test",
      ...share,
    },
    {
      label: "The same in the simulator",
      paper: null,
      ours: genderGap(simulated),
      role: "calibrated",
      ...share,
    },
    { label: "The same at ε = 1", paper: null, ours: genderGap(shareable), role: "test", ...share },
    {
      label: "Simulator's largest gap in a policy's share",
      paper: null,
      ours: assessment.policies!.largestGap,
      role: "test",
      ...share,
    },
  ],
  sections: [
    {
      title: "Figure 1b: the priority of each offer, by gender",
      text: [
        "The paper adds Laplace noise to the counts of a matching. That hides any one offer, given everyone else's. It does not protect an applicant, whose presence can change many offers. Matching a private population does.",
      ],
      figures: [
        plotOfferedRanks(papersRelease.table, {
          by: "gender",
          title: "As in the paper",
          caption: "Counts with noise at ε = 0.01",
        }),
        plotOfferedRanks(countsOf(shareable), {
          by: "gender",
          title: "From a private population",
          caption: "ε = 1 for each applicant",
        }),
        plotOfferedRanks(countsOf(offers), { by: "gender", title: "The exact counts" }),
        plotOfferedRanks(countsOf(simulated), {
          by: "gender",
          title: "From the simulator without privacy",
        }),
      ],
    },
    {
      title: "Section 3.1: the types of applicant",
      text: [
        "The cohort's applicants each have a favorite field, which no column shows. The mixture finds these types in the lists.",
      ],
      tables: [population.clusters],
    },
    {
      title: "Section 4: the same study on both populations",
      tables: [assessment.measures],
      figures: [plotPolicyFidelity(assessment)],
    },
  ],
});
