import type { Progress } from "@adm/core";
import { crossLevels } from "@adm/core/authoring";
import { sequence, SparseVector, sum } from "@adm/core/numeric";
import { type ChoiceDesign, coefficientsOf, type Link, withoutFeatures } from "../design/design";
import { ListLikelihood } from "./list-likelihood";

const PEOPLE_PER_REPORT = 1000;
const RUN = 32;

/** An assumption about which comparisons between options people's choices reveal. */
export interface Assumption {
  /** Equal for people whose menus are equal. Absent where everyone has a menu of their own. */
  readonly menuKind?: Int32Array;
  readonly longestMenu: number;
  /** Whether options beyond a person's menu may be open too, because their comparisons never read the menu. */
  readonly ignoresMenu?: boolean;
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
  /** Summed only along with the information. */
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
export type ScoreSink = (person: number, term: number, value: number) => void;

/** Adds by halves. A running total of millions of terms would round away the gain of Newton's last steps. */
function pairwiseSum(values: Float64Array): number {
  if (values.length <= 32) return sum(values);
  const half = values.length >> 1;
  return pairwiseSum(values.subarray(0, half)) + pairwiseSum(values.subarray(half));
}

/** The likelihood of everyone's choices. People who see the same utilities are taken together. */
export class ChoiceLikelihood {
  /** The people, in the order in which they are taken. */
  readonly everyone: Int32Array;
  /** Equal for people who can share an open menu. */
  private readonly kind?: Int32Array;
  private readonly likelihood: ListLikelihood;
  private readonly blockOf: Int32Array;
  private readonly united: SparseVector;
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
    this.kind = assumption.menuKind || assumption.ignoresMenu ? codes : undefined;
    this.united = new SparseVector(assumption.ignoresMenu ? design.optionCount : 0);
    const { turn } = assumption;
    this.everyone = sequence(weights.length)
      .filter((person) => weights[person] > 0)
      .sort((a, b) => codes[a] - codes[b] || (turn ? turn[a] - turn[b] : 0) || a - b);
    this.likelihood = new ListLikelihood(design, assumption.longestMenu);
    this.blockOf = new Int32Array(design.featureCount);
    design.blocks.forEach(({ offset, width }, b) => this.blockOf.fill(b, offset, offset + width));
  }

  /** The pass at 0, without its sums by term. */
  passByChance(): Pass {
    const { design, assumption, weights } = this;
    return new ChoiceLikelihood(withoutFeatures(design), assumption, weights).pass(
      new Float64Array(0),
      "none",
    );
  }

  /** One in `parts` of the people, in runs that mostly share a menu. */
  sample(parts: number): Int32Array {
    return this.everyone.filter((_, at) => Math.floor(at / RUN) % parts === 0);
  }

  /** One pass at `beta`, whose matrix is the information, the people's squared scores, or nothing. */
  pass(
    beta: Float64Array,
    wanted: "information" | "scores" | "none",
    { people: order = this.everyone, sink }: { people?: Int32Array; sink?: ScoreSink } = {},
  ): Pass {
    const { design, assumption, likelihood, kind, weights } = this;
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
    const addToGradient = (term: number, value: number): void => {
      sums.gradient[term] += value;
    };
    likelihood.wantsInformation = wanted === "information";
    for (let at = 0; at < order.length;) {
      const profile = design.profile[order[at]];
      const links = design.links(order[at]);
      const gamma = coefficientsOf(design, links, beta);
      while (at < order.length && design.profile[order[at]] === profile) {
        let end = at + 1;
        while (kind && end < order.length && kind[order[end]] === kind[order[at]]) end++;
        const menu = this.menuOf(order.subarray(at, end));
        design.load(order[at], menu);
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
          if (sink && comparisons > 0)
            this.spreadScore(links, (term, value) => sink(person, term, value));
          if (wanted !== "information") likelihood.score.clear();
        } while (at < end);
        likelihood.close();
        this.spreadScore(links, addToGradient);
        likelihood.score.clear();
      }
      if (wanted !== "none") this.spreadMatrix(links, sums.matrix, sums.squares);
    }
    return { ...sums, logLikelihood: pairwiseSum(values) };
  }

  /** The menu of people who share one, or else all their options together. */
  private menuOf(people: Int32Array): Int32Array {
    const { assumption, united } = this;
    if (!assumption.ignoresMenu || people.length === 1) return assumption.menu(people[0]);
    united.clear();
    for (const person of people) {
      const menu = assumption.menu(person);
      for (let k = 0; k < menu.length; k++) united.add(menu[k], 1);
    }
    return united.used.subarray(0, united.count);
  }

  /** Hands on the score so far, by term. */
  private spreadScore(
    links: readonly (readonly Link[])[],
    take: (term: number, value: number) => void,
  ): void {
    const { used, count, values } = this.likelihood.score;
    for (let k = 0; k < count; k++) {
      const feature = used[k];
      for (const { shift, scale, columns } of links[this.blockOf[feature]])
        if (columns[feature] >= 0) take(shift + columns[feature], scale * values[feature]);
    }
  }

  /** Moves one profile's matrix from features to terms. */
  private spreadMatrix(
    links: readonly (readonly Link[])[],
    matrix: Float64Array,
    squares: Float64Array,
  ): void {
    const { blockOf, likelihood } = this;
    likelihood.squares.settle();
    const { diagonal } = likelihood.squares;
    const [cells, features] = [likelihood.information.settled(), diagonal.length];
    const terms = squares.length;
    for (let a = 0; a < features; a++) {
      for (const row of links[blockOf[a]]) {
        if (row.columns[a] < 0) continue;
        const j = row.shift + row.columns[a];
        squares[j] += row.scale ** 2 * diagonal[a];
        for (let b = 0; b < features; b++) {
          if (cells[a * features + b] === 0) continue;
          for (const column of links[blockOf[b]]) {
            if (column.columns[b] < 0) continue;
            const value = row.scale * column.scale * cells[a * features + b];
            const k = column.shift + column.columns[b];
            matrix[j * terms + k] += value;
            matrix[k * terms + j] += value;
          }
        }
      }
    }
    cells.fill(0);
    diagonal.fill(0);
  }
}
