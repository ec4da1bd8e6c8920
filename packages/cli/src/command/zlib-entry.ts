import { constants, deflateRawSync } from "node:zlib";
import { ZipPassThrough } from "fflate";

const DEFLATE = 8;

/** A file in a zip that Node's own zlib compresses, several times as fast as JavaScript can. */
export class ZlibEntry extends ZipPassThrough {
  override compression = DEFLATE;

  /** Pieces that end in a sync flush join into one valid deflate stream. */
  protected override process(piece: Uint8Array, final: boolean): void {
    const finishFlush = final ? constants.Z_FINISH : constants.Z_SYNC_FLUSH;
    this.ondata(null, deflateRawSync(piece, { level: 1, finishFlush }), final);
  }
}
