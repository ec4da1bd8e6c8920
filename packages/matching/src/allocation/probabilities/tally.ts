import type { Market } from "@adm/core";
import { quotasOf } from "../market/pools";
import type { Rematch } from "./rematch-task";

/** Running totals over the replicates of `admissionProbabilities`. */
export class Tally {
  /** For each choice, the copies of its applicant that it admitted. */
  readonly placed: Float64Array;
  /** For each choice, the replicates in which its score reached a cutoff. */
  readonly reached: Float64Array;
  /** For each applicant, the sum over replicates of their copies, and of its square. */
  readonly copies: Float64Array;
  readonly squaredCopies: Float64Array;
  private readonly missed: Float64Array;

  constructor(private readonly market: Market) {
    [this.placed, this.reached, this.missed] = [0, 0, 0].map(
      () => new Float64Array(market.program.length),
    );
    [this.copies, this.squaredCopies] = [0, 0].map(
      () => new Float64Array(market.applicantIds.length),
    );
  }

  add({ applicants, choice, cutoff, atCutoff }: Rematch): void {
    const { placed, reached, missed } = this;
    for (let i = 0, copy = 0; i < applicants.length; i++) {
      copy = i > 0 && applicants[i] === applicants[i - 1] ? copy + 1 : 1;
      this.copies[applicants[i]]++;
      this.squaredCopies[applicants[i]] += 2 * copy - 1;
      if (choice[i] >= 0) placed[choice[i]]++;
    }
    const { program } = this.market;
    const quotas = quotasOf(this.market);
    missed.fill(1);
    for (let k = 0; k < quotas.length; k++) {
      const { score } = quotas[k];
      for (let c = 0; c < program.length; c++) {
        const pool = program[c] * quotas.length + k;
        if (score[c] >= cutoff[pool])
          missed[c] = score[c] > cutoff[pool] ? 0 : Math.min(missed[c], 1 - atCutoff[pool]);
      }
    }
    for (let c = 0; c < program.length; c++) reached[c] += 1 - missed[c];
  }
}
