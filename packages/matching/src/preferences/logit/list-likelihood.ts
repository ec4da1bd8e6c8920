// The rank-ordered logit of Beggs, Cardell and Hausman ("Assessing the Potential Demand for Electric
// Cars"), without a row for each stage. With eⱼ = exp(zⱼ′γ), place t of a list is chosen from a set
// whose eⱼ add up to Dₜ, and whose eⱼzⱼ add up to Sₜ. The information is Σₜ (Σⱼ eⱼzⱼzⱼ′/Dₜ − SₜSₜ′/Dₜ²).
// The sets nest, so with aₜ = Σₛ≤ₜ 1/Dₛ and cₜ = Σₛ≤ₜ 1/Dₛ² each option enters once, not once a stage.
import { RankedLogit } from "@adm/core/numeric";
import { type Block, type Features, FeatureSum, writeUtilities } from "../design/features";
import { HalfMatrix } from "./half-matrix";
import { ListProducts, type PlacePairs } from "./list-products";
import { OptionSquares } from "./option-squares";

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
  /** The part of the information before centering. */
  readonly squares: OptionSquares;
  wantsInformation = true;

  private readonly blocks: readonly Block[];
  private readonly products: ListProducts;
  private gamma: Float64Array = new Float64Array(0);
  private menu: Int32Array = new Int32Array(0);
  private readonly v: Float64Array;
  private readonly e: Float64Array;
  /** Each option's weight on `zz′`, besides `eⱼ × sharedWeight`, which all on the menu have. */
  private readonly weights: Float64Array;
  private sharedWeight = 0;
  /** The sum of `c` over the lists against the menu, and what multiplies `menuSum` for them. */
  private sharedSquare = 0;
  private readonly crossSum: FeatureSum;
  private menuTotal = 0;
  private readonly menuSum: FeatureSum;
  private readonly restSum: FeatureSum;
  private readonly listSum: FeatureSum;
  private readonly list: RankedLogit;
  /** For each option of the last list: the slope of the log-likelihood in its utility, and its `c` times its `e`. */
  private readonly slopes: Float64Array;
  private readonly stages: Float64Array;
  private readonly isListed: Uint8Array;
  /** For nested choice sets: the latest, its D and S, and by each set's last position the sum of weight / D. */
  private readonly nested: {
    options: Int32Array;
    count: number;
    total: number;
    readonly sum: FeatureSum;
    readonly reach: Float64Array;
  };

  constructor(features: Features, longestMenu: number) {
    const { blocks, featureCount, optionCount } = features;
    this.blocks = blocks;
    this.score = new FeatureSum(featureCount);
    this.information = new HalfMatrix(featureCount);
    this.squares = new OptionSquares(features, this.information);
    this.products = new ListProducts(features, longestMenu, this.information);
    this.v = new Float64Array(optionCount);
    this.e = new Float64Array(optionCount);
    this.weights = new Float64Array(optionCount);
    this.menuSum = new FeatureSum(featureCount);
    this.crossSum = new FeatureSum(featureCount);
    this.restSum = new FeatureSum(featureCount);
    this.listSum = new FeatureSum(featureCount);
    this.list = new RankedLogit(longestMenu);
    this.slopes = new Float64Array(optionCount);
    this.stages = new Float64Array(optionCount);
    this.isListed = new Uint8Array(optionCount);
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
    this.squares.add(menu, weights);
    information.addProduct(this.crossSum, this.menuSum, 1);
    information.addSquare(this.menuSum, -this.sharedSquare);
  }

  /**
   * Adds a list whose options, in order, beat every other on the menu. Each set is then the menu less
   * the places before, so aₜ and cₜ count back from their last values. What involves the whole menu
   * waits for `close`, and the work goes by the list's length.
   */
  addAgainstMenu(list: Int32Array, weight: number): void {
    const { blocks, e, menuSum, weights, slopes, stages } = this;
    let rest = this.menuTotal;
    for (let t = 0; t < list.length; t++) rest -= e[list[t]];
    if (rest < LEAST_SHARE * this.menuTotal) return this.add(list, this.unlisted(list), weight);
    if (menuSum.count === 0) menuSum.addOptions(blocks, this.menu, e);
    const { totals } = this.readStages(list, rest, weight);
    let [a, c] = [0, 0];
    for (let t = list.length - 1; t >= 0; t--) {
      const j = list[t];
      slopes[j] = weight + a * e[j];
      stages[j] = c * e[j];
      weights[j] -= e[j] * (a + stages[j]);
      a += weight / totals[t];
      c += weight / (totals[t] * totals[t]);
    }
    this.score.addOptions(blocks, list, slopes);
    this.score.addVector(menuSum, -a);
    if (!this.wantsInformation) return;
    this.sharedWeight += a;
    this.sharedSquare += c;
    this.crossSum.addOptions(blocks, list, stages);
    this.products.subtractOrdered(list, e, stages);
  }

  /** Adds a list whose options, in order, beat those of `beaten`. */
  add(list: Int32Array, beaten: Int32Array, weight: number): void {
    const { blocks, e, weights, slopes, stages, restSum, listSum, information } = this;
    let rest = 0;
    for (let k = 0; k < beaten.length; k++) rest += e[beaten[k]];
    if (rest + e[list[list.length - 1]] < LEAST_TOTAL)
      return this.addRescaled(list, beaten, weight);
    restSum.clear();
    restSum.addOptions(blocks, beaten, e);
    const { totals, exposures } = this.readStages(list, rest, weight);
    let [a, c] = [0, 0];
    for (let t = 0; t < list.length; t++) {
      const j = list[t];
      a = weight * exposures[t];
      c += weight / (totals[t] * totals[t]);
      slopes[j] = weight - a * e[j];
      stages[j] = c * e[j];
      weights[j] += e[j] * (a - stages[j]);
    }
    this.score.addOptions(blocks, list, slopes);
    this.score.addVector(restSum, -a);
    if (!this.wantsInformation) return;
    for (let k = 0; k < beaten.length; k++) weights[beaten[k]] += a * e[beaten[k]];
    listSum.clear();
    listSum.addOptions(blocks, list, stages);
    this.products.subtractOrdered(list, stages, e);
    information.addProduct(listSum, restSum, -1);
    information.addSquare(restSum, -c);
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
   * Adds that the higher of each pair beat the lower. A pair whose order has the chance p adds
   * p(1 − p)(zⱼ − zₖ)(zⱼ − zₖ)′ to the information, and its squares wait for `close`.
   */
  addPairs(list: Int32Array, pairs: PlacePairs, weight: number): void {
    const { v, e, weights, slopes } = this;
    const { higher, lower, weight: curvature, count } = pairs;
    for (let t = 0; t < list.length; t++) slopes[list[t]] = 0;
    // One logarithm serves the chances of many pairs.
    let product = 1;
    let value = 0;
    for (let i = 0; i < count; i++) {
      const j = list[higher[i]];
      const k = list[lower[i]];
      let first = e[j];
      let second = e[k];
      if (first < LEAST_TOTAL || second < LEAST_TOTAL) {
        const gap = v[j] - v[k];
        first = Math.exp(Math.min(gap, 0));
        second = Math.exp(Math.min(-gap, 0));
        value += Math.min(gap, 0);
        product /= first + second;
      } else product *= first / (first + second);
      if (product < LEAST_TOTAL) {
        value += Math.log(product);
        product = 1;
      }
      const share = 1 / (first + second);
      const reversed = weight * second * share;
      slopes[j] += reversed;
      slopes[k] -= reversed;
      curvature[i] = reversed * first * share;
      weights[j] += curvature[i];
      weights[k] += curvature[i];
    }
    this.value += weight * (value + Math.log(product));
    this.score.addOptions(this.blocks, list, slopes);
    if (this.wantsInformation) this.products.subtractPairs(list, pairs);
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

  /** Adds the log-likelihood of a list above options whose `e` add up to `rest`. */
  private readStages(list: Int32Array, rest: number, weight: number): RankedLogit {
    const { utilities } = this.list;
    for (let t = 0; t < list.length; t++) utilities[t] = this.v[list[t]];
    this.value += weight * this.list.logLikelihood(list.length, rest);
    return this.list;
  }
}
