import type { TieBreaker } from "../lottery/tie-breaker";

/**
 * Binary heaps of applicants in flat arrays, each with its lowest-priority applicant on top. Heap
 * `h` starts at `start[h]` and has `size[h]` entries.
 */
export class HeldApplicants {
  readonly start: Int32Array;
  readonly size: Int32Array;
  readonly score: Float64Array;
  /** The applicant of entry `i` is at `2i` and the choice at `2i + 1`. */
  readonly entry: Int32Array;

  /** `room` is the most that each heap will hold, and `program` whose lottery it uses. */
  constructor(
    room: Int32Array,
    private readonly program: Int32Array,
    private readonly lottery: TieBreaker,
  ) {
    this.start = new Int32Array(room.length + 1);
    for (let h = 0; h < room.length; h++) this.start[h + 1] = this.start[h] + room[h];
    this.size = new Int32Array(room.length);
    this.score = new Float64Array(this.start[room.length]);
    this.entry = new Int32Array(2 * this.start[room.length]);
  }

  /** Whether applicant `a`, with choice `c` and score `s`, has priority over entry `i`. */
  beats(s: number, a: number, c: number, i: number): boolean {
    const other = this.score[i];
    return s > other || (s === other && this.winsTie(a, c, i));
  }

  private winsTie(a: number, c: number, i: number): boolean {
    return this.lottery.before(a, c, this.entry[2 * i], this.entry[2 * i + 1], this.program[c]);
  }

  private put(i: number, s: number, a: number, c: number): void {
    this.score[i] = s;
    this.entry[2 * i] = a;
    this.entry[2 * i + 1] = c;
  }

  push(h: number, s: number, a: number, c: number): void {
    const { score, entry } = this;
    const top = this.start[h];
    let i = top + this.size[h]++;
    while (i > top) {
      const parent = top + ((i - top - 1) >> 1);
      if (this.beats(s, a, c, parent)) break;
      this.put(i, score[parent], entry[2 * parent], entry[2 * parent + 1]);
      i = parent;
    }
    this.put(i, s, a, c);
  }

  /** Drops the top entry and adds this one. */
  replaceTop(h: number, s: number, a: number, c: number): void {
    const { score, entry } = this;
    const top = this.start[h];
    const end = top + this.size[h];
    let i = top;
    for (let child = top + 1; child < end; child = 2 * i - top + 1) {
      if (
        child + 1 < end &&
        this.beats(score[child], entry[2 * child], entry[2 * child + 1], child + 1)
      )
        child++;
      if (!this.beats(s, a, c, child)) break;
      this.put(i, score[child], entry[2 * child], entry[2 * child + 1]);
      i = child;
    }
    this.put(i, s, a, c);
  }

  /** Drops the top entry and returns its applicant. */
  pop(h: number): number {
    const { score, entry } = this;
    const a = entry[2 * this.start[h]];
    const last = this.start[h] + --this.size[h];
    this.replaceTop(h, score[last], entry[2 * last], entry[2 * last + 1]);
    return a;
  }
}
