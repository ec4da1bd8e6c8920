import { type Table, toTable } from "@adm/core";
import {
  checked,
  finiteNumber,
  formatNumber,
  formatPercent,
  plural,
  Printable,
} from "@adm/core/authoring";
import { describeLeftOut, type LeftOut } from "@adm/core/formula";
import { formatEstimates } from "@adm/core/model";
import * as v from "valibot";
import { coefficientVector } from "../models/utility-model";
import { type Moments, NO_VIOLATION } from "./moments";

/** One term's place in the confidence set. */
export type TermBounds = {
  readonly term: string;
  readonly estimate: number;
  readonly lower: number;
  readonly upper: number;
};

interface Parts {
  readonly level: number;
  readonly rows: readonly TermBounds[];
  /** The terms that the moments depend on, in their order there. */
  readonly varying: readonly string[];
  readonly least: number;
  readonly critical: number;
  readonly isEmpty: boolean;
  readonly leftOut: LeftOut;
  /** The terms that rest on fewer than 5 people, which are not printed. */
  readonly withheld: readonly string[];
}

/** A confidence set for the coefficients of utility, from moment inequalities. */
export class PreferenceBounds extends Printable {
  /** `"empty"` if the test rejects every value, and `"unbounded"` if some term has no bound on a side. */
  readonly status: "bounded" | "unbounded" | "empty";
  readonly level: number;
  /** The ends of the set for each term: infinite where there is none, and NaN if the set is empty. */
  readonly lower: Readonly<Record<string, number>>;
  readonly upper: Readonly<Record<string, number>>;
  /** The coefficients at which the objective is least; NaN where a whole region breaks no inequality. */
  readonly coefficients: Readonly<Record<string, number>>;
  /** That least value, and the most that the test would accept there. */
  readonly objective: number;
  readonly criticalValue: number;
  readonly momentCount: number;
  readonly leftOut: LeftOut;

  constructor(
    private readonly parts: Parts,
    private readonly moments: Moments,
  ) {
    super();
    const { rows } = parts;
    const byTerm = (key: "estimate" | "lower" | "upper"): Record<string, number> =>
      Object.fromEntries(rows.map((row) => [row.term, row[key]]));
    const isBounded = rows.every(({ lower, upper }) => Number.isFinite(upper - lower));
    this.status = parts.isEmpty ? "empty" : isBounded ? "bounded" : "unbounded";
    this.level = parts.level;
    this.lower = byTerm("lower");
    this.upper = byTerm("upper");
    this.coefficients = byTerm("estimate");
    this.objective = parts.least;
    this.criticalValue = parts.critical;
    this.momentCount = moments.count;
    this.leftOut = parts.leftOut;
  }

  /** Tests a whole set of coefficients, in which a term left out counts 0. */
  test(coefficients: Readonly<Record<string, number>>): {
    objective: number;
    criticalValue: number;
    accepted: boolean;
  } {
    const terms = this.parts.rows.map(({ term }) => term);
    const all = coefficientVector(
      terms,
      checked(v.record(v.string(), finiteNumber()), coefficients, "test"),
    );
    const beta = Float64Array.from(this.parts.varying, (term) => all[terms.indexOf(term)]);
    const objective = this.moments.objective(beta);
    const criticalValue = this.moments.critical(beta);
    return {
      objective,
      criticalValue,
      accepted: objective < NO_VIOLATION || objective <= criticalValue,
    };
  }

  /** A row for each term: `term`, `estimate`, `lower`, `upper`. */
  tidy(): Table<TermBounds> {
    return toTable(this.parts.rows);
  }

  /** The bounds that print, without anybody's lists. */
  toJSON(): object {
    const { status, level, objective, criticalValue, momentCount } = this;
    const bounds = this.parts.rows.filter(({ term }) => !this.parts.withheld.includes(term));
    return { status, level, bounds, objective, criticalValue, momentCount };
  }

  override toString(): string {
    const verdict = {
      bounded: "",
      unbounded: "The set is unbounded: the lists say too little about some terms.",
      empty: `The set is empty: the least objective, ${formatNumber(this.objective)}, is above the critical ${formatNumber(this.criticalValue)}. The data rejects the model or its assumptions.`,
    }[this.status];
    const heading = `${formatPercent(this.level)} confidence set from ${plural(this.momentCount, "moment")}`;
    return [
      heading,
      formatEstimates(this.tidy(), this.parts.withheld),
      verdict,
      describeLeftOut(this.leftOut),
    ]
      .filter(Boolean)
      .join("\n");
  }
}
