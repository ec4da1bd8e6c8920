import {
  AdmError,
  type Data,
  type Market,
  type Model,
  type Saved,
  type Table,
  toTable,
} from "@adm/core";
import {
  codesIn,
  finiteNumber,
  idColumn,
  labelsOf,
  plural,
  Printable,
  quote,
  restore,
  save,
  savedTable,
  wholeNumber,
} from "@adm/core/authoring";
import {
  denseColumns,
  encodeRows,
  type Encoding,
  encodingSchema,
  INTERCEPT,
} from "@adm/core/formula";
import {
  formatEstimates,
  isConfidential,
  refuseRareLevels,
  type SaveOptions,
} from "@adm/core/model";
import * as v from "valibot";
import type { MarketData } from "../allocation/market/create-market";
import type { CapacityRow, CommonSchemeRow, SchemeRow } from "./findings";
import { lacking, readRecords, type RecordColumns, recordedMarket } from "./records";

const KIND = "inferred-rules";

/** The recovered rules as plain data. Pool `p × K + k` is quota `k` at program `p`. */
export interface PointSchemes {
  readonly encoding: Encoding;
  readonly columns: RecordColumns;
  readonly programs: readonly string[];
  readonly quotas: readonly string[];
  /** The terms' weights for each pool, and then for each quota's common scheme. */
  readonly weights: Float64Array;
  /** The capacity of each pool. */
  readonly seats: Int32Array;
}

type Findings = Pick<
  InferredRules,
  "schemes" | "common" | "capacities" | "offers" | "reproduced" | "notes"
>;

/** The points of each row, from its program's scheme in its quota. An unknown program uses the common scheme. */
export function pointsOf(
  { encoding, columns, programs, quotas, weights }: PointSchemes,
  data: Data,
): Float64Array {
  const table = toTable(data);
  const encoded = encodeRows(encoding, table);
  const terms = denseColumns(encoded).filter((_, j) => encoded.terms[j] !== INTERCEPT);
  const named = labelsOf(table, "program");
  const program = codesIn(named, programs);
  const quota =
    columns.quota === undefined ? undefined : codesIn(labelsOf(table, columns.quota), quotas);
  const points = new Float64Array(table.rowCount);
  for (let row = 0; row < points.length; row++) {
    const k = quota ? quota[row] : 0;
    const at =
      ((program[row] < 0 ? programs.length : program[row]) * quotas.length + k) * terms.length;
    if (k < 0 || named.codes[row] < 0 || encoded.missing[row]) points[row] = NaN;
    else for (let j = 0; j < terms.length; j++) points[row] += weights[at + j] * terms[j][row];
  }
  return points;
}

/** Point schemes and capacities recovered from application records. It holds no person's record. */
export class InferredRules extends Printable implements Model {
  /**
   * A row for each scheme and term: the columns of `by`, `quota`, `term`, `estimate`, and the `lower`
   * and `upper` bounds of the weights that agree with every comparison. A bound is infinite where
   * the records set none, and missing where no weights agree with them all.
   */
  declare readonly schemes: Table<SchemeRow>;
  /** The one scheme for each quota that best explains all programs: `quota`, `term`, `estimate`. */
  declare readonly common: Table<CommonSchemeRow>;
  /**
   * A row for each program and quota: `program`, `quota`, `seats` (those who accepted), `offers`,
   * `refused`, `exact` (0 where nobody was refused, so that `seats` is a lower bound), the offers
   * `reproduced`, and the `contradictions`: the fewest records that its scheme fails to explain.
   */
  declare readonly capacities: Table<CapacityRow>;
  /** The number of applicants with an offer. */
  declare readonly offers: number;
  /** The share of them who get that same offer from deferred acceptance under the recovered rules. */
  declare readonly reproduced: number;
  /** What the records cannot tell, in sentences. */
  declare readonly notes: readonly string[];
  /** The columns that `predict` reads. */
  readonly inputs: readonly string[];

  constructor(
    private readonly rules: PointSchemes,
    findings: Findings,
  ) {
    super();
    Object.assign(this, findings);
    const { quota } = rules.columns;
    this.inputs = [
      ...new Set([
        "program",
        ...(quota === undefined ? [] : [quota]),
        ...encodeRows(rules.encoding, []).formula.inputs,
      ]),
    ];
  }

