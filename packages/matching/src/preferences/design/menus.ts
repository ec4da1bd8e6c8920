import type { Data } from "@adm/core";
import { dataSchema, groupRows } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import * as v from "valibot";
import { type CohortLists, readPairs } from "./cohort";

/** The programs open to each applicant of a cohort. */
export interface Menus {
  /** Equal for applicants with the same programs. Absent where each has their own. */
  readonly menuKind?: Int32Array;
  /** The programs open to an applicant, in ascending order. */
  menu(applicant: number): Int32Array;
}

/** The schema of an `available` option. */
export function availableOption(): v.GenericSchema<string | Data | undefined> {
  return v.optional(v.union([v.string(), dataSchema()]));
}

/** Reads which programs are open to whom: all, those that meet a condition, or those in a table. */
export function readMenus(
  { market, space }: Pick<CohortLists, "market" | "space">,
  available?: string | Data,
): Menus {
  const all = sequence(market.programIds.length);
  if (available === undefined) return { menuKind: space.kinds([]), menu: () => all };
  if (typeof available === "string") {
    const condition = space.expression(available);
    space.refuseBlanks(condition.inputs, "applicant");
    space.refuseBlanks(condition.inputs, "program");
    const menuKind = space.kinds(condition.inputs);
    let last = { kind: -1, menu: all };
    return {
      menuKind,
      menu(applicant) {
        if (menuKind[applicant] !== last.kind) {
          const open = condition.at(applicant, all);
          last = { kind: menuKind[applicant], menu: all.filter((j) => open[j]) };
        }
        return last.menu;
      },
    };
  }
  const { applicant, program } = readPairs(available, "available", market);
  const { start, rows } = groupRows(applicant, market.applicantIds.length);
  return {
    menu: (a) =>
      rows
        .subarray(start[a], start[a + 1])
        .map((row) => program[row])
        .sort()
        .filter((j, k, sorted) => j !== sorted[k - 1]),
  };
}
