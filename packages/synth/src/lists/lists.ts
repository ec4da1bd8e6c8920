/** Ranked lists: applicant `i` lists `program[start[i]]` up to `program[start[i + 1]]`, best first. */
export interface Lists {
  readonly start: Int32Array;
  readonly program: Int32Array;
}

/** For each choice or outcome: its applicant, its program, and that program's place in the list, from 0. */
export interface Pairs {
  readonly applicant: Int32Array;
  readonly program: Int32Array;
  readonly position: Int32Array;
}

/** The choices of lists, one by one. */
export function pairsOf({ start, program }: Lists): Pairs {
  const [applicant, position] = [new Int32Array(program.length), new Int32Array(program.length)];
  for (let i = 0; i + 1 < start.length; i++) {
    for (let at = start[i]; at < start[i + 1]; at++) {
      applicant[at] = i;
      position[at] = at - start[i];
    }
  }
  return { applicant, program, position };
}

/** Where each list starts, given their lengths. */
export function startsOf(lengths: Int32Array): Int32Array {
  const start = new Int32Array(lengths.length + 1);
  for (let i = 0; i < lengths.length; i++) start[i + 1] = start[i] + lengths[i];
  return start;
}

export function lengthsOf({ start }: Lists): Int32Array {
  return start.subarray(1).map((end, i) => end - start[i]);
}

/** Sorts `program` from `from` up to `to` by falling utility; `utility` starts at position 0. */
export function sortByUtility(
  program: Int32Array,
  utility: Float64Array,
  from: number,
  to: number,
): void {
  for (let next = 1; next < to - from; next++) {
    const value = utility[next];
    const item = program[from + next];
    let at = next;
    for (; at > 0 && utility[at - 1] < value; at--) {
      utility[at] = utility[at - 1];
      program[from + at] = program[from + at - 1];
    }
    utility[at] = value;
    program[from + at] = item;
  }
}
