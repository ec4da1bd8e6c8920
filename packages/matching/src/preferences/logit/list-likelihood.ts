// The rank-ordered logit of Beggs, Cardell and Hausman ("Assessing the Potential Demand for Electric
// Cars"), without a row for each stage. With eⱼ = exp(zⱼ′γ), place t of a list is chosen from a set
// whose eⱼ add up to Dₜ, and whose eⱼzⱼ add up to Sₜ. The information is Σₜ (Σⱼ eⱼzⱼzⱼ′/Dₜ − SₜSₜ′/Dₜ²).
// The sets nest, so with aₜ = Σₛ≤ₜ 1/Dₛ and cₜ = Σₛ≤ₜ 1/Dₛ² each option enters once, not once a stage.
import { RankedLogit } from "@adm/core/numeric";
import { type Block, type Features, FeatureSum, writeUtilities } from "../design/features";
import { HalfMatrix } from "./half-matrix";

/** A sum of the unlisted options got by subtraction keeps its square to 10 digits while they hold this share. */
const LEAST_SHARE = 1e-3;
/** Below this, `1/D²` nears overflow. */
const LEAST_TOTAL = 1e-100;

/** Adds up the log-likelihood of lists, its gradient and the information, in terms of features. */
export class ListLikelihood {
  value = 0;
  /** The gradient since it was last cleared. */
  readonly score: FeatureSum;
  readonly information: HalfMatrix;
  /** The diagonal of the information before centering, against which a feature's variation is judged. */
  readonly squares: Float64Array;
  wantsInformation = true;

  private readonly blocks: readonly Block[];
  /** The blocks of one feature, and those of several. */
  private readonly plain: readonly Block[];
  private readonly coded: readonly Block[];
  private readonly plainSum: FeatureSum;
  private gamma: Float64Array = new Float64Array(0);
  private menu: Int32Array = new Int32Array(0);
  private readonly v: Float64Array;
  private readonly e: Float64Array;
  /** Each option's weight on `zz′`, besides `eⱼ × sharedWeight`, which all on the menu have. */
  private readonly weights: Float64Array;
  private sharedWeight = 0;
  /** `c` of the last list; its sum over the lists against the menu; and what multiplies `menuSum` for them. */
  private lastSquare = 0;
  private sharedSquare = 0;
  private readonly crossSum: FeatureSum;
  private menuTotal = 0;
  private readonly menuSum: FeatureSum;
  private readonly restSum: FeatureSum;
  private readonly laterSum: FeatureSum;
  private readonly listSum: FeatureSum;
  private readonly list: RankedLogit;
  /** cₜeₜ for each place of the last list. */
  private readonly stages: Float64Array;
  private readonly isListed: Uint8Array;
  /** The later options that one option is paired with, their places on the list, and each pair's p(1 − p). */
  private readonly partners: Int32Array;
  private readonly places: Int32Array;
  private readonly curvature: Float64Array;
  /** For nested choice sets: the latest, its D and S, and by each set's last position the sum of weight / D. */
  private readonly nested: {
    options: Int32Array;
    count: number;
    total: number;
    readonly sum: FeatureSum;
    readonly reach: Float64Array;
  };

  constructor({ blocks, featureCount, optionCount }: Features, longestMenu: number) {
    this.blocks = blocks;
    this.plain = blocks.filter(({ width }) => width === 1);
    this.coded = blocks.filter(({ width }) => width > 1);
    this.plainSum = new FeatureSum(featureCount);
    this.score = new FeatureSum(featureCount);
    this.information = new HalfMatrix(featureCount, longestMenu);
    this.squares = new Float64Array(featureCount);
    this.v = new Float64Array(optionCount);
    this.e = new Float64Array(optionCount);
    this.weights = new Float64Array(optionCount);
    this.menuSum = new FeatureSum(featureCount);
    this.crossSum = new FeatureSum(featureCount);
    this.restSum = new FeatureSum(featureCount);
    this.laterSum = new FeatureSum(featureCount);
    this.listSum = new FeatureSum(featureCount);
    this.list = new RankedLogit(longestMenu);
    this.stages = new Float64Array(longestMenu);
    this.isListed = new Uint8Array(optionCount);
    this.partners = new Int32Array(longestMenu);
    this.places = new Int32Array(longestMenu);
    this.curvature = new Float64Array(optionCount);
    const [sum, reach] = [new FeatureSum(featureCount), new Float64Array(longestMenu)];
    this.nested = { options: this.menu, count: 0, total: 0, sum, reach };
  }