  /** The points of applications, each a row with its `program`, its quota and the formula's columns. */
  predict(data: Data): Float64Array {
    return Array.isArray(data) && data.length === 0
      ? new Float64Array(0)
      : pointsOf(this.rules, data);
  }

  /** The market of any cohort with the same columns and programs, under the recovered points and capacities. */
  market(data: MarketData): Market {
    const { columns, programs, quotas, seats } = this.rules;
    const records = readRecords(data, columns, this.inputs.slice(1));
    const positions = (
      labels: readonly string[],
      known: readonly string[],
      what: string,
    ): Int32Array => {
      const found = codesIn(idColumn(labels), known);
      if (!found.includes(-1)) return found;
      throw new AdmError(
        "invalid-data",
        `The records that these rules come from have no ${what} ${quote(labels[found.indexOf(-1)])}.`,
      );
    };
    const program = positions(records.market.programIds, programs, "program");
    const quota = positions(records.quotas, quotas, "quota");
    const points = pointsOf(this.rules, records.choices);
    const blank = points.findIndex((value, c) => Number.isNaN(value) && records.quota[c] >= 0);
    if (blank >= 0) throw lacking(records, blank, this.inputs);
    const pools = Array.from(program).flatMap((p) =>
      Array.from(quota, (k) => seats[p * quotas.length + k]),
    );
    return recordedMarket(records, points, Int32Array.from(pools));
  }

  /** What `save()` gives. `JSON.stringify` calls it. */
  toJSON(): Saved {
    return this.save();
  }

  /** The rules as plain JSON. A level that fewer than 5 applicants have is refused. */
  save(options: SaveOptions = {}): Saved {
    if (!isConfidential(options)) refuseRareLevels("These rules", this.rules.encoding);
    const { rules, schemes, common, capacities, offers, reproduced, notes } = this;
    return save(KIND, 1, {
      rules,
      findings: { schemes, common, capacities, offers, reproduced, notes },
    });
  }

  override toString(): string {
    return [
      `The recovered rules reproduce ${(Math.floor(1e4 * this.reproduced) / 100).toFixed(2)}% of ${plural(this.offers, "offer")}.`,
      `Scheme common to ${plural(this.rules.programs.length, "program")}:`,
      formatEstimates(this.common, this.rules.encoding.rare?.terms ?? []),
      ...this.notes,
    ].join("\n");
  }
}

function isCoherent({ encoding, programs, quotas, weights, seats }: PointSchemes): boolean {
  const terms = encodeRows(encoding, []).terms.filter((term) => term !== INTERCEPT).length;
  const pools = programs.length * quotas.length;
  return (
    pools > 0 &&
    seats.length === pools &&
    seats.every((count) => count >= 0) &&
    weights.length === (pools + quotas.length) * terms
  );
}

/** Opens what {@link InferredRules.toJSON} saved, given as the object or its JSON text. */
export function loadInferredRules(saved: unknown): InferredRules {
  const [labels, name] = [v.array(v.string()), v.optional(v.string())];
  const schema = v.object({
    rules: v.pipe(
      v.object({
        encoding: encodingSchema(),
        columns: v.object({ quota: name, qualified: name }),
        programs: labels,
        quotas: labels,
        weights: v.instance(Float64Array),
        seats: v.instance(Int32Array),
      }) as v.GenericSchema<PointSchemes>,
      v.check(isCoherent, "the weights and seats do not fit the programs and terms."),
    ),
    findings: v.object({
      schemes: savedTable<SchemeRow>(["quota", "term", "estimate", "lower", "upper"]),
      common: savedTable<CommonSchemeRow>(["quota", "term", "estimate"]),
      capacities: savedTable<CapacityRow>(["program", "quota", "seats", "offers", "refused"]),
      offers: wholeNumber(),
      reproduced: finiteNumber(0, 1),
      notes: labels,
    }),
  });
  const { rules, findings } = restore(saved, KIND, 1, schema);
  return new InferredRules(rules, findings);
}
