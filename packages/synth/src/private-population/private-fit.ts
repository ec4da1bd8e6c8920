import { type Random, Table, take } from "@adm/core";
import { columnOf, numbersOf, takeColumn } from "@adm/core/authoring";
import { sequence, tally } from "@adm/core/numeric";
import type { Lists, Pairs } from "../lists/lists";
import { type Domain, domainOf } from "../privacy/domain";
import { NoiseBudget, type Noisy } from "../privacy/noise-budget";
import { SecureRandom } from "../privacy/secure-random";
import { checkNoise } from "../privacy/warnings";
import {
  type AdditiveColumn,
  bandsIn,
  drawAdditive,
  fitAdditive,
  type Levelled,
} from "./additive-column";
import { emptyLists, ENROLLED, normals } from "../lists/generated";
import { type ChoiceModel, fitChoices, shrunk } from "./marginal-lists";
import { drawFirst, drawLater, type MarginalModel, pairTerms, takeTerms } from "./marginal-model";
import { scaledInBands, selectivity } from "./private-terms";
import { type ReadCohort } from "../lists/read-cohort";
import { fitSharedLuck } from "./shared-luck";

/** The models are fitted on this many generated applicants. */
export const GENERATED = 30_000;
/** Where programs are many, only some of them get lists: about this many pairs of person and program. */
const LISTED_PAIRS = 20_000_000;
/** The relative claims on the budget. */
export const CLAIMS = {
  size: 0.2,
  applicants: 36,
  score: 10,
  sharedLuck: 0.5,
  demand: 12,
  selectivity: 6,
  tables: 8,
  column: 4,
};

/** What follows from column names and the domain alone. */
export interface Plan {
  readonly longest: number;
  readonly domain: Domain;
  readonly described: readonly string[];
  readonly score?: string;
  readonly applications: readonly string[];
  readonly outcomes: readonly string[];
}

/** One choice of each person who has more than `skipped`, picked by `below` among those after them. */
function oneChoice(
  { start, program }: Lists,
  skipped: number,
  below: (bound: number) => number,
): Omit<Pairs, "position"> & { at: Int32Array } {
  const applicant = start
    .subarray(1)
    .map((end, i) => (end - start[i] > skipped ? i : -1))
    .filter((i) => i >= 0);
  const at = applicant.map((i) => start[i] + skipped + below(start[i + 1] - start[i] - skipped));
  return { applicant, at, program: at.map((c) => program[c]) };
}

/** A private fit in progress, with real and generated people side by side. */
export class PrivateFit {
  private readonly secure = new SecureRandom();
  readonly programs: Levelled[];
  private readonly drawn: Lists;

  constructor(
    private readonly cohort: ReadCohort,
    private readonly plan: Plan,
    private readonly people: {
      readonly real: Levelled[];
      readonly generated: Levelled[];
      readonly table: Table;
    },
    private readonly context: {
      programs: Levelled[];
      seats: Float64Array;
      claim: (weight: number) => NoiseBudget;
      pause: () => Promise<void>;
      random: Random;
    },
  ) {
    this.programs = context.programs;
    const listed = Math.min(
      GENERATED,
      Math.max(GENERATED / 4, Math.ceil(LISTED_PAIRS / context.seats.length)),
    );
    this.drawn = emptyLists(take(people.table, sequence(listed)), context.seats.length);
  }

  /** Fits the score at each person's first choice, whose band then joins their terms, and how far their other scores agree. */
  score(name: string): Pick<MarginalModel, "score" | "sharedLuck"> {
    const { cohort, people } = this;
    const { claim, random } = this.context;
    const { start, rows } = cohort.lists;
    const scoresAt = (position: number): Table => {
      const picked = start
        .subarray(1)
        .map((end, i) => (start[i] + position < end ? rows[start[i] + position] : -1));
      return new Table([[name, takeColumn(columnOf(cohort.choices.table, name), picked)]]);
    };
    const atFirst = scoresAt(0);
    const generated = { terms: [...people.generated], count: GENERATED };
    const score = this.column(
      atFirst,
      name,
      { ...people, count: GENERATED },
      CLAIMS.score,
      (i) => start[i] === start[i + 1],
    );
    const domain = domainOf(this.plan.domain, name);
    const real = [bandsIn(score, atFirst, domain), bandsIn(score, scoresAt(1), domain)] as const;
    return {
      score,
      sharedLuck: fitSharedLuck(score, real, generated, claim(CLAIMS.sharedLuck), random),
    };
  }

  /** Fits a column, and adds its bands to the terms of the real and of the generated. */
  private column(
    table: Table,
    name: string,
    terms: { real: Levelled[]; generated: Levelled[]; count: number },
    weight: number,
    absent?: (row: number) => boolean,
  ): AdditiveColumn {
    const { claim, random } = this.context;
    const source = { table, name, domain: domainOf(this.plan.domain, name), absent };
    const { column, bands } = fitAdditive(source, terms, claim(weight), random);
    terms.generated.push(
      drawAdditive(column, terms.generated, normals(terms.count, random), random).bands,
    );
    terms.real.push(bands);
    return column;
  }

