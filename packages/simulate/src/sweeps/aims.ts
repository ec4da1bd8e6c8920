import { AdmError } from "@adm/core";
import { quote, suggest } from "@adm/core/authoring";
import * as v from "valibot";
import { gapAmong } from "../figures/gaps";
import { FIGURE_COLUMNS } from "../figures/measures";
import type { Profiles } from "../figures/populations";
import type { Figures, Tally } from "../figures/tally";
import type { OutcomeSpec } from "../predictions/outcomes";

/** One number that a policy is judged by. */
export interface Aim {
  /** A column of a study's `totals`, such as `"placedShare"`, or the name of an outcome. */
  readonly measure: keyof typeof FIGURE_COLUMNS | (string & {});
  /** One of the `groups`; a crossed one is named as in `"gender × income"`. Without it, everyone. */
  readonly grouping?: string;
  /** One of its groups. Without it the aim is the gap between the highest and the lowest group. */
  readonly level?: string | number;
}

/** What an aim can refer to. */
export interface AimScope {
  readonly profiles: Profiles;
  readonly outcomes: ReadonlyMap<string, OutcomeSpec>;
}

/** An aim that is checked against a study's groups and outcomes. */
export interface Yardstick {
  readonly label: string;
  readonly better: "higher" | "lower";
  readonly of: (tally: Tally) => number;
}

const LOWER_IS_BETTER = ["meanRank", "losers", "newlyUnplaced", "envious"];

/** The schema entries of an {@link Aim}. */
export function aimEntries(): {
  measure: v.GenericSchema<string>;
  grouping: v.OptionalSchema<v.GenericSchema<string>, undefined>;
  level: v.OptionalSchema<v.GenericSchema<string | number>, undefined>;
} {
  return {
    measure: v.string(),
    grouping: v.optional(v.string()),
    level: v.optional(v.union([v.string(), v.number()])),
  };
}

function positionOf(kind: string, name: string, known: readonly string[]): number {
  if (known.includes(name)) return known.indexOf(name);
  const hint = known.length > 0 ? suggest(name, known) : "Name it in `groups`.";
  throw new AdmError("invalid-option", `There is no ${kind} ${quote(name)} to aim at. ${hint}`);
}

/** Finds the measure and the group that an aim names. */
export function yardstickOf(
  { measure, grouping, level }: Aim,
  { profiles, outcomes }: AimScope,
): Yardstick {
  const readers: ((figures: Figures) => number)[] = [
    ...Object.values(FIGURE_COLUMNS),
    ...Array.from(outcomes.keys(), (_, o) => (figures: Figures) => figures.outcomes[o]),
  ];
  const read =
    readers[positionOf("measure", measure, [...Object.keys(FIGURE_COLUMNS), ...outcomes.keys()])];
  const better =
    outcomes.get(measure)?.better ?? (LOWER_IS_BETTER.includes(measure) ? "lower" : "higher");
  if (grouping === undefined) {
    if (level === undefined)
      return { label: measure, better, of: ({ everyone }) => read(everyone) };
    throw new AdmError(
      "invalid-option",
      `Say which \`grouping\` the level ${quote(level)} belongs to.`,
    );
  }
  const g = positionOf(
    "grouping",
    grouping,
    profiles.groupings.map(({ name }) => name),
  );
  if (level === undefined) {
    const label = `gap in ${measure} by ${grouping}`;
    return { label, better: "lower", of: ({ groups }) => gapAmong(groups[g], read).gap };
  }
  const l = positionOf("level", String(level), profiles.groupings[g].levels);
  return {
    label: `${measure} where ${grouping} is ${level}`,
    better,
    of: ({ groups }) => read(groups[g][l]),
  };
}
