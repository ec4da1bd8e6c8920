import { countMiddle, type ProgramFigures, type ProgramFlow } from "@adm/core";
import { isSmall, type Measure, MINIMUM_COUNT } from "../disclosure/count-table";
import { programField } from "../disclosure/records";
import { byProgramId, type Flow, flowsBetween, turnoverBetween } from "../figures/movement";
import type { Layout, Reader } from "./layout";

const MOST_FLOWS = 12;
const MOST_CHANGED = 12;
const WEIGHT = 0.2;

interface Movement {
  readonly turnover: ReadonlyMap<number, ProgramFigures["turnover"]>;
  readonly flows: readonly ProgramFlow[];
}

/**
 * The measures of a table of moves between `ends` kinds of place. Category `from × ends + to` is a
 * move, and `ends² + at` is staying. The first three measures of each kind are entering, leaving and
 * staying; then come the flows, and then what the flows leave of each kind's entering and leaving.
 */
function movementMeasures(ends: number, tracked: number, flows: readonly number[]): Measure[] {
  const kinds = Array.from({ length: ends }, (_, kind) => kind);
  const moves = kinds.map((kind) => [
    kinds.map((from) => from * ends + kind),
    kinds.map((to) => kind * ends + to),
  ]);
  const staying = (kind: number): number[] => [ends * ends + kind];
  const moving = (kind: number, weight: number, without: readonly number[]): Measure[] =>
    moves[kind].map((all) => ({
      categories: all.filter((c) => !without.includes(c)),
      weight,
      nearby: staying(kind),
    }));
  return [
    ...kinds.flatMap((kind) => [
      ...moving(kind, kind < tracked ? WEIGHT : 0, []),
      { categories: staying(kind), weight: 0 },
    ]),
    ...flows.map((category) => ({ categories: [category], weight: WEIGHT })),
    ...kinds.flatMap((kind) => moving(kind, 0, flows)),
  ];
}

/** Lays out the largest flows from the baseline, and the turnover of the programs that change most. */
export function layOutMovement(
  layout: Layout,
  policy: number,
  listed: readonly number[],
): Reader<Movement> {
  if (policy === 0) return () => ({ turnover: new Map(), flows: [] });
  const { market, runs } = layout.findings;
  const ids = market.programIds;
  const [before, after] = [runs[0].matching.program, runs[policy].matching.program];
  const byId = byProgramId(ids);
  const { entered, left } = turnoverBetween(before, after, ids.length);
  // Where only a few stay, the turnover would give them away, and hiding that costs other figures dearly.
  const candidates = listed.filter((p) => !isSmall(runs[0].admitted[p] - left[p]));
  const shownEnds = new Set([-1, ...candidates]);
  const flows = flowsBetween(before, after, ids, MINIMUM_COUNT)
    .filter(({ from, to }) => shownEnds.has(from) && shownEnds.has(to))
    .slice(0, MOST_FLOWS)
    // An order by the exact counts would undo their ranges.
    .sort((x, y) => byId(x.from, y.from) || byId(x.to, y.to));
  const changed = candidates
    .filter((p) => Math.max(entered[p], left[p]) >= MINIMUM_COUNT)
    .sort((p, q) => entered[q] + left[q] - entered[p] - left[p])
    .slice(0, MOST_CHANGED);
  const tracked = [...new Set([...changed, ...flows.flatMap(({ from, to }) => [from, to])])].filter(
    (p) => p >= 0,
  );
  if (tracked.length === 0) return () => ({ turnover: new Map(), flows: [] });

  // The kinds of place are the tracked programs, any other program, and none.
  const ends = tracked.length + 2;
  const kindOf = new Int32Array(ids.length + 1).fill(tracked.length);
  kindOf[0] = tracked.length + 1;
  tracked.forEach((p, kind) => (kindOf[p + 1] = kind));
  const categoryOf = (from: number, to: number): number =>
    (from === to ? ends : kindOf[from + 1]) * ends + kindOf[to + 1];
  const [fromField, toField] = [programField(0), programField(policy)];
  const shown = flows.map(({ from, to }: Flow) => categoryOf(from, to));
  const read = layout.table({
    name: `movement ${policy}`,
    policy,
    populations: [0],
    // Each policy tracks its own programs and flows, so ranges keep a reader from comparing them closely.
    padded: policy > 1 ? [0] : [],
    categoryCount: ends * ends + ends,
    categoryOf: (record) => categoryOf(record[fromField], record[toField]),
    measures: movementMeasures(ends, tracked.length, shown),
    edits: [...layout.edits("program", policy), layout.edits("program", 0)[1]],
  });
  return (ledger) => ({
    turnover: new Map(
      tracked.map((p, kind) => [
        p,
        { entered: read(ledger, 3 * kind), left: read(ledger, 3 * kind + 1) },
      ]),
    ),
    flows: flows
      .map(({ from, to }, i) => ({
        from: ids[from] ?? null,
        to: ids[to] ?? null,
        people: read(ledger, 3 * ends + i),
      }))
      .sort((x, y) => countMiddle(y.people) - countMiddle(x.people)),
  });
}
