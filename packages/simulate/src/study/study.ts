import type { Matching, StudySummary, Table } from "@adm/core";
import { unknownName } from "@adm/core/authoring";
import type { AllocationAudit } from "@adm/matching";
import type {
  StudyCausalRow,
  StudyDisplacementRow,
  StudyEffectRow,
  StudyFlowRow,
  StudyGroupRow,
  StudyOutcomeRow,
  StudyParityRow,
  StudyPassMarkRow,
  StudyPlacementRow,
  StudyPredictedScoreRow,
  StudyProgramRow,
  StudyRankRow,
  StudyRepresentationRow,
  StudySegregationRow,
  StudyTotalRow,
} from "../figures/row-types";
import { internalSummary, publicSummary } from "../publish/summary";
import { displacementTable, segregationTable } from "../tables/between-groups";
import {
  effectTable,
  groupTable,
  parityTable,
  passMarkTable,
  rankTable,
  totalTable,
} from "../tables/by-group";
import { outcomeTable, placementTable, predictedScoreTable } from "../tables/by-person";
import { flowTable, programTable, representationTable } from "../tables/by-program";
import { causalTable } from "../tables/causal-changes";
import type { Findings } from "../cohort/findings";
import { SummarizedStudy } from "./saved-study";

/**
 * The result of `comparePolicies`. Its tables and `internal` are exact, and are for the analyst alone: they can
 * describe single people. `summary`, the printed form and `toJSON()` are safe to publish. Each is
 * worked out on first use.
 */
export class Study<
  PolicyName extends string = string,
  OutcomeName extends string = never,
> extends SummarizedStudy {
  readonly #findings: Findings;
  readonly #kept = new Map<unknown, unknown>();

  /** @internal */
  constructor(findings: Findings) {
    super();
    this.#findings = findings;
  }

  #once<Value>(make: (findings: Findings) => Value): Value {
    if (!this.#kept.has(make)) this.#kept.set(make, make(this.#findings));
    return this.#kept.get(make) as Value;
  }

  get summary(): StudySummary {
    return this.#once(publicSummary);
  }

  /** The same aggregates, exact and with each program's details. They can describe single people. */
  get internal(): StudySummary {
    return this.#once(internalSummary);
  }

  /** `applicant`, then each policy's program, which is null for the unplaced. */
  get placements(): Table<StudyPlacementRow<PolicyName>> {
    return this.#once(placementTable) as Table<StudyPlacementRow<PolicyName>>;
  }

  /** A row for each policy: the placed, first choices, mean rank, winners, losers, envy and outcomes. */
  get totals(): Table<StudyTotalRow<OutcomeName>> {
    return this.#once(totalTable) as Table<StudyTotalRow<OutcomeName>>;
  }

  /** The same figures for each `policy`, `grouping` and `level`. */
  get groups(): Table<StudyGroupRow<OutcomeName>> {
    return this.#once(groupTable) as Table<StudyGroupRow<OutcomeName>>;
  }

  /** The `people` who got each `rank` (null is no place), and their `share`, overall and by group. */
  get ranks(): Table<StudyRankRow> {
    return this.#once(rankTable);
  }

  /** For each policy, grouping and `measure`, the `gap` between its `highest` and `lowest` group, and their `ratio`. */
  get parity(): Table<StudyParityRow> {
    return this.#once(parityTable);
  }

  /** For each policy and grouping, the dissimilarity `index` across programs: 0 for the same mix in each, 1 for no mixing. */
  get segregation(): Table<StudySegregationRow> {
    return segregationTable(this.internal);
  }

  /** The `people` of a `displaced` group who do worse, and whose seats are taken `by` a group. */
  get displacements(): Table<StudyDisplacementRow> {
    return displacementTable(this.internal);
  }

  /** For each policy and program: `seats`, `admitted`, `entered`, `left`, `cutoff` and `cutoffChange`. */
  get programs(): Table<StudyProgramRow> {
    return this.#once(programTable);
  }

  /** The `people` who move `from` one program under the baseline `to` another; null is no place. */
  get flows(): Table<StudyFlowRow> {
    return this.#once(flowTable);
  }

  /** Each group's `share` of each program's `admitted`, beside its `cohortShare`. */
  get representation(): Table<StudyRepresentationRow> {
    return this.#once(representationTable);
  }

  /** Every difference from the baseline with its intervals; empty without `replicates`. */
  get effects(): Table<StudyEffectRow> {
    return this.#once(effectTable);
  }

  /** For each policy, outcome and placed applicant: what is `predicted`, and whether it is `extrapolated`. */
  get outcomes(): Table<StudyOutcomeRow> {
    return this.#once(outcomeTable);
  }

  /**
   * For each outcome that is an effect of admission, each policy and each group: who is `entering` and
   * `leaving` its programs, and the `change` in the outcome's sum, from `lower` to `upper`. That outcome's
   * column in `totals` and `groups` is what the offers there add, as a mean among the placed.
   */
  get causalChanges(): Table<StudyCausalRow> {
    return causalTable(this.internal);
  }

  /** Each applicant's `predicted` and `real` score, and whether it is `crossing` the pass mark. */
  get predictedScores(): Table<StudyPredictedScoreRow> {
    return this.#once(predictedScoreTable);
  }

  /** How many are `passing`, `newlyPassing` and `newlyFailing` by each predicted score, overall and by group. */
  get passMarks(): Table<StudyPassMarkRow> {
    return this.#once(passMarkTable);
  }

  /** Why the baseline differs from the `official` offers, for each applicant and by cause; undefined without them. */
  get audit(): AllocationAudit | undefined {
    return this.#findings.official?.audit;
  }

  /**
   * One policy's matching, the baseline's by default.
   *
   * @example
   * study.matching("noExam").explain("A17");
   */
  matching(policy: string = this.#findings.names[0]): Matching {
    const { names, runs } = this.#findings;
    if (names.includes(policy)) return runs[names.indexOf(policy)].matching;
    throw unknownName("The study has no policy", policy, names);
  }
}
