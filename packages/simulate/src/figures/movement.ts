/** People who move from one program to another; −1 is no place. */
export interface Flow {
  readonly from: number;
  readonly to: number;
  readonly people: number;
}

/** How many people each program has. */
export function admittedBy(program: Int32Array, programs: number): Int32Array {
  const admitted = new Int32Array(programs);
  for (let a = 0; a < program.length; a++) if (program[a] >= 0) admitted[program[a]]++;
  return admitted;
}

/** How many people each program gains and loses between two allocations. */
export function turnoverBetween(
  before: Int32Array,
  after: Int32Array,
  programs: number,
): { entered: Int32Array; left: Int32Array } {
  const [entered, left] = [new Int32Array(programs), new Int32Array(programs)];
  for (let a = 0; a < before.length; a++) {
    if (before[a] === after[a]) continue;
    if (after[a] >= 0) entered[after[a]]++;
    if (before[a] >= 0) left[before[a]]++;
  }
  return { entered, left };
}

/** Orders programs by their ids, with no place first. */
export function byProgramId(ids: readonly string[]): (p: number, q: number) => number {
  return (p, q) => (p === q ? 0 : (ids[p] ?? "") < (ids[q] ?? "") ? -1 : 1);
}

/** The flows between two allocations, largest first. */
export function flowsBetween(
  before: Int32Array,
  after: Int32Array,
  programIds: readonly string[],
): Flow[] {
  const ends = programIds.length + 1;
  const keys = new Float64Array(before.length);
  let movers = 0;
  for (let a = 0; a < before.length; a++)
    if (before[a] !== after[a]) keys[movers++] = (before[a] + 1) * ends + after[a] + 1;
  const sorted = keys.subarray(0, movers).sort();
  const flows: Flow[] = [];
  for (let first = 0, next = 0; first < movers; first = next) {
    const key = sorted[first];
    while (next < movers && sorted[next] === key) next++;
    flows.push({ from: Math.floor(key / ends) - 1, to: (key % ends) - 1, people: next - first });
  }
  const byId = byProgramId(programIds);
  return flows.sort((x, y) => y.people - x.people || byId(x.from, y.from) || byId(x.to, y.to));
}
