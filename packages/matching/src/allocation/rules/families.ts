import type { Families, Market } from "@adm/core";
import { labelsOf } from "@adm/core/authoring";
import { sequence } from "@adm/core/numeric";
import { valuesAt } from "../market/market-tables";
import { twinSets } from "../procedure/twins";
import type { RuleContext } from "./rule-context";
import type { FamilyRule } from "./rule-set";

const MOST_STAGES = 1000;
const PART = "the families";

function stagesOf(
  context: RuleContext,
  { stage, first }: FamilyRule,
): Pick<Families, "stage" | "stages"> {
  if (stage === undefined)
    return { stage: new Int32Array(context.market.applicantIds.length), stages: 1 };
  const values = context.ofApplicants(stage, `the stage of ${PART}`, "evaluate");
  const levels = [...new Set(values)].sort((x, y) => (first === "lowest" ? x - y : y - x));
  if (levels.length > MOST_STAGES)
    throw context.refuse(
      PART,
      `the stage has ${levels.length} values, and the limit is ${MOST_STAGES}.`,
    );
  const position = new Map(levels.map((level, i) => [level, i]));
  const stages = new Int32Array(values.length);
  for (let a = 0; a < values.length; a++) stages[a] = position.get(values[a]) as number;
  return { stage: stages, stages: Math.max(1, levels.length) };
}

/** Each program's school, as the number of its first program. A blank is a school of its own. */
function schoolsOf(context: RuleContext, name: string | undefined): Int32Array {
  if (name === undefined) return sequence(context.market.seats.length);
  const { table, column } = context.column("programs", name, `the school of ${PART}`);
  const { codes, labels } = labelsOf(table, column);
  const first = new Int32Array(labels.length).fill(-1);
  return codes.map((code, p) => {
    if (code >= 0 && first[code] < 0) first[code] = p;
    return code < 0 ? p : first[code];
  });
}

/** A program that applicants of two stages list, or −1. */
export function sharedProgram({ listStart, program, seats }: Market, stage: Int32Array): number {
  const stageAt = new Int32Array(seats.length).fill(-1);
  for (let a = 0; a < stage.length; a++) {
    for (let c = listStart[a]; c < listStart[a + 1]; c++) {
      if (stageAt[program[c]] >= 0 && stageAt[program[c]] !== stage[a]) return program[c];
      stageAt[program[c]] = stage[a];
    }
  }
  return -1;
}

/** The ids by which applicants draw, where twins use the first of theirs. Absent if there are no twins. */
function sharedDraws(ids: readonly string[], families: Families): string[] | undefined {
  const sets = twinSets(families);
  if (sets.length === 0) return undefined;
  const drawIds = ids.slice();
  for (const twins of sets) {
    const id = twins.map((a) => ids[a]).reduce((x, y) => (x < y ? x : y));
    for (const a of twins) drawIds[a] = id;
  }
  return drawIds;
}

/** A market's families, and the draws that twins share. */
export function buildFamilies(
  context: RuleContext,
  rule: FamilyRule,
): Pick<Market, "families" | "drawIds"> {
  const { market } = context;
  const { table, column, rows } = context.column(
    "applicants",
    rule.family,
    `the family of ${PART}`,
  );
  const { codes } = labelsOf(table, column);
  const family = rows ? valuesAt(codes, rows) : codes;
  if (rule.stage === undefined && rule.together !== undefined)
    throw context.refuse(
      PART,
      "a joint application follows a sibling of an earlier stage, so give a `stage` too.",
    );
  const stages = stagesOf(context, rule);
  const inFamily = new Uint8Array(family.length).map((_, a) => Number(family[a] >= 0));
  const families = {
    family,
    ...stages,
    together:
      rule.together === undefined
        ? undefined
        : context.ofApplicants(
            rule.together,
            `the joint applications of ${PART}`,
            "test",
            inFamily,
          ),
    school: schoolsOf(context, rule.school),
    sharePlace: rule.twins === "share-place",
    sharedPrograms: sharedProgram(market, stages.stage) >= 0,
  };
  return { families, drawIds: sharedDraws(market.applicantIds, families) };
}
