/**
 * Formulas in the notation of R and fixest, and the design matrices that they describe.
 *
 * @module
 */
export { type Block, type FactorValues, INTERCEPT, UNSEEN, type Variable } from "./blocks";
export {
  denseColumns,
  linearPredictor,
  MOST_DENSE_COLUMNS,
  transposedProduct,
  visitRows,
} from "./columns";
export { buildDesign, type Design, type DesignOptions, type FirstStageRows } from "./design";
export {
  type EncodedRows,
  encodeRows,
  type Encoding,
  encodingSchema,
  type NewRows,
  type UnseenLevels,
} from "./encoding";
export { type Frame, type FrameOptions, readWeights } from "./frame";
export { describeLeftOut, type LeftOut, leftOutCounts, leftOutSchema, Omissions } from "./left-out";
export { evaluateOutcome } from "./outcome";
export {
  type Formula,
  type FormulaVariable,
  type Instruments,
  parseFormula,
} from "./parse-formula";
export { POOLED, type Pooling, poolLevels, poolOption, type PoolRule } from "./pooling";
export { FEWEST_PEOPLE, joinRareLevels, type RareLevels } from "./rare-levels";
export { roundOutward } from "./ranges";
export type { Syntax } from "./syntax";
export { columnsIn } from "./syntax";
export { evaluate } from "./expression";
export { applyPolynomial } from "./polynomial";
export { poolSmallGroups } from "./small-groups";
