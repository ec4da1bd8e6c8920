import type { ProgramFlow } from "@adm/core";
import { gatherInto, groupRows } from "@adm/core/authoring";
import { type Cell, type Cells, cellsBy } from "../disclosure/cells";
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

function gather(values: Int32Array, rows: Int32Array): Int32Array {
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
    from: gather(before, people),
    to: gather(after, people),
    keys: gather(veil.keys, people),
  };
}

/** The function that lists those of the movers who have a program at one end. */
export function moversAt(
  { people }: Movers,
  end: Int32Array,
  programs: number,
): (program: number) => Int32Array {
  const { start, rows } = groupRows(end, programs);
  const listed = gather(people, rows);
  return (p) => listed.subarray(start[p], start[p + 1]);
}

/** Those who enter and those who leave each program. */
export function turnoverOf(
  { from, to, keys }: Movers,
  programs: number,
): Record<"entered" | "left", Cells> {
  return { entered: cellsBy(keys, to, programs), left: cellsBy(keys, from, programs) };
}

/** The programs at which someone who does worse loses a seat while someone else enters. */
export function exchangesOf({ findings }: Sources, policy: number, movers: Movers): Exchange[] {
  const [before, after] = [0, policy].map((k) => findings.placements[k].standing);
  const programs = findings.market.programIds.length;
  const lost = movers.from.map((p, i) => {
    const a = movers.people[i];
    return after[a] === 0 || after[a] > before[a] ? p : -1;
  });
  const [losing, entering] = [lost, movers.to].map((end) => moversAt(movers, end, programs));
  const exchanges: Exchange[] = [];
  for (let p = 0; p < programs && movers.people.length > 0; p++)
    if (losing(p).length > 0 && entering(p).length > 0)
      exchanges.push({ losing: losing(p), entering: entering(p) });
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
  const ends = ids.length + 1;
  const isShown = new Uint8Array(ends);
  for (const p of [-1, ...listed]) isShown[p + 1] = 1;
  const cells = new Map<number, Cell>();
  for (let i = 0; i < keys.length; i++) {
    if (!isShown[from[i] + 1] || !isShown[to[i] + 1]) continue;
    const pair = (from[i] + 1) * ends + to[i] + 1;
    const cell = cells.get(pair);
    cells.set(pair, { people: (cell?.people ?? 0) + 1, key: ((cell?.key ?? 0) + keys[i]) | 0 });
  }
  const seatsAt = (k: number, p: number): number => runs[k].matching.market.seats[p] ?? Infinity;
  const flows: { p: number; q: number; people: number }[] = [];
  for (const [pair, cell] of cells) {
    const [p, q] = [Math.floor(pair / ends) - 1, (pair % ends) - 1];
    const people = veil.count(cell, Math.min(seatsAt(0, p), seatsAt(policy, q)));
    if (veil.isEnough(people, FEWEST_IN_FLOW)) flows.push({ p, q, people });
  }
  const byId = byProgramId(ids);
  return flows
    .sort((x, y) => y.people - x.people || byId(x.p, y.p) || byId(x.q, y.q))
    .slice(0, MOST_FLOWS)
    .map(({ p, q, people }) => ({ from: ids[p] ?? null, to: ids[q] ?? null, people }));
}