  /** Starts on the lists of people who value the options of `menu` alike. */
  open(menu: Int32Array, gamma: Float64Array): void {
    const { v, e, weights } = this;
    this.menu = menu;
    this.gamma = gamma;
    writeUtilities(this.blocks, gamma, menu, v);
    let most = -Infinity;
    for (let k = 0; k < menu.length; k++) if (v[menu[k]] > most) most = v[menu[k]];
    let total = 0;
    for (let k = 0; k < menu.length; k++) {
      const j = menu[k];
      v[j] -= most;
      e[j] = Math.exp(v[j]);
      total += e[j];
      weights[j] = 0;
    }
    this.menuTotal = total;
    this.sharedWeight = 0;
    this.sharedSquare = 0;
    this.menuSum.clear();
    this.crossSum.clear();
    this.nested.count = 0;
    this.nested.total = 0;
    this.nested.sum.clear();
  }

  /** Ends the open menu. Its features must not change before this. */
  close(): void {
    if (!this.wantsInformation) return;
    const { menu, e, weights, sharedWeight, information } = this;
    for (let k = 0; k < menu.length; k++) weights[menu[k]] += sharedWeight * e[menu[k]];
    const { options, count, reach } = this.nested;
    for (let k = count - 1, later = 0; k >= 0; k--) {
      later += reach[k];
      reach[k] = 0;
      weights[options[k]] += later * e[options[k]];
    }
    information.addOptions(this.blocks, menu, weights, this.squares);
    information.addProduct(this.crossSum, this.menuSum, -1);
    information.addSquare(this.menuSum, -this.sharedSquare);
  }

  /**
   * Adds a list whose options, in order, beat every other on the menu. The unlisted are the menu less
   * the list, and what involves the whole menu waits for `close`, so the work goes by the list's length.
   */
  addAgainstMenu(list: Int32Array, weight: number): void {
    const { blocks, e, menuSum, restSum } = this;
    let rest = this.menuTotal;
    for (let t = 0; t < list.length; t++) rest -= e[list[t]];
    if (rest < LEAST_SHARE * this.menuTotal) return this.add(list, this.unlisted(list), weight);
    if (menuSum.count === 0) menuSum.addOptions(blocks, this.menu, e);
    restSum.clear();
    for (let t = 0; t < list.length; t++) restSum.addOption(blocks, list[t], -e[list[t]]);
    const reach = this.addStages(list, rest, weight);
    this.score.addVector(menuSum, -reach);
    if (!this.wantsInformation) return;
    this.sharedWeight += reach;
    for (let t = 0; t < list.length; t++) this.weights[list[t]] -= reach * e[list[t]];
    this.sharedSquare += this.lastSquare;
    this.crossSum.addVector(this.listSum, 1);
    this.crossSum.addVector(restSum, this.lastSquare);
  }

  /** Adds a list whose options, in order, beat those of `beaten`. */
  add(list: Int32Array, beaten: Int32Array, weight: number): void {
    const { e, weights, restSum } = this;
    let rest = 0;
    for (let k = 0; k < beaten.length; k++) rest += e[beaten[k]];
    if (rest + e[list[list.length - 1]] < LEAST_TOTAL)
      return this.addRescaled(list, beaten, weight);
    restSum.clear();
    restSum.addOptions(this.blocks, beaten, e);
    const reach = this.addStages(list, rest, weight);
    for (let k = 0; k < beaten.length; k++) weights[beaten[k]] += reach * e[beaten[k]];
  }

  /**
   * Adds that `chosen` beat the others among the first `count` of `options`. Within one open menu the
   * options must stay the same and `count` must not fall, so that each choice set extends the one before.
   */
  addAgainstFirst(chosen: number, options: Int32Array, count: number, weight: number): void {
    const { blocks, e, nested } = this;
    const added = options.subarray(nested.count, count);
    for (let k = 0; k < added.length; k++) nested.total += e[added[k]];
    nested.sum.addOptions(blocks, added, e);
    nested.options = options;
    nested.count = count;
    const { total, sum, reach } = nested;
    if (total < LEAST_TOTAL) {
      const beaten = options.subarray(0, count).filter((j) => j !== chosen);
      return this.addRescaled(Int32Array.of(chosen), beaten, weight);
    }
    this.value += weight * (this.v[chosen] - Math.log(total));
    this.score.addOption(blocks, chosen, weight);
    this.score.addVector(sum, -weight / total);
    if (!this.wantsInformation) return;
    reach[count - 1] += weight / total;
    this.information.addSquare(sum, -weight / (total * total));
  }

