// The outcomes that are effects of admission. Every change follows from published counts.
import type { StudyCausalChange, StudyCausalOutcome, StudyCausalPolicy } from "@adm/core";
import { standardDeviation, tQuantile } from "@adm/core/numeric";
import type { CausalOutcome, Findings } from "../cohort/findings";
import { crossCells, type Rows } from "../disclosure/cells";
import type { Sources } from "./divisions";
import { countWhere } from "./marks";

const [ENTERING, LEAVING] = [0, 1];
/** A count's margin is this many standard deviations of its blur. */
const MARGIN_IN_DEVIATIONS = 4;

/** The findings without the outcomes that are effects, whose means among the placed would pass for predictions. */
export function withoutCausal(findings: Findings): Findings {
  const kept = findings.outcomes.length - findings.causal.length;
  return {
    ...findings,
    outcomes: findings.outcomes.slice(0, kept),
    placements: findings.placements.map((each) => ({
      ...each,
      outcomes: each.outcomes.slice(0, kept),
    })),
  };
}

function criticalValue({ effect, level }: CausalOutcome): number {
  return tQuantile((1 + level) / 2, effect.degreesOfFreedom ?? Infinity);
}

/**
 * The effect β, with standard error s, times a net count N whose own standard deviation is σ. The two
 * errors are independent, so the product's variance is N²s² + (β² + s²)σ².
 */
function changeOf(
  outcome: CausalOutcome,
  entering: number,
  leaving: number,
  deviation: number,
): StudyCausalChange {
  const { estimate, standardError } = outcome.effect;
  const net = entering - leaving;
  const change = net === 0 ? 0 : estimate * net;
  const error = Math.hypot(net * standardError, Math.hypot(estimate, standardError) * deviation);
  const reach = criticalValue(outcome) * error;
  return { entering, leaving, change, lower: change - reach, upper: change + reach };
}

/** How a row's net count varies over lotteries. `part` is 0 for everyone, and else 1 + the grouping. */
function lotteryDeviation(
  { redrawn }: CausalOutcome,
  policy: number,
  part: number,
  isInRow: (level: number) => boolean,
): number {
  const nets = Float64Array.from(redrawn[policy], (offers, draw) =>
    offers[part].reduce(
      (net, count, level) => net + (isInRow(level) ? count - redrawn[0][draw][part][level] : 0),
      0,
    ),
  );
  return nets.length > 1 ? standardDeviation(nets) : 0;
}

function changesUnder(sources: Sources, outcome: CausalOutcome, policy: number): StudyCausalPolicy {
  const { findings, veil, everyone, divisions } = sources;
  const [before, after] = [0, policy].map((k) => findings.runs[k].matching.program);
  const isTreated = (p: number): boolean => outcome.treated[p] === 1;
  const crossing = after.map((p, a) =>
    isTreated(p) === isTreated(before[a]) ? -1 : isTreated(p) ? ENTERING : LEAVING,
  );
  const blur = (Math.SQRT2 * veil.margin) / MARGIN_IN_DEVIATIONS;
  const step = veil.blur?.step;
  const changes = (
    rows: Rows,
    shown: number,
    part: number,
    rowOfLevel: ArrayLike<number>,
  ): StudyCausalChange[] => {
    const cells = crossCells(veil.keys, rows, crossing, 2);
    return Array.from({ length: shown }, (_, row) => {
      const exact = lotteryDeviation(outcome, policy, part, (level) => rowOfLevel[level] === row);
      // In public the spread is rounded like a count, so that it cannot show that one person moves.
      const lottery = step ? step * Math.round(exact / step) : exact;
      const [entering, leaving] = [ENTERING, LEAVING].map((way) => veil.count(cells.at(row, way)));
      return changeOf(outcome, entering, leaving, Math.hypot(blur, lottery));
    });
  };
  return {
    policy: findings.names[policy],
    movers: countWhere(sources, (a) => after[a] !== before[a]),
    identified: countWhere(sources, (a) => crossing[a] >= 0 && outcome.risk[a] > 0),
    everyone: changes(everyone, 1, 0, [0])[0],
    groups: divisions.map((division, g) =>
      changes(division, division.grouping.levels.length, 1 + g, division.rowOfLevel),
    ),
  };
}

/** What each policy changes in the outcomes that are effects. */
export function causalOutcomesIn(sources: Sources): { causalOutcomes?: StudyCausalOutcome[] } {
  const { causal, runs } = sources.findings;
  const causalOutcomes = causal.map((outcome) => {
    const { name, effect, treated, level } = outcome;
    const reach = criticalValue(outcome) * effect.standardError;
    return {
      name,
      programCount: treated.filter(Boolean).length,
      estimate: effect.estimate,
      lower: effect.estimate - reach,
      upper: effect.estimate + reach,
      level,
      doubtful: effect.doubtful ?? false,
      policies: runs.slice(1).map((_, k) => changesUnder(sources, outcome, k + 1)),
    };
  });
  return causal.length > 0 ? { causalOutcomes } : {};
}
