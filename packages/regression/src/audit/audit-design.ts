// Who is in which group, and what a replicate draws.
import { AdmError, type Data, type Model, select, type Table, take, toTable } from "@adm/core";
import { codesIn, gather, labelsOf, quote, requireKnown } from "@adm/core/authoring";
import { parseFormula, poolSmallGroups } from "@adm/core/formula";
import { eachRow } from "../evaluation/folds";
import { ranksWithin } from "../evaluation/group-ranks";
import { checkModel, predictionsOf, type ScoredRows, tableFor } from "../evaluation/scored-rows";
import { ols } from "../linear/ols";
import { learnerOf, refitTable } from "../evaluation/learner-of";
import { limitGroups, type Strata, strataOf, takeStrata } from "../preparation/strata";
import type { AuditInput } from "./audit-replicate";
import { classesOf } from "./audit-tables";
import type { GroupVariable } from "./group-means";

const CALLER = "auditGroups";
const TERCILES = ["low", "middle", "high"];

/** The test and the training rows as tables. They are one table if they are the same data. */
export function auditTables(
  model: Model,
  data: Data,
  columns: readonly (string | undefined)[],
  options: {
    readonly cluster?: string;
    readonly training?: Data;
    readonly background?: string | Model;
  },
): { table: Table; training?: Table } {
  const { cluster, training, background } = options;
  const formula = typeof background === "string" ? parseFormula(background) : undefined;
  const more = [...columns, cluster, formula?.outcome.name, ...(formula?.inputs ?? [])];
  const readsAll = background !== undefined && (!formula || formula.dotted);
  const table = readsAll
    ? toTable(data)
    : training === data
      ? refitTable(model, data, more)
      : tableFor([model], data, more);
  if (training === undefined) return { table };
  return {
    table,
    training: training === data ? table : refitTable(model, training, [cluster], "training"),
  };
}

function expectedTerciles(
  background: string | Model,
  table: Table,
  { rows, start }: ScoredRows,
): Strata {
  const model = typeof background === "string" ? ols(table, background) : background;
  checkModel(model, `${CALLER}, "background"`);
  const ranks = ranksWithin(gather(predictionsOf(model, table, CALLER), rows), start);
  return takeStrata(
    { codes: classesOf(ranks, TERCILES.length), labels: TERCILES },
    eachRow(rows.length).codes,
  );
}

/** The groups of the scored rows, by each of `groups` and by the score that their background predicts. */
export function groupVariables(
  table: Table,
  scored: ScoredRows,
  options: {
    readonly groups: readonly (readonly string[])[];
    readonly baseline: Readonly<Record<string, string | number>>;
    readonly background?: string | Model;
  },
): GroupVariable[] {
  const divisions = new Map<string, Strata>();
  for (const columns of options.groups) {
    const strata = takeStrata(strataOf(table, columns), scored.rows);
    divisions.set(columns.join(" × ") || "all", limitGroups(strata, columns, CALLER));
  }
  if (options.background !== undefined)
    divisions.set("expectedScore", expectedTerciles(options.background, table, scored));
  if (divisions.size === 0)
    throw new AdmError("invalid-option", `${CALLER}: give "groups" or "background".`);
  const baselines = new Map(Object.entries(options.baseline));
  const lacks = `${CALLER}, "baseline": there is no`;
  requireKnown(`${lacks} variable`, baselines.keys(), [...divisions.keys()]);
  return [...divisions].map(([name, { codes, labels }]) => {
    if (labels.length === 0)
      throw new AdmError("invalid-data", `${CALLER}: ${quote(name)} is blank in every scored row.`);
    const label = String(baselines.get(name) ?? labels[0]);
    requireKnown(`${lacks} group of ${name}`, [label], labels);
    return { name, codes, labels, baseline: labels.indexOf(label) };
  });
}

/** A variable as it may be shown; the same one if it has no small group. A pooled baseline becomes the pool. */
export function withSmallGroupsPooled(variable: GroupVariable): GroupVariable {
  const pooled = poolSmallGroups(variable);
  if (pooled === variable) return variable;
  const baseline = pooled.codes[variable.codes.indexOf(variable.baseline)];
  return { ...pooled, name: variable.name, baseline };
}

/**
 * What a replicate draws. A cluster is drawn with its training and its test rows together; without
 * clusters the two sets of rows are drawn apart.
 */
export function planDraws(
  model: Model,
  test: Table,
  rows: Int32Array,
  { cluster, training }: { readonly cluster?: string; readonly training?: Table },
): Pick<AuditInput, "clusters" | "sizes" | "refit"> {
  let clusters = eachRow(rows.length).codes;
  let sizes = [rows.length];
  let trainingCodes = training && eachRow(training.rowCount).codes;
  if (cluster !== undefined) {
    const tested = takeStrata(strataOf(test, [cluster]), rows);
    const trained = training ? strataOf(training, [cluster]).labels : [];
    const labels = [...new Set([...trained, ...tested.labels])];
    clusters = codesIn({ kind: "text", ...tested }, labels);
    sizes = [labels.length];
    trainingCodes = training && codesIn(labelsOf(training, cluster), labels);
  } else if (training) {
    const isSame = training === test;
    clusters = isSame ? rows : clusters.map((unit) => unit + training.rowCount);
    sizes = isSame ? [training.rowCount] : [training.rowCount, rows.length];
  }
  if (!training || !trainingCodes) return { clusters, sizes };
  const refit = {
    learner: learnerOf(model, CALLER),
    table: training,
    clusters: { codes: trainingCodes, count: sizes[0] },
    cluster,
    test: take(model.inputs?.length ? select(test, model.inputs) : test, rows),
  };
  return { clusters, sizes, refit };
}
