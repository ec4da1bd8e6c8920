import { type Column, createRandom, type LongCallOptions, type Seed, Table } from "@adm/core";
import { matchColumn, numberColumn, pacer } from "@adm/core/authoring";
import { tally } from "@adm/core/numeric";
import { encodeFeatures } from "../factorization/features";
import type { Inequality } from "../layout/stated-rules";
import { lengthsOf } from "../lists/lists";
import { boundsOf, type Domain, domainOf } from "../privacy/domain";
import { NoiseBudget } from "../privacy/noise-budget";
import { fitPrivateSynthesizer, planPrivateFit } from "../synthesizer/fit-private";
import type { Privacy } from "../synthesizer/options";
import type { TableSynthesizer } from "../synthesizer/table-synthesizer";
import { type Levelled } from "./additive-column";
import { ENROLLED, LIST_LENGTH } from "../lists/generated";
import { type MarginalModel } from "./marginal-model";
import { CLAIMS, GENERATED, type Plan, PrivateFit } from "./private-fit";
import { applicantFeatures, programTerms, withinDomain } from "./private-terms";
import {
  type Headed,
  KEYS,
  otherColumns,
  readCohort,
  type ReadCohort,
  readPrograms,
} from "../lists/read-cohort";

/** How a population is learned under differential privacy. */
export interface MarginalSettings extends LongCallOptions {
  readonly ids: readonly string[];
  readonly categorical: readonly string[];
  readonly inequalities: readonly Inequality[];
  readonly dependencies: Readonly<Record<string, string>>;
  readonly seed: Seed;
}

/** Checks the settings, so that a mistake in them throws before anything is spent. */
function plan(tables: Headed, given: Domain, settings: MarginalSettings): Plan {
  const programs = readPrograms(tables.programs).ids.length;
  const longest = Math.max(
    1,
    Math.min(Math.floor(boundsOf(given, matchColumn(tables.applications, "rank")!).max), programs),
  );
  const domain = {
    ...given,
    [LIST_LENGTH]: { min: 0, max: longest, decimals: 0 },
    [ENROLLED]: [0, 1],
  };
  const attributes = otherColumns(tables.applicants, KEYS.applicants);
  planPrivateFit([...attributes, LIST_LENGTH, ENROLLED], { ...settings, domain });
  const score = matchColumn(tables.applications, "score");
  const columns = otherColumns(tables.applications, KEYS.applications);
  const outcomes = tables.outcomes ? otherColumns(tables.outcomes, KEYS.outcomes) : [];
  for (const name of [...columns, ...outcomes]) domainOf(domain, name);
  const described = [...attributes.filter((name) => !settings.ids.includes(name)), LIST_LENGTH];
  return {
    longest,
    domain,
    described,
    score,
    applications: columns.filter((name) => name !== score),
    outcomes,
  };
}

function applicantTable({ attributes, lists, outcomes, size }: ReadCohort): Table {
  const columns: [string, Column][] = [
    ...attributes.columns,
    [LIST_LENGTH, numberColumn(lengthsOf(lists))],
  ];
  return new Table(
    outcomes ? [...columns, [ENROLLED, numberColumn(tally(outcomes.applicant, size))]] : columns,
  );
}

/**
 * Learns a population from noisy marginals, on one budget. The unit is the applicant, with their row,
 * their list up to the domain's greatest `rank`, and one row of outcomes.
 */
export async function fitMarginal(
  tables: Headed,
  privacy: Privacy,
  settings: MarginalSettings,
): Promise<{
  model: MarginalModel;
  synthesizer: TableSynthesizer;
  size: number;
  budget: NoiseBudget;
}> {
  const planned = plan(tables, privacy.domain, settings);
  const { domain, described, score } = planned;
  const budget = NoiseBudget.open(privacy, "fitPopulation");
  const columns = planned.applications.length + planned.outcomes.length;
  const total =
    CLAIMS.size +
    CLAIMS.applicants +
    CLAIMS.demand +
    2 * CLAIMS.tables +
    columns * CLAIMS.column +
    (score === undefined ? 0 : CLAIMS.score + CLAIMS.sharedLuck + CLAIMS.selectivity);
  const claim = (weight: number): NoiseBudget => budget.part(weight / total);

  const cohort = readCohort(tables, planned.longest);
  const real = applicantTable(cohort);
  const size = Math.max(
    1,
    claim(CLAIMS.size).measure("number of applicants", [cohort.size], 1).values[0],
  );
  const synthesizer = await fitPrivateSynthesizer(
    real,
    { ...settings, domain },
    claim(CLAIMS.applicants),
  );
  const table = synthesizer.sample(GENERATED, { seed: settings.seed });
  const features = applicantFeatures(table, described, domain);
  const [realTerms, generated] = [
    withinDomain(new Table(described.map((name) => [name, real.columns.get(name)!])), domain),
    table,
  ].map((each) => encodeFeatures(features, each) as Levelled[]);
  const step = pacer(settings, "private lists and outcomes", 3);
  let done = 0;
  const fit = new PrivateFit(
    cohort,
    planned,
    { real: realTerms, generated, table },
    {
      programs: programTerms(tables.programs, settings.categorical),
      seats: readPrograms(tables.programs).seats,
      claim,
      pause: () => step(done),
      random: createRandom(settings.seed, "private population"),
    },
  );
  const scored = score === undefined ? undefined : fit.score(score);
  const lists = await fit.lists();
  await step(++done);
  const applications = await fit.applications();
  await step(++done);
  const outcomes = await fit.outcomes();
  await step(++done);
  const model: MarginalModel = {
    kind: "marginal",
    applicantFeatures: features,
    programTerms: fit.programs,
    ...scored,
    ...lists,
    applications,
    outcomes,
  };
  return { model, synthesizer, size, budget };
}
