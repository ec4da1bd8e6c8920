export type { Figure } from "./figure";
export * from "./study";
export type { EstimatesByLevel, RegressionSource } from "./regression/columns";
export {
  type RegressionTable,
  regressionTable,
  type RegressionTableOptions,
} from "./regression/regression-table";
export * from "./plots";
