import { AdmError, type TextColumn } from "@adm/core";
import { crossLevels, groupRows, plural } from "@adm/core/authoring";

/** What became of a record. */
export const STATUSES = ["unmatched", "ambiguous", "exact", "tie-break", "fuzzy"] as const;
export type LinkStatus = (typeof STATUSES)[number];

const MOST_PAIRS = 200_000_000;

/** Links records stage by stage. Records are numbered through the left table and on through the right. */
export class Linker {
  /** Each record's partner, or −1. */
  readonly partner: Int32Array;
  /** Each record's position in `STATUSES`. */
  readonly status: Int32Array;
  /** The most candidates that a record had in any stage. */
  readonly candidates: Int32Array;

  constructor(
    private readonly leftCount: number,
    rightCount: number,
  ) {
    this.partner = new Int32Array(leftCount + rightCount).fill(-1);
    this.status = new Int32Array(leftCount + rightCount);
    this.candidates = new Int32Array(leftCount + rightCount);
  }

  /**
   * Among unlinked records that agree on every key, links each pair that `fits` where neither has
   * another candidate. Without `fits`, all that agree are candidates.
   */
  link(
    status: LinkStatus,
    keys: readonly TextColumn[],
    fits?: (a: number, b: number) => boolean,
  ): void {
    const blocks = this.blocks(keys);
    const pairs = blocks.reduce((sum, [left, right]) => sum + left.length * right.length, 0);
    if (fits && pairs > MOST_PAIRS) {
      const message = `linkRecords: the keys leave ${plural(pairs, "pair")} to compare, and the limit is ${plural(MOST_PAIRS, "pair")}. Add a key that must always agree.`;
      throw new AdmError("limit-exceeded", message);
    }
    const count = new Int32Array(this.partner.length);
    const last = new Int32Array(this.partner.length);
    for (const [left, right] of blocks) {
      if (!fits) for (const b of right) count[b] = left.length;
      for (const a of left) {
        if (!fits) [count[a], last[a]] = [right.length, right[0]];
        else
          for (const b of right) {
            if (!fits(a, b)) continue;
            count[a]++;
            count[b]++;
            last[a] = b;
          }
      }
    }
    count.forEach((found, record) => {
      if (found === 0) return;
      this.candidates[record] = Math.max(this.candidates[record], found);
      this.status[record] = STATUSES.indexOf("ambiguous");
    });
    for (let a = 0; a < this.leftCount; a++) {
      if (count[a] !== 1 || count[last[a]] !== 1) continue;
      this.partner[a] = last[a];
      this.partner[last[a]] = a;
      this.status[a] = STATUSES.indexOf(status);
      this.status[last[a]] = this.status[a];
    }
  }

  /** The unlinked left and right records of each combination of keys that has both. */
  private blocks(keys: readonly TextColumn[]): [Int32Array, Int32Array][] {
    const { codes, firstRows } = crossLevels(keys, this.partner.length);
    const open = codes.map((code, record) => (this.partner[record] < 0 ? code : -1));
    const { start, rows } = groupRows(open, firstRows.length);
    const blocks: [Int32Array, Int32Array][] = [];
    for (let block = 0; block < firstRows.length; block++) {
      const [from, to] = [start[block], start[block + 1]];
      let middle = from;
      while (middle < to && rows[middle] < this.leftCount) middle++;
      if (middle > from && middle < to)
        blocks.push([rows.subarray(from, middle), rows.subarray(middle, to)]);
    }
    return blocks;
  }
}
