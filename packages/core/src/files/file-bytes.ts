import { type CsvContent, type FileSource, piecesOf } from "../csv/parse-csv";

function bytesOf(content: CsvContent): Uint8Array {
  if (typeof content === "string") return new TextEncoder().encode(content);
  return content instanceof ArrayBuffer ? new Uint8Array(content) : content;
}

/** Pieces as one array. */
export function joined(pieces: readonly Uint8Array[]): Uint8Array {
  if (pieces.length === 1) return pieces[0];
  const bytes = new Uint8Array(pieces.reduce((sum, piece) => sum + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** A file's pieces, as bytes. */
export async function* bytePieces(
  file: FileSource | Uint8Array | ArrayBuffer,
): AsyncGenerator<Uint8Array> {
  if (!("stream" in file)) return yield bytesOf(file);
  for await (const piece of piecesOf(file.stream())) yield bytesOf(piece);
}

/** All the bytes of a file. */
export async function readBytes(file: FileSource): Promise<Uint8Array> {
  const pieces: Uint8Array[] = [];
  for await (const piece of bytePieces(file)) pieces.push(piece);
  return joined(pieces);
}
