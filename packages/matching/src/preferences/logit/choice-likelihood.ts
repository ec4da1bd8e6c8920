import type { Progress } from "@adm/core";
import { crossLevels } from "@adm/core/authoring";
import { sequence, sum } from "@adm/core/numeric";
import { type ChoiceDesign, coefficientsOf, type Link } from "../design/design";
import type { FeatureSum } from "../design/features";
import { ListLikelihood } from "./list-likelihood";

const PEOPLE_PER_REPORT = 1000;

/** An assumption about which comparisons between options people's choices reveal. */
export interface Assumption {
  /** Equal for people whose menus are equal. Absent where everyone has a menu of their own. */
  readonly menuKind?: Int32Array;
  readonly longestMenu: number;
  /** People who share a menu are added in ascending order of this. */
  readonly turn?: Float64Array;
  /** The options that a person's comparisons draw on. */
  menu(person: number): Int32Array;
  /** Adds a person's comparisons, with their menu open, and returns how many there are. */
  add(person: number, menu: Int32Array, to: ListLikelihood, weight: number): number;
}

/** The sums of one pass over everyone, by term. */
export interface Pass {
  readonly logLikelihood: number;
  readonly gradient: Float64Array;
  /** The information, or the sum of squared scores. */
  readonly matrix: Float64Array;
  /** The information's diagonal before centering. */
  readonly squares: Float64Array;
  readonly comparisons: number;
  /** The people with at least one comparison. */
  readonly people: number;
}

/** Receives one term's part of one person's score. */
type ScoreSink = (person: number, term: number, value: number) => void;

/** Adds by halves. A running total of millions of terms would round away the gain of Newton's last steps. */
function pairwiseSum(values: Float64Array): number {
  if (values.length <= 32) return sum(values);
  const half = values.length >> 1;
  return pairwiseSum(values.subarray(0, half)) + pairwiseSum(values.subarray(half));
}

/** The likelihood of everyone's choices. People who see the same utilities are taken together. */
export class ChoiceLikelihood {
  private readonly order: Int32Array;
  /** Equal for people who can share an open menu. */
  private readonly kind?: Int32Array;
  private readonly likelihood: ListLikelihood;
  private readonly blockOf: Int32Array;
  private passes = 0;

  /** People with a weight of 0 are left out. */
  constructor(
    readonly design: ChoiceDesign,
    private readonly assumption: Assumption,
    private readonly weights: Float64Array,
    private readonly onProgress?: (progress: Progress) => void,
  ) {
    const coded = [design.profile, design.view, assumption.menuKind].flatMap((codes) =>
      codes ? { kind: "text" as const, codes, labels: new Array<string>(weights.length) } : [],
    );
    const { codes } = crossLevels(coded, weights.length);
    this.kind = assumption.menuKind && codes;
    const { turn } = assumption;
    this.order = sequence(weights.length)
      .filter((person) => weights[person] > 0)
      .sort((a, b) => codes[a] - codes[b] || (turn ? turn[a] - turn[b] : 0) || a - b);
    this.likelihood = new ListLikelihood(design, assumption.longestMenu);
    this.blockOf = new Int32Array(design.featureCount);
    design.blocks.forEach(({ offset, width }, b) => this.blockOf.fill(b, offset, offset + width));
  }

  /** One pass at `beta`, whose matrix is the information, the people's squared scores, or nothing. */
  pass(beta: Float64Array, wanted: "information" | "scores" | "none", sink?: ScoreSink): Pass {
    const { design, assumption, likelihood, order, kind, weights } = this;
    const size = design.terms.length;
    const sums = {
      gradient: new Float64Array(size),
      matrix: new Float64Array(wanted === "none" ? 0 : size * size),
      squares: new Float64Array(size),
      comparisons: 0,
      people: 0,
    };
    const values = new Float64Array(order.length);
    this.passes++;
    const report = (done: number): void =>
      this.onProgress?.({ stage: `pass ${this.passes}`, done, total: order.length });
    likelihood.wantsInformation = wanted === "information";
    for (let at = 0; at < order.length;) {
      const profile = design.profile[order[at]];
      const links = design.links(order[at]);
      const gamma = coefficientsOf(design, links, beta);
      while (at < order.length && design.profile[order[at]] === profile) {
        const first = order[at];
        const menu = assumption.menu(first);
        design.load(first, menu);
        likelihood.open(menu, gamma);
        do {
          const person = order[at];
          likelihood.value = 0;
          const comparisons = assumption.add(person, menu, likelihood, weights[person]);
          values[at] = likelihood.value;
          at++;
          if (at % PEOPLE_PER_REPORT === 0 || at === order.length) report(at);
          sums.comparisons += comparisons;
          if (comparisons > 0) sums.people++;
          if (wanted === "scores") likelihood.information.addSquare(likelihood.score, 1);
          this.spreadScore(likelihood.score, links, sums.gradient, person, sink);
        } while (kind && at < order.length && kind[order[at]] === kind[first]);
        likelihood.close();
      }
      if (wanted !== "none") this.spreadMatrix(links, sums.matrix, sums.squares);
    }
    return { ...sums, logLikelihood: pairwiseSum(values) };
  }

  /** Moves a person's score from features to terms. */
  private spreadScore(
    score: FeatureSum,
    links: readonly (readonly Link[])[],
    gradient: Float64Array,
    person: number,
    sink?: ScoreSink,
  ): void {
    for (let k = 0; k < score.count; k++) {
      const feature = score.used[k];
      for (const { shift, scale, columns } of links[this.blockOf[feature]]) {
        gradient[shift + columns[feature]] += scale * score.values[feature];
        sink?.(person, shift + columns[feature], scale * score.values[feature]);
      }
    }
    score.clear();
  }

  /** Moves one profile's matrix from features to terms. */
  private spreadMatrix(
    links: readonly (readonly Link[])[],
    matrix: Float64Array,
    squares: Float64Array,
  ): void {
    const { blockOf, likelihood } = this;
    const { cells, size: features } = likelihood.information;
    const terms = squares.length;
    for (let a = 0; a < features; a++) {
      for (const row of links[blockOf[a]]) {
        const j = row.shift + row.columns[a];
        squares[j] += row.scale ** 2 * likelihood.squares[a];
        for (let b = 0; b < features; b++) {
          if (cells[a * features + b] === 0) continue;
          for (const column of links[blockOf[b]]) {
            const value = row.scale * column.scale * cells[a * features + b];
            const k = column.shift + column.columns[b];
            matrix[j * terms + k] += value;
            matrix[k * terms + j] += value;
          }
        }
      }
    }
    cells.fill(0);
    likelihood.squares.fill(0);
  }
}
