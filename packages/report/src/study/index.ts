/**
 * A study's report alone. It loads no plotting library, so it starts faster than the main entry.
 *
 * @module
 */
export type { LanguageOptions } from "../catalog/choose";
export { type Catalog, type CatalogKey, englishCatalog } from "../catalog/english";
export { spanishCatalog } from "../catalog/spanish";
export { headline, type ReaderOptions, renderReport, type ReportOptions } from "./render-report";
