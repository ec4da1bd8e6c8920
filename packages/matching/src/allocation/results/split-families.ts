import type { Families } from "@adm/core";
import { membersOf } from "../procedure/arrange";

/**
 * 1 for each applicant whose family is split: it has members placed at different schools. `program`
 * is each applicant's program or −1, as in a `Matching`. `families` is that of any market of the same
 * cohort, so a policy without rules for families can be counted too.
 */
export function inSplitFamily(families: Families, program: Int32Array): Uint8Array {
  const { start, rows } = membersOf(families);
  const split = new Uint8Array(program.length);
  for (let family = 0; family + 1 < start.length; family++) {
    const members = rows.subarray(start[family], start[family + 1]);
    const schools = members.filter((a) => program[a] >= 0).map((a) => families.school[program[a]]);
    if (schools.some((school) => school !== schools[0])) for (const a of members) split[a] = 1;
  }
  return split;
}

/** How many families are split. */
export function countSplitFamilies(families: Families, program: Int32Array): number {
  const split = inSplitFamily(families, program);
  return new Set(families.family.filter((_, a) => split[a])).size;
}
