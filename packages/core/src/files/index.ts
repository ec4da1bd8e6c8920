/**
 * Tables from files of any format that adm reads: CSV, Excel workbooks, Parquet and Arrow. The library
 * for a format loads when its first file is read.
 *
 * @module
 */
export { readTable, type ReadTableOptions, sheetNames, type TableFile } from "./read-table";
