// A reader who has only the published summary, and a linear-programming solver. It shares no code
// with the protection: it writes down what each figure says about a table of unknown counts, and
// asks how far any set of people can then be pinned down.
import { countRange } from "@adm/core";
import loadHighs from "highs";

const highs = await loadHighs();

/** `cells` are the kinds of person that could exist; `says` holds pairs of a weight on cells and its count. */
function reader(cells, says) {
  const terms = (weight) =>
    cells
      .flatMap((cell, i) => {
        const w = Number(weight(cell));
        return w === 0 ? [] : [`${w < 0 ? "-" : "+"} ${Math.abs(w)} x${i}`];
      })
      .join(" ") || "0 x0";
  const rows = says.flatMap(([weight, count]) => {
    const { least, most } = countRange(count);
    const sum = terms(weight);
    return least === most ? [`${sum} = ${least}`] : [`${sum} >= ${least}`, `${sum} <= ${most}`];
  });
  const solve = (sense, weight) => {
    const { Status, ObjectiveValue } = highs.solve(
      `${sense}\n${terms(weight)}\nSubject To\n${rows.join("\n")}\nEnd`,
    );
    if (Status !== "Optimal") throw new Error(`The published figures are ${Status}.`);
    return ObjectiveValue;
  };
  return {
    most: (weight) => Math.floor(solve("Maximize", weight) + 1e-6),
    least: (weight) => Math.ceil(solve("Minimize", weight) - 1e-6),
  };
}

const bandOf = (rank) => (rank <= 3 ? rank : rank <= 5 ? 4 : 5);
const worth = (rank) => (rank === 0 ? -Infinity : -rank);

/** The published counts of placements under policy `k`, as conditions on a person's `ranks`. */
export function placementCounts(k) {
  const bands = [1, 2, 3, 4, 5].map((band) => [
    `band ${band}`,
    ({ ranks }) => bandOf(ranks[k]) === band,
    (figures) => figures.ranks[band - 1],
  ]);
  const changes = [
    ["winners", ({ ranks }) => worth(ranks[k]) > worth(ranks[0])],
    ["losers", ({ ranks }) => worth(ranks[k]) < worth(ranks[0])],
    ["unchanged", ({ ranks }) => ranks[k] === ranks[0]],
    ["newlyPlaced", ({ ranks }) => ranks[k] > 0 && ranks[0] === 0],
    ["newlyUnplaced", ({ ranks }) => ranks[k] === 0 && ranks[0] > 0],
  ].map(([name, holds]) => [name, holds, (figures) => figures.change[name]]);
  return [
    ["placed", ({ ranks }) => ranks[k] > 0, (figures) => figures.placed],
    ["unplaced", ({ ranks }) => ranks[k] === 0, (figures) => figures.unplaced],
    ...bands,
    ...(k > 0 ? changes : []),
  ];
}

export function inGroup(columns, level) {
  return (person) => columns.map((column) => person[column]).join(" × ") === level;
}

/** The reader of the figures by group. They know which combinations of groups exist, and the longest list. */
export function groupReader(summary, profiles, longest) {
  const rankSets = summary.policies.reduce(
    (sets) =>
      sets.flatMap((ranks) => Array.from({ length: longest + 1 }, (_, rank) => [...ranks, rank])),
    [[]],
  );
  const cells = profiles.flatMap((profile) => rankSets.map((ranks) => ({ ...profile, ranks })));
  const about = (member, size, figuresOf) => [
    [member, size],
    ...summary.policies.flatMap((policy, k) => [
      [(cell) => member(cell) * cell.ranks[k], figuresOf(policy).rankSum],
      ...placementCounts(k).map(([, holds, read]) => [
        (cell) => member(cell) && holds(cell),
        read(figuresOf(policy)),
      ]),
    ]),
  ];
  return reader(cells, [
    ...about(
      () => true,
      summary.applicants,
      (policy) => policy.everyone,
    ),
    ...summary.groupings.flatMap(({ columns, levels }, g) =>
      levels.flatMap(({ level, applicants }, l) =>
        about(inGroup(columns, level), applicants, (policy) => policy.groups[g][l]),
      ),
    ),
  ]);
}

/** The reader of the figures by program, for two policies and groupings of `column` alone. */
export function programReader(summary, programIds, column, levels) {
  const places = [null, ...programIds];
  const cells = levels.flatMap((level) =>
    places.flatMap((from) => places.map((to) => ({ [column]: level, programs: [from, to] }))),
  );
  const moves = ({ programs: [from, to] }) => from !== to;
  const { change } = summary.policies[1].everyone;
  const shown = summary.groupings[0].levels;
  const says = [
    [() => true, summary.applicants],
    [(cell) => !moves(cell), change.unchanged],
    [(cell) => moves(cell) && cell.programs[0] === null, change.newlyPlaced],
    [(cell) => moves(cell) && cell.programs[1] === null, change.newlyUnplaced],
    ...shown.map(({ level, applicants }) => [inGroup([column], level), applicants]),
    ...summary.policies[1].flows.map(({ from, to, people }) => [
      ({ programs }) => programs[0] === from && programs[1] === to,
      people,
    ]),
  ];
  summary.policies.forEach(({ everyone, groups, programs }, k) => {
    says.push([(cell) => cell.programs[k] !== null, everyone.placed]);
    shown.forEach(({ level }, l) =>
      says.push([
        (cell) => cell[column] === level && cell.programs[k] !== null,
        groups[0][l].placed,
      ]),
    );
    for (const { program, admitted, turnover, representation } of programs) {
      const there = (cell) => cell.programs[k] === program;
      says.push([there, admitted]);
      representation?.[0].forEach((count, l) =>
        says.push([(cell) => there(cell) && cell[column] === shown[l].level, count]),
      );
      if (!turnover) continue;
      says.push([(cell) => there(cell) && moves(cell), turnover.entered]);
      says.push([(cell) => cell.programs[0] === program && moves(cell), turnover.left]);
    }
  });
  return reader(cells, says);
}
