import {
  type AnyRow,
  filter,
  type PerturbationResult,
  type Saved,
  type ShiftFigures,
  type Table,
} from "@adm/core";
import {
  formatNumber,
  formatTable,
  plural,
  Printable,
  restore,
  save,
  savedTable,
  wholeNumber,
} from "@adm/core/authoring";
import { levelOption } from "@adm/core/numeric";
import * as v from "valibot";
import type { BreakEvenRow } from "./tables";

const KIND = "perturbation";
const SMALLEST_GROUP = 10;

/** What predicted scores do in place of the true ones. Only a column of predictions gives more than `rankDeviation`. */
export interface PredictionEffects {
  readonly rankDeviation: number;
  readonly seatsChanged?: number;
  readonly byGroup?: Table<ShiftFigures & { by: string; group: string }>;
  readonly byQuartile?: Table<ShiftFigures & { quartile: number }>;
}

interface PerturbationParts extends Omit<PerturbationResult, "shown"> {
  readonly rowCount: number;
  readonly leftOut: number;
  readonly replicates: number;
  readonly breakEven: Table<BreakEvenRow>;
  readonly prediction?: PredictionEffects;
}

/**
 * A table without its groups of under ten. The groups of a column add up to everyone, so the next
 * smallest go too until ten are hidden.
 */
function withoutSmallGroups<Row extends AnyRow>(table: Table<Row>): Table<Row> {
  const keyOf = (row: Readonly<Record<string, unknown>>): string =>
    JSON.stringify([row.by, row.group, row.quartile]);
  const groups = [...new Map(table.toRows().map((row) => [keyOf(row), row])).values()];
  const hiddenIn = new Map<unknown, number>();
  const hidden = new Set<string>();
  for (const group of groups.sort((a, b) => Number(a.size) - Number(b.size))) {
    const already = hiddenIn.get(group.by) ?? 0;
    if (Number(group.size) >= SMALLEST_GROUP && (already === 0 || already >= SMALLEST_GROUP))
      continue;
    hiddenIn.set(group.by, already + Number(group.size));
    hidden.add(keyOf(group));
  }
  return hidden.size > 0
    ? (filter(table, (row) => !hidden.has(keyOf(row))) as Table as Table<Row>)
    : table;
}

/** The result of `perturbScores`. */
export class Perturbation extends Printable implements PerturbationResult {
  readonly score: string;
  readonly level: number;
  readonly scale: "sd" | "points";
  /** How many people were ranked, and how many were left out for lack of a score or a prediction. */
  readonly rowCount: number;
  readonly leftOut: number;
  readonly replicates: number;
  readonly table: PerturbationResult["table"];
  readonly byGroup: PerturbationResult["byGroup"];
  readonly byQuartile: PerturbationResult["byQuartile"];
  readonly prediction?: PredictionEffects;
  /**
   * The `sigma` past which the exam is no better than the prediction, for each `scenario`, `biasScale`
   * and `measure`, with `lower` and `upper`. Where that is off the grid, `note` says on which side.
   */
  readonly breakEven: Table<BreakEvenRow>;

  readonly shown: PerturbationResult["shown"];

  /** @internal */
  constructor(parts: PerturbationParts) {
    super();
    this.score = parts.score;
    this.level = parts.level;
    this.scale = parts.scale;
    this.rowCount = parts.rowCount;
    this.leftOut = parts.leftOut;
    this.replicates = parts.replicates;
    this.table = parts.table;
    this.byGroup = parts.byGroup;
    this.byQuartile = parts.byQuartile;
    this.prediction = parts.prediction;
    this.breakEven = parts.breakEven;
    this.shown = {
      byGroup: withoutSmallGroups(parts.byGroup),
      byQuartile: withoutSmallGroups(parts.byQuartile),
    };
  }

