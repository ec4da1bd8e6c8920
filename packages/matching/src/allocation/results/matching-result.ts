import type { CutoffRow, ExplanationRow, Market, Matching, PlacementRow, Table } from "@adm/core";
import {
  formatTable,
  idColumn,
  labelColumn,
  numberColumn,
  plural,
  Printable,
  tableOf,
} from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import { rankOf } from "../market/market-tables";
import type { TieOptions } from "../market/options";
import { type FinalPlacement, quotasOf } from "../market/pools";
import { pointsAt } from "../market/priority";
import { countSplitFamilies } from "./split-families";
import { standingOf } from "./standing";
import { quotaColumn, trackColumn } from "./columns";
import { allowsExtraSeats, cutoffTable, lotteryWinners } from "./cutoffs";
import { explainTable, reasonTable } from "./explain";

/** The program of each choice, with −1 for −1. */
export function programsOf({ program }: Market, choice: Int32Array): Int32Array {
  const placed = new Int32Array(choice.length);
  for (let a = 0; a < choice.length; a++) {
    // The sign fills `none` with ones for the unplaced, who then read choice 0 and get −1. This spares a branch that cannot be predicted.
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
  readonly withTwin?: Uint8Array;
  #rank?: Int32Array;

  constructor(
    readonly market: Market,
    readonly mechanism: string,
    { ties, lottery, seed }: TieOptions,
    { choice, quota, withdrawn, withTwin }: FinalPlacement,
  ) {
    super();
    this.options = { ties, lottery, seed };
    this.choice = choice;
    this.program = programsOf(market, choice);
    this.quota = quota;
    this.withdrawn = withdrawn;
    this.withTwin = withTwin;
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

  toTable(): Table<PlacementRow> {
    const { market, choice, quota, rank } = this;
    const quotas = quotasOf(market);
    const ranks = new Float64Array(choice.length).fill(NaN);
    const scores = ranks.slice();
    for (let a = 0; a < choice.length; a++) {
      if (choice[a] < 0) continue;
      ranks[a] = rank[a];
      scores[a] = pointsAt(quotas[quota?.[a] ?? 0], choice[a]);
    }
    return tableOf({
      applicant: idColumn(market.applicantIds),
      program: labelColumn(this.program, market.programIds),
      track: trackColumn(market, choice),
      rank: numberColumn(ranks),
      score: numberColumn(scores),
      quota: quotaColumn(market, quota),
    });
  }

  cutoffs(): Table<CutoffRow> {
    return cutoffTable(this);
  }

  explain(applicant: string | number): Table<ExplanationRow> {
    return explainTable(standingOf(this), String(applicant));
  }

  reasons(): ReturnType<Matching["reasons"]> {
    return reasonTable(standingOf(this));
  }

  /** The rows of `toTable`, so that serializing a matching does not write out its market. */
  toJSON(): unknown {
    return this.toTable().toRows();
  }

  /** Sentences on what the placements do not show. */
  protected notes(): string[] {
    const { market } = this;
    const closed = market.score.reduce((count, s) => count + Number(Number.isNaN(s)), 0);
    const standing = standingOf(this);
    const above = standing.admittedAt.map((count, p) => Math.max(0, count - market.seats[p]));
    const counts: [number, string, string, string?][] = [
      [allowsExtraSeats(market) ? sum(above) : 0, "place", "given above the seats"],
      [
        market.seats.filter((_, p) => standing.isClosed(p)).length,
        "program",
        "closed for too few applicants",
      ],
      [
        market.families ? countSplitFamilies(market.families, this.program) : 0,
        "family",
        "split between schools",
        "families",
      ],
      [sum(lotteryWinners(this)), "seat", "decided by lottery"],
      [sum(market.lotteryOnly ?? []), "program", "with no scores, admitting by lottery alone"],
      [closed, "choice", "ineligible, without a score or past the list cap"],
      [market.unlistedRows ?? 0, "row", "left out for having no rank"],
    ];
    const notes = counts
      .filter(([count]) => count > 0)
      .map(([count, noun, rest, nouns]) => `${plural(count, noun, nouns)} ${rest}.`);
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
