import { AdmError } from "../errors/adm-error";
import { quote } from "../errors/faults";
import { combineColumns } from "../numeric/matrix";
import { plural } from "../printing/format-number";
import type { Data } from "../table/data";
import { type Block, spreadUnseen, UNSEEN } from "./blocks";
import { type EncodedRows, encodeRows, type Encoding } from "./encoding";

/** The most columns that a fit with a full covariance matrix takes. */
export const MOST_DENSE_COLUMNS = 3000;
const MOST_INDICATORS = 2 ** 28;

function refuseTooWide({ terms, blocks, rowCount }: EncodedRows): void {
  const indicators = blocks.reduce((total, { codes, width }) => total + (codes ? width : 0), 0);
  if (terms.length <= MOST_DENSE_COLUMNS && indicators * rowCount <= MOST_INDICATORS) return;
  const widest = blocks.reduce((a, b) => (b.width > a.width ? b : a));
  const size = `${plural(terms.length, "column")} on ${plural(rowCount, "row")}`;
  const limit = `${plural(MOST_DENSE_COLUMNS, "column")} and ${plural(MOST_INDICATORS, "cell")} for factors`;
  const advice = `${quote(widest.name)} has ${widest.width}; absorb it after "|" or pool its levels`;
  throw new AdmError("limit-exceeded", `The formula has ${size}, past ${limit}. ${advice}.`);
}

/**
 * The design matrix as one array for each of `terms`. A plain column of numbers is not copied, so
 * never write to them. An unseen level is spread over the training levels by their shares.
 */
export function denseColumns(rows: EncodedRows): Float64Array[] {
  refuseTooWide(rows);
  const columns: Float64Array[] = [];
  for (const block of rows.blocks) {
    const { first, width, codes, values } = block;
    if (!codes) {
      columns.push(values ?? new Float64Array(rows.rowCount).fill(1));
      continue;
    }
    for (let j = 0; j < width; j++) columns.push(new Float64Array(rows.rowCount));
    for (let row = 0; row < codes.length; row++) {
      const value = values ? values[row] : 1;
      if (codes[row] >= 0) columns[first + codes[row]][row] = value;
      else if (codes[row] === UNSEEN) writeShares(block, row, value, columns);
    }
  }
  return columns;
}

/**
 * `Xβ` for one coefficient for each of `terms`, without fixed effects. A row that lacks an input
 * gets NaN, and an unseen level gets the average effect of the training levels.
 */
export function linearPredictor(rows: EncodedRows, coefficients: ArrayLike<number>): Float64Array {
  const out = new Float64Array(rows.rowCount);
  const plain: Float64Array[] = [];
  const slopes: number[] = [];
  for (const block of rows.blocks) {
    const { first, codes, values } = block;
    if (!codes && !values) out.fill(coefficients[first]);
    else if (values && !codes) slopes[plain.push(values) - 1] = coefficients[first];
    for (let row = 0; codes && row < codes.length; row++) {
      const value = values ? values[row] : 1;
      if (codes[row] >= 0) out[row] += coefficients[first + codes[row]] * value;
      else if (codes[row] === UNSEEN) out[row] += averageEffect(block, row, coefficients) * value;
    }
  }
  combineColumns(plain, slopes, out);
  const { missing } = rows;
  for (let row = 0; missing && row < out.length; row++) if (missing[row]) out[row] = NaN;
  return out;
}

/** `X′v` for one value for each row: a sum for each of `terms`. Rows whose value is 0 may lack inputs. */
export function transposedProduct(rows: EncodedRows, factors: Float64Array): Float64Array {
  const sums = new Float64Array(rows.terms.length);
  for (const block of rows.blocks) {
    const { first, codes, values } = block;
    for (let row = 0; row < factors.length; row++) {
      if (factors[row] === 0) continue;
      const value = values ? values[row] * factors[row] : factors[row];
      const code = codes ? codes[row] : 0;
      if (code >= 0) sums[first + code] += value;
      else if (code === UNSEEN) addShares(block, row, value, sums);
    }
  }
  return sums;
}

function addShares(block: Block, row: number, value: number, sums: Float64Array): void {
  spreadUnseen(block, row, (column, share) => {
    sums[column] += share * value;
  });
}

function writeShares(block: Block, row: number, value: number, columns: Float64Array[]): void {
  spreadUnseen(block, row, (column, share) => {
    columns[column][row] = share * value;
  });
}

function averageEffect(block: Block, row: number, coefficients: ArrayLike<number>): number {
  let effect = 0;
  spreadUnseen(block, row, (column, share) => {
    effect += share * coefficients[column];
  });
  return effect;
}

/** Calls `visit` with each complete row's values of the terms, in a buffer that the next call overwrites. */
export function visitRows<Out>(
  { encoding, terms }: { readonly encoding: Encoding; readonly terms: readonly string[] },
  data: Data,
  allocate: (rowCount: number) => Out,
  visit: (x: Float64Array, row: number, out: Out) => void,
): Out {
  const encoded = encodeRows(encoding, data);
  const all = denseColumns(encoded);
  const position = new Map(encoded.terms.map((term, j) => [term, j]));
  const columns = terms.map((term) => all[position.get(term) as number]);
  const x = new Float64Array(terms.length);
  const out = allocate(encoded.rowCount);
  for (let row = 0; row < encoded.rowCount; row++) {
    if (encoded.missing[row]) continue;
    for (let j = 0; j < x.length; j++) x[j] = columns[j][row];
    visit(x, row, out);
  }
  return out;
}
