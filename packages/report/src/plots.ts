// Everything that draws with Observable Plot. It is built as a chunk of its own, so that a bundler
// drops that library for anyone who only makes tables.
export {
  type GapsPlotOptions,
  plotGaps,
  plotTransitions,
  type TransitionsPlotOptions,
} from "./prediction/audit";
export {
  type DensityPlotOptions,
  type GroupErrorsPlotOptions,
  plotDensity,
  plotGroupErrors,
  plotModelErrors,
} from "./prediction/densities";
export type { PlotTitles } from "./prediction/frame";
export { type LassoPlotOptions, plotLasso } from "./prediction/lasso";
export { plotScatter, type ScatterPlotOptions } from "./prediction/scatter";
export { plotFrontier, type PlotFrontierOptions } from "./sweeps/plot-frontier";
export { plotSweep, type PlotSweepOptions } from "./sweeps/plot-sweep";
export {
  plotColumnShape,
  plotNearestRecords,
  plotPairTrends,
  plotPolicyEffects,
  plotPolicyFidelity,
} from "./synthetic/plots";
export { type OfferedRanksOptions, plotOfferedRanks } from "./synthetic/plot-offers";
export { type AssessmentReportOptions, renderAssessment } from "./synthetic/render-assessment";
export {
  type PerturbationPlotOptions,
  plotPerturbation,
  plotRankShifts,
  type RankShiftsOptions,
} from "./perturbation/plot-perturbation";
export {
  type CountDistributionOptions,
  plotCountDistribution,
} from "./quantiles/plot-count-distribution";
export {
  type HurdlePlotOptions,
  plotHurdle,
  plotQuantileProfiles,
  type QuantileProfilesOptions,
} from "./quantiles/plot-profiles";
export {
  plotQuantileEffects,
  type QuantileEffectsOptions,
} from "./quantiles/plot-quantile-effects";
export {
  type ListProfileOptions,
  plotAdmissionChances,
  plotChoiceReceived,
  plotListLengths,
  plotListProfile,
  plotSecondChoices,
  plotUnplacedByLength,
  type SecondChoicesOptions,
} from "./list-caps/plot-lists";
export {
  type GainsByRankOptions,
  plotGainsByRank,
  plotPlacementValues,
  plotWelfareByCap,
  plotWinnersByRank,
  type WinnersByRankOptions,
} from "./list-caps/plot-welfare";
export { type DiscontinuityPlotOptions, plotDiscontinuity } from "./effects/plot-discontinuity";
export { plotValueAdded } from "./effects/plot-value-added";
