import type { Market } from "@adm/core";
import { NOT_COUNTED, type Rematch, type RunCutoffs } from "./rematch-task";

/** The cutoffs of this many runs give a newcomer's chance to within 0.03, 19 times in 20. */
const MOST_KEPT = 1000;

/** Running totals over the replicates of `admissionProbabilities`. */
export class Tally {
  /** For each applicant, the runs that count. */
  readonly runs: Int32Array;
  /** For each choice, those of them in which it admitted the applicant, and in which it reached a cutoff. */
  readonly placed: Float64Array;
  readonly reached: Float64Array;
  readonly cutoffs: RunCutoffs[] = [];

  constructor({ applicantIds, program }: Market) {
    this.runs = new Int32Array(applicantIds.length);
    this.placed = new Float64Array(program.length);
    this.reached = new Float64Array(program.length);
  }

  add({ choice, reached, cutoffs }: Rematch): void {
    for (let a = 0; a < choice.length; a++) {
      if (choice[a] !== NOT_COUNTED) this.runs[a]++;
      if (choice[a] >= 0) this.placed[choice[a]]++;
    }
    for (let c = 0; c < reached.length; c++) this.reached[c] += reached[c];
    if (this.cutoffs.length < MOST_KEPT) this.cutoffs.push(cutoffs);
  }
}
