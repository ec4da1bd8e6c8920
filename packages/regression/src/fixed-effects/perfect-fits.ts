import { groupRows } from "@adm/core/authoring";
import type { Frame } from "@adm/core/formula";

/** Which rows count as explained by a fixed effect alone. */
export interface PerfectFitRule {
  /** Levels with one row. */
  readonly singletons: boolean;
  /** Levels whose 0/1 outcome never varies, whose logit effect is infinite. */
  readonly constantOutcome: boolean;
}

/** Leaves out the rows that a fixed effect explains alone, and those that this in turn leaves so. */
export function omitPerfectFits(frame: Frame, rule: PerfectFitRule): void {
  if (!rule.singletons && !rule.constantOutcome) return;
  const { effects, omissions, formula, y } = frame;
  const { marks } = omissions;
  const tallies = effects.map(({ codes, labels }) => {
    const rows = new Int32Array(labels.length);
    const ones = new Int32Array(labels.length);
    for (let row = 0; row < codes.length; row++) {
      if (marks[row]) continue;
      rows[codes[row]]++;
      if (rule.constantOutcome) ones[codes[row]] += y[row];
    }
    return { rows, ones };
  });
  const isPerfect = (f: number, level: number): boolean => {
    const rows = tallies[f].rows[level];
    return rule.constantOutcome ? rows > 0 && tallies[f].ones[level] % rows === 0 : rows === 1;
  };
  const pending = tallies.flatMap(({ rows }, f) =>
    [...rows.keys()].filter((level) => isPerfect(f, level)).map((level) => [f, level]),
  );
  if (pending.length === 0) return;

  const members = effects.map(({ codes, labels }) => groupRows(codes, labels.length));
  const causes = formula.effects.map((columns) =>
    rule.constantOutcome
      ? `in a ${columns.join("^")} whose outcome never varies`
      : `alone in a ${columns.join("^")}`,
  );
  for (const [f, level] of pending) {
    if (!isPerfect(f, level)) continue;
    for (const row of members[f].rows.subarray(
      members[f].start[level],
      members[f].start[level + 1],
    )) {
      if (marks[row]) continue;
      omissions.add(row, causes[f]);
      for (let g = 0; g < effects.length; g++) {
        const other = effects[g].codes[row];
        tallies[g].rows[other]--;
        if (rule.constantOutcome) tallies[g].ones[other] -= y[row];
        if (g !== f && isPerfect(g, other)) pending.push([g, other]);
      }
    }
  }
}