  /** Each program's noisy number of first and of later choices. */
  private demand(): [first: Float64Array, later: Float64Array] {
    const { choices } = this.cohort;
    const { seats, claim } = this.context;
    const measure = (
      step: string,
      isCounted: (position: number) => boolean,
      most: number,
    ): Noisy => {
      const counts = tally(
        choices.program.filter((_, c) => isCounted(choices.position[c])),
        seats.length,
      );
      const budget = claim(CLAIMS.demand / 2);
      const noisy = budget.measure(step, counts, 1, { l1: most, l2: Math.sqrt(most) });
      // Few later choices may only mean short lists.
      if (isCounted(0)) checkNoise(budget, `the ${step}`, noisy);
      return noisy;
    };
    const sizes = seats.map((count) => count + 1);
    const noisy = measure(
      "later choices by program",
      (position) => position > 0,
      Math.max(this.plan.longest - 1, 1),
    );
    const later = shrunk(noisy, scaledInBands(sizes, noisy.values, sizes));
    // First choices favor the crowded programs more than later ones do.
    const first = measure("first choices by program", (position) => position === 0, 1);
    const crowding = later.map((count, j) => count / sizes[j]);
    return [shrunk(first, scaledInBands(later, first.values, crowding)), later];
  }

  /** Fits the first and the later choices, and draws lists for the generated people. */
  async lists(): Promise<Pick<MarginalModel, "first" | "later" | "order">> {
    const { cohort, people, programs } = this;
    const { claim, pause, random } = this.context;
    const { start, program } = cohort.lists;
    const demand = this.demand();
    if (this.plan.score !== undefined) {
      const listings = demand[0].map((count, j) => count + demand[1][j]);
      programs.push(
        selectivity(
          cohort.lists,
          people.real[people.real.length - 1],
          listings,
          this.plan.longest,
          claim(CLAIMS.selectivity),
        ),
      );
    }
    const fit = async (
      stage: string,
      real: Parameters<typeof fitChoices>[1],
      wanted: Float64Array,
      generated: Levelled[],
    ): Promise<ChoiceModel> => {
      let model: ChoiceModel | undefined;
      for (model of fitChoices(
        stage,
        real,
        { wanted, people: generated, programs },
        claim(CLAIMS.tables),
        random,
      ))
        await pause();
      return model!;
    };
    const top = oneChoice(cohort.lists, 0, () => 0);
    const first = await fit(
      "first choices",
      { terms: takeTerms(people.real, top.applicant), program: top.program },
      demand[0],
      people.generated,
    );
    const firsts = drawFirst(
      first,
      people.generated,
      programs,
      this.drawn.start.length - 1,
      random,
    );
    const next = oneChoice(cohort.lists, 1, (bound) => this.secure.index(bound));
    const terms = pairTerms(people.real, programs, {
      applicant: next.applicant,
      program: next.applicant.map((i) => program[start[i]]),
    });
    const later = await fit("later choices", { terms, program: next.program }, demand[1], [
      ...takeTerms(people.generated, sequence(firsts.length)),
      ...takeTerms(programs, firsts),
    ]);
    drawLater(this.drawn, firsts, later, people.generated, programs, random);
    return { first, later, order: demand[0].map((count, j) => Math.log(count / demand[1][j])) };
  }

  /** The other columns of the applications, from one choice of each person. */
  applications(): Promise<AdditiveColumn[]> {
    const { choices, lists } = this.cohort;
    const picked = oneChoice(lists, 0, (bound) => this.secure.index(bound));
    return this.chain(
      this.plan.applications,
      take(
        choices.table,
        picked.at.map((c) => choices.rows[c]),
      ),
      picked,
      () => true,
    );
  }

  /** The outcomes, fitted on the generated people who are said to have enrolled. */
  async outcomes(): Promise<AdditiveColumn[]> {
    const { outcomes } = this.cohort;
    if (!outcomes) return [];
    const enrolled = numbersOf(this.people.table, ENROLLED);
    return this.chain(
      this.plan.outcomes,
      take(outcomes.table, outcomes.rows),
      outcomes,
      (i) => enrolled[i] === 1,
    );
  }

  private async chain(
    names: readonly string[],
    table: Table,
    pairs: Omit<Pairs, "position">,
    counts: (i: number) => boolean,
  ): Promise<AdditiveColumn[]> {
    const { pause, random } = this.context;
    const picked = oneChoice(this.drawn, 0, (bound) => random.integer(bound));
    let some = {
      applicant: picked.applicant.filter(counts),
      program: picked.program.filter((_, k) => counts(picked.applicant[k])),
    };
    if (some.applicant.length === 0)
      some = { applicant: Int32Array.of(0), program: Int32Array.of(0) };
    const terms = {
      real: pairTerms(this.people.real, this.programs, pairs),
      generated: pairTerms(this.people.generated, this.programs, some),
      count: some.applicant.length,
    };
    const columns: AdditiveColumn[] = [];
    for (const name of names) {
      columns.push(this.column(table, name, terms, CLAIMS.column));
      await pause();
    }
    return columns;
  }
}
