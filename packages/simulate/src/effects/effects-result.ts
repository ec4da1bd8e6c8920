import {
  AdmError,
  type Data,
  type EstimateRow,
  type Model,
  type ProgramEffect,
  type Saved,
  type Table,
  toTable,
} from "@adm/core";
import {
  codesIn,
  formatNumber,
  formatTable,
  idColumn,
  labelsOf,
  numberColumn,
  plural,
  Printable,
  save,
  tableOf,
  tableOfRows,
} from "@adm/core/authoring";
import { FEWEST_PEOPLE } from "@adm/core/formula";
import { ParametricEstimates } from "@adm/core/model";
import { roundToStep } from "@adm/core/numeric";
import type { BalanceRow, CausalEffect } from "./comparisons";
import { BY_CUTOFF, type Experiments } from "./experiments";

export const KIND = "admission-effects";
/** A first stage whose squared t statistic is below this is weak. */
const WEAK = 10;

/** The applicants whose offer chance could have given or taken away. */
export interface AtRisk {
  /** All of them. Some are at risk in both ways. */
  readonly total: number;
  /** Those of them who had an offer. */
  readonly offered: number;
  /** Those whom some lotteries give an offer and others do not. */
  readonly byLottery: number;
  /** Those whose offer turned on a cutoff near their score. */
  readonly byCutoff: number;
}

/** How often the outcome is unknown among those at risk. */
export interface Attrition {
  /** How many of them lack it. */
  readonly missing: number;
  /** The effect of an offer on the share who lack it. Away from 0, the two sides may no longer be alike. */
  readonly difference: CausalEffect;
}

/** One applicant's chance of an offer. */
export type ChanceRow = {
  /** The applicant's id. */
  readonly applicant: string;
  /** 1 for an offer at a treated program. */
  readonly offer: number;
  /** The share of lotteries that give one, with the scores as they were. */
  readonly lotteryChance: number;
  /** 1 where a near cutoff decided it. */
  readonly nearCutoff: number;
};

export interface EffectsContent {
  readonly outcome: string;
  readonly programs: readonly string[];
  readonly level: number;
  readonly bandwidth?: number;
  readonly cluster?: string;
  readonly applicants: number;
  readonly atRisk: AtRisk;
  readonly offer: CausalEffect;
  readonly enrollment?: CausalEffect;
  readonly takeUp?: CausalEffect;
  readonly naive?: CausalEffect;
  readonly attrition: Attrition;
  readonly balance: readonly BalanceRow[];
  readonly seeded: boolean;
  readonly unused: readonly string[];
}

interface People extends Pick<Experiments, "chance" | "risk"> {
  readonly applicantIds: readonly string[];
  readonly offer: Float64Array;
}

/** The traits that differ at the 5% level, with Bonferroni's allowance for their number. */
function unbalancedIn({ balance }: EffectsContent): BalanceRow[] {
  return balance.filter(({ pValue }) => pValue * balance.length < 0.05);
}

function isSelective({ difference }: Attrition): boolean {
  return difference.pValue < 0.05;
}

function notesOf(content: EffectsContent): string[] {
  const { attrition, takeUp, seeded, unused } = content;
  const unbalanced = unbalancedIn(content);
  const strength = takeUp ? (takeUp.estimate / takeUp.standardError) ** 2 : Infinity;
  return [
    ...unused.map((clause) => `In this estimate, ${clause}.`),
    seeded &&
      'The offers are those of the lottery that "seed" draws. For a real round, give its numbers as the policy\'s "lottery", or its offers as "official".',
    unbalanced.length > 0 &&
      `Offers are not balanced in ${unbalanced.map(({ trait }) => trait).join(", ")}. If that was fixed before the match, the policy may not be the real one.`,
    isSelective(attrition) &&
      "An offer changes whose outcome is known, so the estimates may be biased.",
    strength < WEAK &&
      `An offer barely changes enrollment (F = ${formatNumber(strength, 2)}), so the interval of the enrollment effect is not to be trusted.`,
  ].filter((note) => note !== false);
}

/** What is printed and saved: no count in it can be shown to be of a few people. */
function withRoundCounts(content: EffectsContent): EffectsContent {
  const round = (count: number): number => roundToStep(count, FEWEST_PEOPLE);
  const { total, offered, byLottery, byCutoff } = content.atRisk;
  return {
    ...content,
    applicants: round(content.applicants),
    atRisk: {
      total: round(total),
      offered: round(offered),
      byLottery: round(byLottery),
      byCutoff: round(byCutoff),
    },
    attrition: { ...content.attrition, missing: round(content.attrition.missing) },
  };
}

function inWords({ estimate, interval: [low, high] }: CausalEffect): string {
  return `${formatNumber(estimate, 3)} (${formatNumber(low, 3)} to ${formatNumber(high, 3)})`;
}

