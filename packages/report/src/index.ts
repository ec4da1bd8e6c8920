export type { Figure } from "./figure";
export { headline } from "./study/findings";
export { renderReport, type ReportOptions } from "./study/render-report";
