import type { CsvOptions } from "../csv/options";
import { faultError } from "../errors/faults";
import { toTable } from "../table/data";
import type { Table } from "../table/table";
import { checkSize, reading } from "./damage";
import { typedTable } from "./stated-types";

/** Reads a file in Arrow's file or stream format, which is also Feather's. */
export async function readArrow(bytes: Uint8Array, options: CsvOptions): Promise<Table> {
  const { tableFromIPC } = await import("@uwdata/flechette");
  const { name: file } = options;
  const table = await reading(file, "an Arrow file", () => {
    try {
      const arrow = tableFromIPC(bytes, { useBigInt: true, useDecimalInt: true });
      checkSize(file, arrow.numRows, arrow.numCols);
      return toTable(arrow, { name: file });
    } catch (error) {
      if (!/compression codec/.test((error as Error).message)) throw error;
      const message =
        'this Arrow file is compressed. Write it with compression="uncompressed", or as Parquet.';
      throw faultError("invalid-data", [{ file, message }]);
    }
  });
  return typedTable([...table.columns], "arrow", options);
}