  /** The result as plain JSON for `loadPerturbation`, without the groups that could single out a person. */
  toJSON(): Saved {
    const safe = ({ byGroup, byQuartile }: { byGroup?: Table; byQuartile?: Table }): object => ({
      byGroup: byGroup && withoutSmallGroups(byGroup),
      byQuartile: byQuartile && withoutSmallGroups(byQuartile),
    });
    const { prediction } = this;
    return save(KIND, 1, {
      ...this,
      ...this.shown,
      shown: undefined,
      prediction: prediction && { ...prediction, ...safe(prediction) },
    });
  }

  override toString(): string {
    const { prediction, leftOut } = this;
    const unit = this.scale === "sd" ? "standard deviations" : "points";
    const seats =
      prediction?.seatsChanged === undefined
        ? ""
        : `, and ${plural(Math.round(prediction.seatsChanged), "seat")} change hands`;
    return [
      `Perturbed ${this.score}: ${plural(this.rowCount, "person", "people")}, ${plural(this.replicates, "replicate")}; sigma is in ${unit}`,
      leftOut > 0 && `${plural(leftOut, "row")} left out for lack of a score or a prediction.`,
      formatTable(this.table),
      prediction &&
        `With the prediction, the rank deviation is ${formatNumber(prediction.rankDeviation, 3)}${seats}. Break-even noise:`,
      prediction && formatTable(this.breakEven),
    ]
      .filter(Boolean)
      .join("\n");
  }
}

/** Whether every table has all its columns, and the same number of rows for each setting. */
function isWhole({
  table,
  byGroup,
  byQuartile,
  breakEven,
  prediction,
}: PerturbationParts): boolean {
  const hasSeats = [table, byGroup, byQuartile].some(({ columns }) => columns.has("seatsChanged"));
  const figures = ["rankDeviation", ...(hasSeats ? ["seatsChanged", "winners", "losers"] : [])];
  const banded = [
    ...figures,
    "sigma",
    "scenario",
    "biasScale",
    "lower",
    "upper",
    ...(hasSeats ? ["seatsLower", "seatsUpper"] : []),
  ];
  const shifts = ["size", "rankShift"];
  const bands = [...banded, ...shifts, "shiftLower", "shiftUpper"];
  const needs: [Table | undefined, string[]][] = [
    [table, banded],
    [byGroup, [...bands, "by", "group"]],
    [byQuartile, [...bands, "quartile"]],
    [prediction?.byGroup, [...figures, ...shifts, "by", "group"]],
    [prediction?.byQuartile, [...figures, ...shifts, "quartile"]],
    [breakEven, ["scenario", "biasScale", "measure", "sigma", "lower", "upper", "note"]],
  ];
  return (
    needs.every(
      ([each, names]) => !each?.rowCount || names.every((name) => each.columns.has(name)),
    ) && [byGroup, byQuartile].every(({ rowCount }) => rowCount % table.rowCount === 0)
  );
}

/** Opens what a `Perturbation`'s `toJSON()` gave, or its JSON text. */
export function loadPerturbation(saved: unknown): Perturbation {
  const prediction = v.object({
    rankDeviation: v.number(),
    seatsChanged: v.optional(v.number()),
    byGroup: v.optional(savedTable([])),
    byQuartile: v.optional(savedTable([])),
  });
  const schema = v.object({
    score: v.string(),
    level: levelOption(),
    scale: v.picklist(["sd", "points"]),
    rowCount: wholeNumber(),
    leftOut: wholeNumber(),
    replicates: wholeNumber(1),
    table: savedTable(["sigma", "rankDeviation"]),
    byGroup: savedTable([]),
    byQuartile: savedTable([]),
    prediction: v.optional(prediction),
    breakEven: savedTable([]),
  }) as v.GenericSchema as v.GenericSchema<PerturbationParts>;
  const whole = v.pipe(schema, v.check(isWhole, "its tables do not fit together."));
  return new Perturbation(restore(saved, KIND, 1, whole));
}
