// Least squares where most columns belong to factors. With the factors' columns first, the
// cross-product begins with a diagonal, and its factor and that factor's inverse stay nearly empty.
import { type Block, type Design, INTERCEPT, MOST_DENSE_COLUMNS } from "@adm/core/formula";
import { EffectLayout } from "../fixed-effects/effect-layout";
import type { Solved } from "./covariance";
import { attemptLeastSquares } from "./least-squares";
import { SparseColumns } from "./sparse-columns";
import { groupingOf } from "./specification";
import { roughCenter } from "./within";

/** A term with fewer columns is as quick in dense form. */
const LARGE_WIDTH = 30;

function solveInOrder(design: Design, order: readonly Block[]): Solved | undefined {
  const { y, rowCount, effects, weights } = design;
  const terms = order.flatMap(({ first, width }) => design.terms.slice(first, first + width));
  const intercept = terms.indexOf(INTERCEPT);
  const centered = intercept >= 0 || effects.length > 0;
  const outcome: Block = { name: "", first: 0, width: 1, values: y, factors: [] };
  const centers: number[] = [];
  const blocks = [...order, outcome].map((block): Block => {
    const { codes, values, width } = block;
    const center = centered && values && !codes ? roughCenter(values) : 0;
    const first = centers.length;
    for (let j = 0; j < width; j++) centers.push(center);
    const moved = center === 0 ? values : values?.map((value) => value - center);
    // Beside other blocks, the intercept is a column like any other.
    return {
      ...block,
      first,
      values: moved ?? (codes ? undefined : new Float64Array(rowCount).fill(1)),
    };
  });
  const layout = new EffectLayout(effects.map(groupingOf));
  const within = new SparseColumns({ ...design, blocks }, centers, layout, weights);
  if (within.work > (rowCount * terms.length ** 2) / 16) return undefined;
  // Dummies are not centered, which inflates the intercept's variance but costs the others no digit.
  const { solution, isTrusted } = attemptLeastSquares(within, 1, intercept);
  const regressors = { centers: centers.slice(0, -1), layout, intercept, centered };
  return isTrusted ? { design: { ...design, terms }, regressors, within, solution } : undefined;
}

/**
 * Solves a design with a large factor and at most one fixed effect, with its terms in an order of its
 * own. Undefined for any other design, and where nearly dependent columns need the dense way.
 */
export function solveLargeFactors(design: Design): Solved | undefined {
  const { blocks, effects, terms } = design;
  const large = blocks.filter(({ width }) => width >= LARGE_WIDTH);
  if (large.length === 0 || effects.length > 1 || terms.length > MOST_DENSE_COLUMNS)
    return undefined;
  const solved = solveInOrder(design, [
    ...large,
    ...blocks.filter((block) => !large.includes(block)),
  ]);
  if (!solved) return undefined;
  // Of collinear terms the last in the formula is left out, and a small term may have stood before a large one.
  const largeCount = large.reduce((count, { width }) => count + width, 0);
  const isSameChoice = solved.solution.factor.dropped.every((j) => j < largeCount);
  return isSameChoice ? solved : solveInOrder(design, blocks);
}
