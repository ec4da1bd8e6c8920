export type { ColumnType, CsvOptions } from "./csv/options";
export { type CsvContent, type FileSource, parseCsv, readCsv } from "./csv/parse-csv";
export { csvPieces, toCsv } from "./csv/to-csv";
export { AdmError, type ErrorCode, type Fault } from "./errors/adm-error";
export type {
  Executor,
  Job,
  LongCallOptions,
  Progress,
  RunOptions,
  Task,
} from "./execution/executor";
export type { Portable, Reference } from "./execution/reference";
export { inProcess } from "./execution/replicates";
export type {
  EstimateRow,
  Estimates,
  FitOptions,
  Learner,
  Model,
  ProgramEffect,
  QuickRefit,
  Refit,
  Resampling,
  Support,
} from "./interfaces/model";
export type { SampleOptions, Synthesizer } from "./interfaces/synthesizer";
export type { Market, MarketTable, Quota, SharedCap } from "./market/market";
export type * from "./market/matching";
export type * from "./market/results";
export type * from "./market/rules";
export type { Seed } from "./random/hash";
export { createRandom, type Random } from "./random/random";
export type { Json } from "./saving/json";
export type { Loader, LoadOptions, SavedKind } from "./saving/loader";
export type { Saved } from "./saving/saved";
export type {
  Cell,
  Column,
  DecimalMarks,
  NumberColumn,
  NumericArray,
  TextColumn,
} from "./table/column";
export {
  type ColumnName,
  type Columns,
  type Data,
  type RowOf,
  toTable,
  type ToTableOptions,
  type Value,
} from "./table/data";
export type * from "./table/row-types";
export { type FileLayout, type PassedRow, type Source, Table } from "./table/table";
export {
  derive,
  type Derived,
  type DerivedCell,
  filter,
  rename,
  type Row,
  select,
  take,
} from "./table/verbs";
export type * from "./results/study";
export {
  type Count,
  countDifference,
  countMiddle,
  type CountRange,
  countRange,
  formatCount,
} from "./results/study-counts";
export type * from "./results/study-causal";
export type * from "./results/study-estimates";
export type * from "./results/study-programs";
export type { CatalogEntry, Phrase, PhraseValue } from "./results/phrases";
export type * from "./results/prediction";
export type { RegressionSummary } from "./results/regression";
export { join, type JoinedRow, type JoinOptions } from "./table/join";
export {
  type Statistic,
  summarize,
  type SummarizeOptions,
  type SummaryRow,
} from "./table/summarize";
export type * from "./results/effects";
export type * from "./results/list-caps";
export type * from "./results/sweep";
export type * from "./results/perturbation";
export type { CountQuantileResult, ProfileChoice, QuantileResult } from "./results/quantiles";
export type * from "./results/synthetic-assessment";
export type { ArqueroTable, ArrowTable } from "./table/foreign-tables";
