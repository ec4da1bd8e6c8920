export type { Figure } from "./figure";
export { headline } from "./study/findings";
export { renderReport, type ReportOptions } from "./study/render-report";
export {
  type RegressionTable,
  regressionTable,
  type RegressionTableOptions,
} from "./regression/regression-table";
