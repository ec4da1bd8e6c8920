import { AdmError } from "@adm/core";
import { checked, formatNumber, optionsSchema, plural, wholeNumber } from "@adm/core/authoring";
import { estimateEntries, ParametricEstimates, type ParametricModel } from "@adm/core/model";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import { type AndersonRubin, andersonRubin, type ReducedForm } from "./anderson-rubin";

/** Staiger and Stock's rule of thumb ("Instrumental Variables Regression with Weak Instruments"). */
const LEAST_STRONG_F = 10;
/** With more instruments the search for the interval takes too long to be part of printing. */
const MOST_PRINTED = 100;

/** The test that all instruments give the same answer. A small p-value speaks against at least one. */
export interface Overidentification {
  /** Sargan's under iid errors, and Hansen's under robust or clustered ones. */
  readonly test: "Sargan" | "Hansen";
  /** Chi-square; NaN where the clusters are too few for the instruments. */
  readonly statistic: number;
  /** The instruments less the instrumented terms. */
  readonly degreesOfFreedom: number;
  /** The chance of so large a statistic if all the instruments are valid. */
  readonly pValue: number;
}

/** What a fit keeps of its first stages, as plain data. */
export interface InstrumentParts {
  /** The controls and then the instruments. */
  readonly terms: readonly string[];
  readonly firstStages: readonly {
    readonly term: string;
    readonly estimates: Float64Array;
    readonly covariance: Float64Array;
    readonly degreesOfFreedom: number;
    readonly f: number;
    readonly conditionalF: number;
  }[];
  readonly overidentification?: Overidentification;
  readonly reducedForm?: ReducedForm;
}

export function instrumentsSchema(): v.GenericSchema<InstrumentParts> {
  const { terms, ...estimates } = estimateEntries();
  const figure = v.union([v.number(), v.nan()]);
  const parts = (count: number): v.GenericSchema<Float64Array[]> =>
    v.pipe(v.array(v.instance(Float64Array)), v.length(count));
  const fits = ({ coefficients: [first, second], covariance }: ReducedForm): boolean =>
    first.length === second.length &&
    covariance.every(({ length }) => length === first.length ** 2);
  const reduced: v.GenericSchema<ReducedForm> = v.object({
    coefficients: parts(2),
    covariance: parts(3),
  });
  return v.object({
    terms,
    firstStages: v.array(
      v.object({ term: v.string(), ...estimates, f: figure, conditionalF: figure }),
    ),
    overidentification: v.optional(
      v.object({
        test: v.picklist(["Sargan", "Hansen"]),
        statistic: figure,
        degreesOfFreedom: wholeNumber(1),
        pValue: figure,
      }),
    ),
    reducedForm: v.optional(v.pipe(reduced, v.check(fits, "its parts differ in size."))),
  });
}

function weakTerms({ firstStages }: InstrumentParts): string[] {
  return firstStages.flatMap(({ term, conditionalF }) =>
    conditionalF >= LEAST_STRONG_F ? [] : term,
  );
}

/** A warning if any term's instruments are weak. It names none that is `withheld`. */
export function weaknessNotes(parts: InstrumentParts, withheld: readonly string[] = []): string[] {
  const weak = weakTerms(parts);
  if (weak.length === 0) return [];
  const named = weak.some((term) => withheld.includes(term))
    ? plural(weak.length, "term")
    : weak.join(", ");
  const [statistic, advice] =
    parts.firstStages.length > 1
      ? ["conditional F", "The instruments do not tell the instrumented terms apart."]
      : ["first-stage F", "Go by the Anderson–Rubin interval."];
  const verdict = parts.firstStages.some(({ f }) => Number.isNaN(f))
    ? "cannot be estimated from so few clusters or rows"
    : `is under ${LEAST_STRONG_F}`;
  return [
    `Weak instruments: the ${statistic} of ${named} ${verdict}, so the estimates and standard errors mislead. ${advice}`,
  ];
}

/** The first stages and tests of a fit with instruments. */
export class InstrumentReport {
  readonly firstStages: Readonly<Record<string, ParametricEstimates>>;
  readonly firstStageF: Readonly<Record<string, number>>;
  readonly conditionalF: Readonly<Record<string, number>>;
  readonly weak: readonly string[];

  constructor(
    private readonly parts: InstrumentParts,
    private readonly fit: ParametricModel,
  ) {
    const { terms, firstStages } = parts;
    const others = fit.terms.filter((term) => !terms.includes(term));
    if (others.join("\n") !== firstStages.map(({ term }) => term).join("\n"))
      throw new AdmError("invalid-saved", "Saved ols: its first stages do not fit its terms.");
    const byTerm = <Value>(
      value: (stage: (typeof firstStages)[number]) => Value,
    ): Record<string, Value> =>
      Object.freeze(Object.fromEntries(firstStages.map((stage) => [stage.term, value(stage)])));
    this.firstStages = byTerm(
      (stage) => new ParametricEstimates({ ...stage, terms, withheld: fit.withheld }),
    );
    this.firstStageF = byTerm(({ f }) => f);
    this.conditionalF = byTerm(({ conditionalF }) => conditionalF);
    this.weak = weakTerms(parts);
  }

  andersonRubin(options: { readonly level?: number }): AndersonRubin {
    const { level } = checked(optionsSchema({ level: levelOption() }), options, "andersonRubin");
    const { reducedForm, firstStages } = this.parts;
    if (!reducedForm) {
      const message = `andersonRubin: it takes one instrumented term, and the fit has ${firstStages.length}.`;
      throw new AdmError("invalid-option", message);
    }
    const [{ term, degreesOfFreedom }] = firstStages;
    const [estimate, standardError] = [this.fit.coefficients[term], this.fit.standardErrors[term]];
    return andersonRubin(reducedForm, { term, estimate, standardError, degreesOfFreedom }, level);
  }

  /** The figures that a table of regressions shows. */
  statistics(): Record<string, number> {
    const { firstStages, overidentification } = this.parts;
    const isSingle = firstStages.length === 1;
    const figures = this.shownStages().flatMap(({ term, f, conditionalF }) =>
      isSingle
        ? [["First-stage F", f]]
        : [
            [`First-stage F, ${term}`, f],
            [`Conditional F, ${term}`, conditionalF],
          ],
    );
    if (overidentification)
      figures.push([`${overidentification.test} p-value`, overidentification.pValue]);
    return Object.fromEntries(figures);
  }

  /** The lines that print below the estimates. */
  lines(): string[] {
    const { firstStages, overidentification: test, reducedForm } = this.parts;
    const stages = this.shownStages().map(({ term, f, conditionalF }) => {
      const more = firstStages.length > 1 ? `; conditional F ${formatNumber(conditionalF)}` : "";
      return `First stage of ${term}: F ${formatNumber(f)}${more}`;
    });
    const isQuick = reducedForm && reducedForm.coefficients[0].length <= MOST_PRINTED;
    return [
      ...stages,
      isQuick && stages.length > 0 ? String(this.andersonRubin({})) : "",
      test
        ? `${test.test}'s test of overidentification: χ²(${test.degreesOfFreedom}) = ${formatNumber(test.statistic)}, p = ${formatNumber(test.pValue, 3)}`
        : "",
    ];
  }

  private shownStages(): InstrumentParts["firstStages"] {
    return this.parts.firstStages.filter(({ term }) => !this.fit.withheld.includes(term));
  }
}