  /**
   * Adds that each option of a list beat each later one with which it shares just one of two codes,
   * and counts those pairs. A pair whose order has the chance p adds p(1 − p)(zⱼ − zₖ)(zⱼ − zₖ)′ to the
   * information. Its squares wait for `close`, and its cross terms are summed for each j first.
   */
  addPairs(list: Int32Array, one: Int32Array, other: Int32Array, weight: number): number {
    const { blocks, v, weights, stages: slopes, laterSum, partners, places, curvature } = this;
    slopes.fill(0, 0, list.length);
    let pairs = 0;
    for (let s = 0; s < list.length; s++) {
      const j = list[s];
      const first = one[j];
      const second = other[j];
      let count = 0;
      // Every later place is written down and only partners are kept, since a branch would be unpredictable.
      // The exclusive or is 1 where just one code is shared.
      for (let t = s + 1; t < list.length; t++) {
        places[count] = t;
        count += +(one[list[t]] === first) ^ +(other[list[t]] === second);
      }
      // Each factor lies between 1 and 2, so one logarithm serves many pairs.
      let product = 1;
      let value = 0;
      for (let at = 0; at < count; at++) {
        const k = list[places[at]];
        const gap = v[j] - v[k];
        const odds = Math.exp(-Math.abs(gap));
        const likelier = 1 / (1 + odds);
        const reversed = weight * likelier * (gap > 0 ? odds : 1);
        value += (gap - Math.abs(gap)) / 2;
        product *= 1 + odds;
        if (product > 1e300) [value, product] = [value - Math.log(product), 1];
        slopes[s] += reversed;
        slopes[places[at]] -= reversed;
        curvature[k] = weight * odds * likelier * likelier;
        weights[j] += curvature[k];
        weights[k] += curvature[k];
        partners[at] = k;
      }
      this.value += weight * (value - Math.log(product));
      pairs += count;
      this.score.addOption(blocks, j, slopes[s]);
      if (!this.wantsInformation || count === 0) continue;
      laterSum.clear();
      laterSum.addOptions(blocks, partners.subarray(0, count), curvature);
      this.information.addOptionProduct(blocks, j, laterSum, -1);
    }
    return pairs;
  }

  private unlisted(list: Int32Array): Int32Array {
    const { isListed } = this;
    for (const j of list) isListed[j] = 1;
    const rest = this.menu.filter((j) => isListed[j] === 0);
    for (const j of list) isListed[j] = 0;
    return rest;
  }

  /** For stages far below the menu's best option: each is scaled by its own best. */
  private addRescaled(list: Int32Array, beaten: Int32Array, weight: number): void {
    const { menu, gamma } = this;
    const all = new Int32Array(list.length + beaten.length);
    all.set(list);
    all.set(beaten, list.length);
    for (let t = 0; t < list.length; t++) {
      this.close();
      this.open(all.subarray(t), gamma);
      this.add(all.subarray(t, t + 1), all.subarray(t + 1), weight);
    }
    this.close();
    this.open(menu, gamma);
  }

  /** Adds all but the beaten options' `zz′`, and returns the weight on that for each unit of `eⱼ`. */
  private addStages(list: Int32Array, rest: number, weight: number): number {
    const { blocks, v, e, weights, stages, score, restSum, listSum, information } = this;
    const { utilities, totals, exposures } = this.list;
    for (let t = 0; t < list.length; t++) utilities[t] = v[list[t]];
    this.value += weight * this.list.logLikelihood(list.length, rest);
    let a = 0;
    let c = 0;
    for (let t = 0; t < list.length; t++) {
      const j = list[t];
      a = weight * exposures[t];
      c += weight / (totals[t] * totals[t]);
      stages[t] = c * e[j];
      score.addOption(blocks, j, weight - a * e[j]);
      weights[j] += e[j] * (a - c * e[j]);
    }
    score.addVector(restSum, -a);
    if (!this.wantsInformation) return a;
    listSum.clear();
    for (let t = 0; t < list.length; t++) listSum.addOption(blocks, list[t], stages[t]);
    this.addOrderedProducts(list);
    information.addProduct(listSum, restSum, -1);
    information.addSquare(restSum, -c);
    this.lastSquare = c;
    return a;
  }

  /**
   * Subtracts cₜeₜeᵤ zₜzᵤ′ for each place t and each later place u. A running sum of coded features
   * grows with the list, so the products of a plain feature with later coded ones are summed from the top.
   */
  private addOrderedProducts(list: Int32Array): void {
    const { blocks, plain, coded, e, stages, plainSum, laterSum, information } = this;
    plainSum.clear();
    laterSum.clear();
    for (let t = list.length - 1; t >= 0; t--) {
      const j = list[t];
      information.addOptionProduct(blocks, j, plainSum, -stages[t]);
      information.addOptionProduct(coded, j, laterSum, -stages[t]);
      plainSum.addOption(plain, j, e[j]);
      laterSum.addOption(coded, j, e[j]);
    }
    plainSum.clear();
    for (let t = 0; t < list.length && coded.length > 0; t++) {
      information.addOptionProduct(coded, list[t], plainSum, -e[list[t]]);
      plainSum.addOption(plain, list[t], stages[t]);
    }
  }
}
