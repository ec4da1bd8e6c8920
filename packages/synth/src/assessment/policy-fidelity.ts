import {
  AdmError,
  countMiddle,
  type PlacementFigures,
  type PolicyFidelity,
  type StudyEffect,
  type StudySummary,
  toTable,
} from "@adm/core";

const MEASURES = ["placed", "firstChoice", "winners", "losers"] as const;

type Measure = (typeof MEASURES)[number];

/** A set of applicants under each policy. */
interface People {
  readonly group: StudyEffect["group"];
  readonly size: number;
  readonly figures: readonly PlacementFigures[];
}

function peopleOf({ applicants, groupings, policies }: StudySummary): Map<string, People> {
  const people = new Map<string, People>();
  people.set("everyone", {
    group: undefined,
    size: countMiddle(applicants),
    figures: policies.map(({ everyone }) => everyone),
  });
  groupings.forEach(({ name, levels }, g) =>
    levels.forEach(({ level, applicants }, l) =>
      people.set(`${name}: ${level}`, {
        group: { grouping: name, level },
        size: countMiddle(applicants),
        figures: policies.map(({ groups }) => groups[g][l]),
      }),
    ),
  );
  return people;
}

function shareOf(people: People | undefined, policy: number, measure: Measure): number {
  const figures = people?.figures[policy];
  const count =
    measure === "placed"
      ? figures?.placed
      : measure === "firstChoice"
        ? figures?.ranks[0]
        : figures?.change?.[measure];
  return people && count !== undefined ? countMiddle(count) / people.size : NaN;
}

/**
 * Whether a real change is beyond chance: by the study's own intervals if it has them, and else if it
 * is over three standard errors, counting everyone who wins or loses as a possible change.
 */
function isClear(
  effects: readonly StudyEffect[],
  people: People,
  policy: number,
  measure: Measure,
  change: number,
): boolean {
  const { grouping, level } = people.group ?? {};
  const effect = effects.find(
    (each) =>
      each.measure === measure && each.group?.grouping === grouping && each.group?.level === level,
  );
  if (effect) return effect.verdict === "real";
  const moved = shareOf(people, policy, "winners") + shareOf(people, policy, "losers");
  return Math.abs(change) > 3 * Math.sqrt(moved / people.size);
}

/** Sets the published figures of two runs of one study side by side. */
export function policyFidelity(
  realStudy: StudySummary,
  generatedStudy: StudySummary,
): PolicyFidelity {
  const [names, others] = [realStudy, generatedStudy].map((summary) =>
    summary?.policies?.map(({ name }) => name),
  );
  if (!names || JSON.stringify(names) !== JSON.stringify(others))
    throw new AdmError(
      "invalid-option",
      'assessSynthetic: "study" must return what comparePolicies does, with the same policies each time.',
    );
  const [realPeople, generatedPeople] = [peopleOf(realStudy), peopleOf(generatedStudy)];
  const rows = realStudy.policies.flatMap(({ name: policy, effects }, p) =>
    [...realPeople].flatMap(([group, people]) =>
      MEASURES.slice(0, p === 0 ? 2 : 4).map((measure) => {
        const both = [people, generatedPeople.get(group)];
        const [real, generated] = both.map((each) => shareOf(each, p, measure));
        const [realChange, generatedChange] = both.map((each) =>
          p === 0 ? NaN : shareOf(each, p, measure) - shareOf(each, 0, measure),
        );
        const clear = Number.isNaN(realChange)
          ? NaN
          : Number(isClear(effects, people, p, measure, realChange));
        return {
          policy,
          group,
          measure,
          real,
          generated,
          difference: generated - real,
          realChange,
          generatedChange,
          clear,
        };
      }),
    ),
  );
  const gaps = rows
    .filter(({ measure }) => measure === "placed" || measure === "firstChoice")
    .map(({ difference }) => Math.abs(difference));
  const clear = rows.filter((row) => row.clear === 1);
  return {
    table: toTable(rows),
    largestGap: gaps.reduce((most, gap) => (gap > most ? gap : most), 0),
    clearEffects: clear.length,
    sameSign: clear.filter((row) => row.realChange * row.generatedChange > 0).length,
  };
}
