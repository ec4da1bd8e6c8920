import {
  AdmError,
  type LongCallOptions,
  type Market,
  type MechanismOptions,
  select,
  Table,
  take,
} from "@adm/core";
import {
  checked,
  crossLevels,
  faultAt,
  faultError,
  groupRows,
  levelsOf,
  longCallEntries,
  matchColumn,
  numberColumn,
  oneOrMany,
  optionsSchema,
  quote,
  repeatByCounts,
  withColumn,
} from "@adm/core/authoring";
import {
  buildDesign,
  denseColumns,
  type Encoding,
  INTERCEPT,
  parseFormula,
  type Pooling,
  poolOption,
} from "@adm/core/formula";
import { sum } from "@adm/core/numeric";
import * as v from "valibot";
import type { MarketData } from "../allocation/market/create-market";
import { openTable } from "../allocation/market/market-tables";
import { deferredAcceptance } from "../allocation/mechanisms/deferred-acceptance";
import { tieEntries } from "../allocation/market/options";
import { capacityTable, inUnits, limitsOf, schemeTables } from "./findings";
import { fitSchemes } from "./fit-schemes";
import { InferredRules, type PointSchemes, pointsOf } from "./inferred-rules";
import { type Offers, readOffers, scaledContests } from "./offers";
import {
  flagsOf,
  lacking,
  readRecords,
  type RecordColumns,
  recordedMarket,
  type Records,
} from "./records";

const MOST_TERMS = 60;

/** Options of {@link inferRules}. Ties and the lottery are those of the match that checks the rules. */
export interface InferRulesOptions extends RecordColumns, MechanismOptions, LongCallOptions {
  /** The column of the applications that is 1 where an offer was accepted. Without it each best offer was. */
  readonly accepted?: string;
  /** Columns of the programs; those alike in them share a scheme. `"program"` by default, and `[]` for one scheme. */
  readonly by?: string | readonly string[];
  /** Merges the levels of a factor that few applicants have. */
  readonly pool?: Pooling;
}

/** The formula's terms for each choice. Those of a choice that is not qualified may be 0. */
function readTerms(
  records: Records,
  formula: string,
  outcome: string,
  offered: Uint8Array,
  pool: Pooling | undefined,
): { encoding: Encoding; names: string[]; columns: Float64Array[] } {
  const known = new Float64Array(offered).map((flag, c) => (records.quota[c] < 0 ? NaN : flag));
  const table = withColumn(records.choices, outcome, numberColumn(known));
  const { listStart } = records.market;
  const person = repeatByCounts(listStart.subarray(1).map((end, a) => end - listStart[a]));
  const design = buildDesign(table, formula, { caller: "inferRules", person, pool });
  const names = design.terms.filter((term) => term !== INTERCEPT);
  if (names.length > MOST_TERMS)
    throw new AdmError(
      "limit-exceeded",
      `inferRules: the formula has ${names.length} terms; the limit is ${MOST_TERMS}.`,
    );
  for (let c = 0, row = 0; c < known.length; c++)
    if (records.quota[c] >= 0 && design.rows[row++] !== c)
      throw lacking(records, c, design.formula.inputs);
  const columns = denseColumns(design).flatMap((values, j) => {
    if (design.terms[j] === INTERCEPT) return [];
    const all = new Float64Array(known.length);
    for (let row = 0; row < values.length; row++) all[design.rows[row]] = values[row];
    return [all];
  });
  return { encoding: design.encoding, names, columns };
}

/** The programs that share each scheme, each program's group, and a row of labels for each group. */
function groupPrograms(
  { tables }: Market,
  by: readonly string[],
): { members: Int32Array[]; groupOf: Int32Array; labels: Table } {
  const programs = openTable(tables!.programs!);
  const names = by.map((name) => matchColumn(programs, name) ?? name);
  const columns = names.map((name) => levelsOf(programs, name));
  const blanks = columns.flatMap(({ codes }, j) =>
    codes.includes(-1)
      ? [faultAt(programs, names[j], codes.indexOf(-1), 'a column of "by" cannot be blank.')]
      : [],
  );
  if (blanks.length > 0) throw faultError("invalid-data", blanks);
  const { codes, firstRows } = crossLevels(columns, programs.rowCount);
  const { start, rows } = groupRows(codes, firstRows.length);
  const members = Array.from(firstRows, (_, g) => rows.subarray(start[g], start[g + 1]));
  return { members, groupOf: codes, labels: select(take(programs, firstRows), names) };
}

