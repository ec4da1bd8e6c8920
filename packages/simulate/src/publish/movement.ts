import type { ProgramFlow } from "@adm/core";
import { gatherInto, groupRows } from "@adm/core/authoring";
import { type Cells, cellsBy, FewCells } from "../disclosure/cells";
import { byProgramId } from "../figures/movement";
import type { Exchange } from "./between-groups";
import type { Sources } from "./divisions";

const MOST_FLOWS = 12;
/** Among thousands of flows of a few people, some are published as 10. */
const FEWEST_IN_FLOW = 15;

/** Those whose program differs from the baseline's. Both ends are programs, or −1 for no place. */
export interface Movers {
  readonly people: Int32Array;
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly keys: Int32Array;
}

function codesAt(values: Int32Array, rows: Int32Array): Int32Array {
  return gatherInto(values, rows, new Int32Array(rows.length), -1);
}

export function moversUnder({ findings: { runs }, veil }: Sources, policy: number): Movers {
  const [before, after] = [runs[0].matching.program, runs[policy].matching.program];
  const found = new Int32Array(before.length);
  let count = 0;
  for (let a = 0; a < before.length; a++) if (before[a] !== after[a]) found[count++] = a;
  const people = found.slice(0, count);
  return {
    people,
    from: codesAt(before, people),
    to: codesAt(after, people),
    keys: codesAt(veil.keys, people),
  };
}

/** The function that lists those of the movers who have a program at one end. */
export function moversAt(
  { people }: Movers,
  end: Int32Array,
  programs: number,
): (program: number) => Int32Array {
  const { start, rows } = groupRows(end, programs);
  const listed = codesAt(people, rows);
  return (p) => listed.subarray(start[p], start[p + 1]);
}

/** Those who enter and those who leave each program. */
export function turnoverOf(
  { from, to, keys }: Movers,
  programs: number,
): Record<"entered" | "left", Cells> {
  return { entered: cellsBy(keys, to, programs), left: cellsBy(keys, from, programs) };
}

/** The programs at which someone who does worse loses a seat. */
export function exchangesOf({ findings }: Sources, policy: number, movers: Movers): Exchange[] {
  const [before, after] = [0, policy].map((k) => findings.placements[k].standing);
  const programs = findings.market.programIds.length;
  const lost = movers.from.map((p, i) => {
    const a = movers.people[i];
    return after[a] === 0 || after[a] > before[a] ? p : -1;
  });
  const [losing, entering] = [lost, movers.to].map((end) => moversAt(movers, end, programs));
  const exchanges: Exchange[] = [];
  for (let p = 0; p < programs; p++) {
    const lose = losing(p);
    if (lose.length > 0) exchanges.push({ losing: lose, entering: entering(p) });
  }
  return exchanges;
}

/** The largest flows between the listed programs and no place, by their published counts. */
export function flowsOf(
  { findings: { market, runs }, veil }: Sources,
  policy: number,
  { from, to, keys }: Movers,
  listed: readonly number[],
): ProgramFlow[] {
  const ids = market.programIds;
  // An end is 0 for no place, and else 1 + the program.
  const [origin, target] = [from, to].map((end) => end.map((p) => p + 1));
  const isShown = new Uint8Array(ids.length + 1);
  for (const p of [-1, ...listed]) isShown[p + 1] = 1;
  const [before, after] = [0, policy].map((k) => [Infinity, ...runs[k].matching.market.seats]);
  const { start, rows } = groupRows(origin, isShown.length);
  const cells = new FewCells(isShown.length);
  const flows: { p: number; q: number; people: number }[] = [];
  for (let i = 0; i < isShown.length; i++) {
    if (!isShown[i] || start[i] === start[i + 1]) continue;
    for (const j of cells.fill(rows.subarray(start[i], start[i + 1]), target, keys).used) {
      const people = isShown[j] && veil.count(cells.at(j), Math.min(before[i], after[j]));
      if (veil.isEnough(people, FEWEST_IN_FLOW)) flows.push({ p: i - 1, q: j - 1, people });
    }
  }
  const byId = byProgramId(ids);
  return flows
    .sort((x, y) => y.people - x.people || byId(x.p, y.p) || byId(x.q, y.q))
    .slice(0, MOST_FLOWS)
    .map(({ p, q, people }) => ({ from: ids[p] ?? null, to: ids[q] ?? null, people }));
}
