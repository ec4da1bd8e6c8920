/**
 * What it takes to write an algorithm on adm's tables: reading columns by role, checking options,
 * reporting faults, running replicates, printing and saving. The built-in packages use the same.
 *
 * @module
 */
export {
  checked,
  finiteArray,
  finiteNumber,
  isRecord,
  oneOrMany,
  optionsSchema,
  wholeNumber,
} from "../errors/checked";
export { describeFault, faultError, Faults, quote } from "../errors/faults";
export { requireKnown, suggest, unknownName } from "../errors/suggest";
export { once } from "../execution/once";
export { pacer, throwIfCancelled } from "../execution/pace";
export { isReference, resolveReference } from "../execution/reference";
export { formatNumber, formatPercent, plural } from "../printing/format-number";
export { formatTable } from "../table/format-table";
export {
  longCallEntries,
  runEntries,
  runReplicates,
  splitRunOptions,
} from "../execution/replicates";
export { Printable } from "../printing/printable";
export { DEFAULT_SEED, drawsById, hashText, scramble } from "../random/hash";
export { drawCounts, repeatByCounts, rowCounts } from "../random/resample";
export { seedOption } from "../random/seed-option";
export { loaderOf } from "../saving/loader";
export { openSaved, restore, save } from "../saving/saved";
export { savedTable } from "../saving/saved-table";
export { labelsAlone, levelsAlone, numbersAlone } from "../table/cells-alone";
export { foldCategory } from "../table/label-text";
export { cellAt, gather, gatherInto, takeColumn, textAt } from "../table/column";
export {
  type ColumnsOf,
  idColumn,
  labelColumn,
  numberColumn,
  tableOf,
  tableOfRows,
  textColumn,
  withColumn,
} from "../table/construct";
export { dataSchema } from "../table/data-schema";
export { numbered } from "../table/numbered";
export {
  codesIn,
  type Crossed,
  crossLevels,
  groupRows,
  labelsOf,
  levelsOf,
  numbersOf,
  relabel,
  type RowGroups,
} from "../table/roles";
export { columnOf, faultAt, matchColumn, rowNumber } from "../table/table";
export { wordingOf } from "../results/phrases";
export {
  type Amount,
  amountLess,
  amountOf,
  amountPer,
  amountShare,
  sureSize,
} from "../results/study-amounts";
export { STUDY_PHRASES, type StudyPhrase } from "../results/study-phrases";
export { exportAdvice } from "../csv/file-kinds";
export { isForeignTable } from "../table/foreign-tables";
export { numberInHeader, splitNumbered } from "../table/numbered-header";
export { readBytes } from "../files/file-bytes";
export { decodeText } from "../csv/decode";
export { csvEntries } from "../csv/options";