/** For each pool, the offers that it makes again when it may make as many as it did. */
function replay(
  records: Records,
  rules: PointSchemes,
  { best, made }: Offers,
  options: MechanismOptions,
): Int32Array {
  const market = recordedMarket(records, pointsOf(rules, records.choices), made);
  const reproduced = new Int32Array(made.length);
  deferredAcceptance(market, options).choice.forEach((c, a) => {
    if (c >= 0 && c === best[a])
      reproduced[market.program[c] * rules.quotas.length + records.quota[c]]++;
  });
  return reproduced;
}

/**
 * Recovers each program's point scheme and capacity from who was offered a seat, as proposed for the
 * Norwegian admissions simulator. Whoever has an offer must outscore the qualified applicants in the
 * same quota who got nothing that they prefer. The tables need no `seats` and no `score`.
 *
 * @param formula - On the left, the column of the applications that is 1 for an offer. On the right,
 * the terms of the scheme, from all three tables: `I(age^2)` and `gpa:exam` make it a polynomial. The
 * first term sets the unit, so it should be one that every program rewards.
 *
 * @example
 * const rules = await inferRules(records, "offered ~ gpa + sciencePoints + military", { quota: "quota" });
 * rules.reproduced; // the share of offers that the recovered rules make again
 * deferredAcceptance(rules.market(nextYear));
 */
export async function inferRules(
  data: MarketData,
  formula: string,
  options: InferRulesOptions = {},
): Promise<InferredRules> {
  const column = v.optional(v.string());
  const schema = optionsSchema({
    quota: column,
    qualified: column,
    accepted: column,
    by: v.optional(oneOrMany(v.string()), "program"),
    pool: poolOption(),
    ...tieEntries(),
    ...longCallEntries(),
  });
  const { quota, qualified, accepted, by, pool, signal, onProgress, ...ties } = checked(
    schema,
    options,
    "inferRules",
  );
  const { outcome, inputs, terms: stated, effects, dotted } = parseFormula(formula);
  if (outcome.expression.kind !== "name" || stated.length === 0 || effects.length > 0 || dotted)
    throw new AdmError(
      "invalid-formula",
      `inferRules: ${quote(formula)} must have one column on its left and named terms on its right, with no "|".`,
    );
  const records = readRecords(data, { quota, qualified }, inputs);
  const { market, quotas } = records;
  const offered = flagsOf(market, outcome.expression.text, true);
  const offers = readOffers(
    records,
    offered,
    accepted === undefined ? undefined : flagsOf(market, accepted, true),
  );
  if (!offers.contests.some(Boolean))
    throw new AdmError(
      "not-identified",
      "inferRules: no program both made an offer and refused a qualified applicant, so nothing can be compared.",
    );

  const { encoding, names, columns } = readTerms(
    records,
    formula,
    outcome.expression.text,
    offered,
    pool,
  );
  const { all, units } = scaledContests(offers, columns);
  if (
    all.list.every(({ from, to }) =>
      all.base.subarray(from, to).every((value) => value === all.base[from]),
    )
  )
    throw new AdmError(
      "not-identified",
      `inferRules: ${quote(names[0])} is the same for all who are compared, so it cannot set the unit. Put another term first.`,
    );
  const groups = groupPrograms(market, by);
  const fitted = await fitSchemes(all, offers, groups.members, quotas.length, {
    signal,
    onProgress,
  });

  const terms = { names, units };
  const byPool = Array.from(groups.groupOf).flatMap((g) =>
    quotas.map((_, k) => fitted.own[g * quotas.length + k].weights),
  );
  const weights = Float64Array.from(
    [...byPool, ...fitted.common].flatMap((scaled) => inUnits(scaled, terms)),
  );
  const rules = {
    encoding,
    columns: { quota, qualified },
    programs: market.programIds,
    quotas,
    weights,
    seats: offers.accepted,
  };
  const reproduced = replay(records, rules, offers, ties);
  return new InferredRules(rules, {
    ...schemeTables(fitted, groups.labels, quotas, terms),
    capacities: capacityTable(records, offers, reproduced, fitted),
    offers: sum(offers.made),
    reproduced: sum(reproduced) / sum(offers.made),
    notes: limitsOf(fitted, offers, terms, quotas.length),
  });
}
