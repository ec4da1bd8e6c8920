// What kind of file some bytes are, and how to export the kinds that adm does not read.
import type { FileLayout } from "../table/table";

/** The first bytes of each format that is not text. */
const SIGNATURES: readonly (readonly [RegExp, FileLayout["format"]])[] = [
  [/^PK\p{Cc}{2}/u, "xlsx"],
  [/^PAR1\p{Cc}/u, "parquet"],
  [/^(ARROW1\0|\xff{4})/, "arrow"],
];

/** Each kind's first bytes, its file extensions, and the advice. */
const FOREIGN: readonly (readonly [RegExp | undefined, RegExp, string])[] = [
  [
    /^<stata_dta>/,
    /\.dta$/i,
    'this is a Stata file. In Stata, write a CSV file with: export delimited using "name.csv"',
  ],
  [
    /^\$FL[23]/,
    /\.(z?sav|por)$/i,
    "this is an SPSS file. In SPSS, choose File > Export > CSV Data, with the encoding UTF-8.",
  ],
  [
    /^\xd0\xcf.\xe0/,
    /\.xls$/i,
    'this is an old Excel file, or one with a password. In Excel, save it as "Excel Workbook (.xlsx)" with no password.',
  ],
  [
    undefined,
    /\.(ods|xlsb|numbers)$/i,
    'adm does not read this kind of spreadsheet. Save it as .xlsx or as "CSV UTF-8".',
  ],
  [
    undefined,
    /\.(sas7bdat|xpt)$/i,
    "this is a SAS file. In SAS, write a CSV file with PROC EXPORT.",
  ],
  [undefined, /\.(rds|rda|rdata)$/i, "this is an R file. In R, write a CSV file with write.csv."],
  [/^\p{Cc}\x8b/u, /\.(gz|zip|7z|bz2|xz|zst)$/i, "this file is compressed. Unpack it first."],
];

function openingOf(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes.subarray(0, 16));
}

/** The format of a file that starts with these bytes. */
export function formatOf(bytes: Uint8Array): FileLayout["format"] {
  return SIGNATURES.find(([signature]) => signature.test(openingOf(bytes)))?.[1] ?? "csv";
}

/** How to export a file of a kind that adm does not read; undefined for any other file. */
export function exportAdvice(name = "", bytes: Uint8Array = new Uint8Array(0)): string | undefined {
  const opening = openingOf(bytes);
  return FOREIGN.find(
    ([signature, extension]) => signature?.test(opening) || extension.test(name),
  )?.[2];
}
