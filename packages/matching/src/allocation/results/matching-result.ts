import type { Market, Matching, Table } from "@adm/core";
import {
  formatTable,
  labelColumn,
  numberColumn,
  plural,
  Printable,
  tableOf,
} from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { rankOf } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import type { Placement } from "../market/pools";
import { Standing } from "./standing";
import { quotaColumn } from "./columns";
import { cutoffTable, lotteryWinners } from "./cutoffs";
import { explainTable } from "./explain";

/** The program of each choice, with −1 for −1. */
export function programsOf({ program }: Market, choice: Int32Array): Int32Array {
  const placed = new Int32Array(choice.length);
  for (let a = 0; a < choice.length; a++) {
    // All ones for the unplaced, which spares a branch that cannot be predicted.
    const none = choice[a] >> 31;
    placed[a] = program[choice[a] & ~none] | none;
  }
  return placed;
}

/** The `Matching` that the built-in mechanisms return. What follows from the placement is worked out on first use. */
export class MatchingResult extends Printable implements Matching {
  readonly options: TieOptions;
  readonly choice: Int32Array;
  readonly program: Int32Array;
  readonly quota?: Int32Array;
  readonly withdrawn?: Uint8Array;
  #rank?: Int32Array;
  #standing?: Standing;

  constructor(
    readonly market: Market,
    readonly mechanism: string,
    { ties, lottery, seed }: TieOptions,
    { choice, quota, withdrawn }: Placement & Pick<Matching, "withdrawn">,
  ) {
    super();
    this.options = { ties, lottery, seed };
    this.choice = choice;
    this.program = programsOf(market, choice);
    this.quota = quota;
    this.withdrawn = withdrawn;
  }

  get rank(): Int32Array {
    if (this.#rank) return this.#rank;
    const { market, choice } = this;
    const rank = new Int32Array(choice.length);
    for (let a = 0; a < choice.length; a++)
      if (choice[a] >= 0) rank[a] = rankOf(market, a, choice[a]);
    this.#rank = rank;
    return rank;
  }

  private get standing(): Standing {
    this.#standing ??= new Standing(this.market, this, this.options.ties);
    return this.#standing;
  }

  toTable(): Table {
    const { market, choice, quota, rank } = this;
    const ranks = new Float64Array(choice.length).fill(NaN);
    const scores = ranks.slice();
    for (let a = 0; a < choice.length; a++) {
      if (choice[a] < 0) continue;
      ranks[a] = rank[a];
      scores[a] = (quota ? market.quotas![quota[a]] : market).score[choice[a]];
    }
    return tableOf({
      applicant: labelColumn(
        choice.map((_, a) => a),
        market.applicantIds,
      ),
      program: labelColumn(this.program, market.programIds),
      rank: numberColumn(ranks),
      score: numberColumn(scores),
      quota: quotaColumn(market, quota),
    });
  }

  cutoffs(): Table {
    return cutoffTable(this.standing);
  }

  explain(applicant: string | number): Table {
    return explainTable(this.standing, String(applicant));
  }

  /** The rows of `toTable`, so that serializing a matching does not write out its market. */
  toJSON(): unknown {
    return this.toTable().toRows();
  }

  /** Sentences on what the placements do not show. */
  protected notes(): string[] {
    const { market } = this;
    const closed = market.score.reduce((count, s) => count + Number(Number.isNaN(s)), 0);
    const counts: [number, string, string][] = [
      [sum(lotteryWinners(this.standing)), "seat", "decided by lottery"],
      [sum(market.lotteryOnly ?? []), "program", "with no scores, admitting by lottery alone"],
      [closed, "choice", "ineligible, without a score or past the list cap"],
      [market.unlistedRows ?? 0, "row", "left out for having no rank"],
    ];
    const notes = counts
      .filter(([count]) => count > 0)
      .map(([count, noun, rest]) => `${plural(count, noun)} ${rest}.`);
    if (market.listsTrimmed)
      notes.push(
        "The lists were saved after applicants deleted higher choices, so first choices are overstated.",
      );
    return notes;
  }

  override toString(): string {
    const { market, mechanism, rank } = this;
    const [placed, first] = [sum(rank.map(Math.sign)), rank.filter((r) => r === 1).length].map(
      (count) => count.toLocaleString("en-US"),
    );
    return [
      `Matching by ${mechanism}: ${placed} of ${plural(rank.length, "applicant")} placed in ${plural(sum(market.seats), "seat")}, ${first} at their first choice.`,
      ...this.notes(),
      "",
      formatTable(this.toTable(), 10),
    ].join("\n");
  }
}
