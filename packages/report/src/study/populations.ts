import type {
  Count,
  PlacementFigures,
  PolicySummary,
  StudyEffect,
  StudyGrouping,
  StudySummary,
} from "@adm/core";

/** Everyone, or one group: a row of the report's tables and plots. */
export interface Population {
  /** Such as "gender: female". */
  readonly label: string;
  /** Absent for everyone. */
  readonly group?: StudyEffect["group"];
  readonly crossed: boolean;
  readonly applicants: Count;
  readonly under: (policy: PolicySummary) => PlacementFigures;
}

/** A column of 0 and 1 reads better as no and yes. */
export function levelName(levels: readonly { readonly level: string }[], level: string): string {
  const yesOrNo = levels.every((each) => /^(0|1|\(blank\))$/.test(each.level));
  return yesOrNo && level.length === 1 ? (level === "1" ? "yes" : "no") : level;
}

/** A group's name in the report, such as "low income: yes". */
export function groupName({ name, levels }: StudyGrouping, level: string): string {
  return `${name.replaceAll("_", " ")}: ${levelName(levels, level)}`;
}

/** Everyone, then each group that the study shows. */
export function populationsOf({ applicants, groupings }: StudySummary): Population[] {
  const groups = groupings.flatMap(({ name, columns, levels }, g) =>
    levels.map(({ level, applicants }, l): Population => ({
      label: groupName(groupings[g], level),
      group: { grouping: name, level },
      crossed: columns.length > 1,
      applicants,
      under: (policy) => policy.groups[g][l],
    })),
  );
  return [
    { label: "Everyone", crossed: false, applicants, under: (policy) => policy.everyone },
    ...groups,
  ];
}

/** A policy's effects on one population. */
export function effectsOn({ group }: Population, { effects }: PolicySummary): StudyEffect[] {
  return effects.filter(
    (effect) => effect.group?.grouping === group?.grouping && effect.group?.level === group?.level,
  );
}