/** The effects of admission to some programs, as {@link admissionEffects} returns them. */
export class AdmissionEffects extends Printable implements Model {
  /** What {@link loadAdmissionEffects} opens. */
  readonly kind = KIND;
  readonly outcome: string;
  readonly inputs: readonly string[] = ["program"];
  /** The ids of the treated programs. */
  readonly programs: readonly string[];
  /** The effect of an offer, for those at risk. */
  readonly offer: CausalEffect;
  /** The effect of enrolling, for those at risk who enroll only if offered. It needs `enrolled`. */
  readonly enrollment?: CausalEffect;
  /** The effect of an offer on the share who enroll. It needs `enrolled`. */
  readonly takeUp?: CausalEffect;
  /** The plain gap between those offered and the other applicants, which selection biases. */
  readonly naive?: CausalEffect;
  /** `offer.estimate`. */
  readonly estimate: number;
  /** `offer.standardError`. */
  readonly standardError: number;
  /** `offer.interval`. */
  readonly interval: readonly [low: number, high: number];
  /** The level of the intervals. */
  readonly level: number;
  readonly effect: ProgramEffect;
  /** How many listed a treated program. */
  readonly applicants: number;
  /** How many of them the estimates rest on. */
  readonly atRisk: AtRisk;
  /** A row for each earlier trait that varies among those at risk. */
  readonly balance: Table<BalanceRow>;
  /** How often the outcome is unknown. */
  readonly attrition: Attrition;
  /** The estimates of `offer` and of any `enrollment`. */
  readonly coefficients: Readonly<Record<string, number>>;
  /** Their standard errors. */
  readonly standardErrors: Readonly<Record<string, number>>;
  /** The number at risk whose outcome is known. */
  readonly rowCount: number;
  /** The kind of standard errors, in words. */
  readonly errors: string;
  /** What a reader must know to trust the estimates. */
  readonly notes: readonly string[];
  readonly #content: EffectsContent;
  readonly #people?: People;

  /** @internal */
  constructor(content: EffectsContent, people?: People) {
    super();
    const { offer, enrollment, atRisk, attrition, cluster } = content;
    const terms = Object.entries({ offer, ...(enrollment && { enrollment }) });
    const byTerm = (key: "estimate" | "standardError"): Record<string, number> =>
      Object.freeze(Object.fromEntries(terms.map(([term, effect]) => [term, effect[key]])));
    this.outcome = content.outcome;
    this.programs = content.programs;
    this.offer = offer;
    this.enrollment = enrollment;
    this.takeUp = content.takeUp;
    this.naive = content.naive;
    this.estimate = offer.estimate;
    this.standardError = offer.standardError;
    this.interval = offer.interval;
    this.level = content.level;
    const doubtful = unbalancedIn(content).length > 0 || isSelective(attrition);
    this.effect = { ...offer, programs: content.programs, bandwidth: content.bandwidth, doubtful };
    this.applicants = content.applicants;
    this.atRisk = atRisk;
    this.balance = tableOfRows(
      ["trait", "raw", "rawPValue", "difference", "standardError", "pValue"],
      content.balance,
    );
    this.attrition = attrition;
    this.coefficients = byTerm("estimate");
    this.standardErrors = byTerm("standardError");
    this.rowCount = atRisk.total - attrition.missing;
    this.errors = cluster ? `clustered by ${cluster}` : "robust";
    this.notes = notesOf(content);
    this.#content = content;
    this.#people = people;
  }

  /** A row for each applicant. It is for the analyst: it is neither printed nor saved. */
  get chances(): Table<ChanceRow> {
    if (!this.#people)
      throw new AdmError("invalid-saved", "Loaded effects hold no applicant's chance.");
    const { applicantIds, offer, chance, risk } = this.#people;
    return tableOf<ChanceRow>({
      applicant: idColumn(applicantIds),
      offer: numberColumn(offer),
      lotteryChance: numberColumn(chance),
      nearCutoff: numberColumn(Float64Array.from(risk, (kinds) => (kinds & BY_CUTOFF ? 1 : 0))),
    });
  }

  /** What an offer at each row's `program` adds to the outcome: its effect if that is treated, and else 0. */
  predict(data: Data): Float64Array {
    const programs = labelsOf(toTable(data, { only: ["program"] }), "program");
    return Float64Array.from(codesIn(programs, this.programs), (at) =>
      at < 0 ? 0 : this.estimate,
    );
  }

  /** A row for the offer, and one for enrolling if that was estimated. */
  tidy(options: { readonly level?: number } = {}): Table<EstimateRow> {
    const errors = Object.values(this.standardErrors);
    return new ParametricEstimates({
      terms: Object.keys(this.coefficients),
      estimates: Float64Array.from(Object.values(this.coefficients)),
      covariance: Float64Array.from(
        errors.flatMap((a, i) => errors.map((_, j) => (i === j ? a * a : NaN))),
      ),
      degreesOfFreedom: this.offer.degreesOfFreedom,
    }).tidy({ level: this.level, ...options });
  }

  /** The estimates, with counts rounded to 5 and without any applicant, for {@link loadAdmissionEffects}. */
  toJSON(): Saved {
    return save(KIND, 1, withRoundCounts(this.#content));
  }

  override toString(): string {
    const { atRisk, attrition, applicants, takeUp, naive } = withRoundCounts(this.#content);
    const { balance } = this;
    const about = (count: number): string =>
      count === 0 ? "none or a few" : `about ${count.toLocaleString("en-US")}`;
    const ways = `${about(atRisk.byLottery)} by lottery, ${about(atRisk.byCutoff)} near a cutoff`;
    return [
      `Effects on ${this.outcome} of admission to ${plural(this.programs.length, "program")}; standard errors ${this.errors}`,
      `Of ${about(applicants)} applicants who listed a treated program, ${about(atRisk.total)} were at risk (${ways}), and ${about(atRisk.offered)} of those had an offer.`,
      `\n${formatTable(this.tidy())}\n`,
      takeUp && `An offer raises the share who enroll by ${inWords(takeUp)}.`,
      naive &&
        `Without the chances, the gap between those with and without an offer is ${inWords(naive)}.`,
      attrition.missing === 0
        ? "All or nearly all of those at risk have an outcome."
        : `Of those at risk, ${about(attrition.missing)} have no outcome; an offer changes that share by ${inWords(attrition.difference)}.`,
      balance.rowCount > 0 &&
        `\nBalance of earlier traits, without and with the chances:\n${formatTable(balance)}\n`,
      ...this.notes,
    ]
      .filter(Boolean)
      .join("\n")
      .trimEnd();
  }
}
