import type { TieBreaker } from "../market/tie-breaker";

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

  /** `room` is the most that each heap will hold, and `program` the program of each choice. Without a lottery, equal scores are in no set order. */
  constructor(
    room: Int32Array,
    private readonly program?: Int32Array,
    private readonly lottery?: TieBreaker,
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
    if (this.lottery === undefined) return false;
    return this.lottery.before(a, c, this.entry[2 * i], this.entry[2 * i + 1], this.program![c]);
  }

  private put(i: number, s: number, a: number, c: number): void {
    this.score[i] = s;
    this.entry[2 * i] = a;
    this.entry[2 * i + 1] = c;
  }

  /** Adds an entry without keeping the order, which `arrange` must then restore. */
  append(h: number, s: number, a: number, c: number): void {
    this.put(this.start[h] + this.size[h]++, s, a, c);
  }

  /** Makes a heap of appended entries. They came roughly from the highest down, so it turns them around first. */
  arrange(h: number): void {
    const { score, entry } = this;
    const top = this.start[h];
    const end = top + this.size[h];
    for (let i = top, j = end - 1; i < j; i++, j--) {
      const s = score[i];
      const a = entry[2 * i];
      const c = entry[2 * i + 1];
      this.put(i, score[j], entry[2 * j], entry[2 * j + 1]);
      this.put(j, s, a, c);
    }
    this.reorder(h);
  }

  /** Restores the order of a heap. It is quick where few entries are out of place. */
  reorder(h: number): void {
    const { score, entry } = this;
    const top = this.start[h];
    const end = top + this.size[h];
    for (let i = top + (this.size[h] >> 1) - 1; i >= top; i--)
      this.sink(top, end, i, score[i], entry[2 * i], entry[2 * i + 1]);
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
    const top = this.start[h];
    this.sink(top, top + this.size[h], top, s, a, c);
  }

  /** Drops the top entry and returns its applicant. */
  pop(h: number): number {
    const { score, entry } = this;
    const a = entry[2 * this.start[h]];
    const last = this.start[h] + --this.size[h];
    this.replaceTop(h, score[last], entry[2 * last], entry[2 * last + 1]);
    return a;
  }

  /** Puts an entry in place of `i` and moves it down the heap that spans `top` to `end`. */
  private sink(top: number, end: number, i: number, s: number, a: number, c: number): void {
    const { score, entry } = this;
    for (let child = 2 * i - top + 1; child < end; child = 2 * i - top + 1) {
      if (child + 1 < end) {
        const left = score[child];
        const right = score[child + 1];
        // As a sum, the usual case needs no branch.
        if (left !== right) child += +(left > right);
        else if (this.winsTie(entry[2 * child], entry[2 * child + 1], child + 1)) child++;
      }
      const lower = score[child];
      if (s < lower || (s === lower && !this.winsTie(a, c, child))) break;
      score[i] = lower;
      entry[2 * i] = entry[2 * child];
      entry[2 * i + 1] = entry[2 * child + 1];
      i = child;
    }
    this.put(i, s, a, c);
  }
}
