// A study's secret. It passes through SHA-256, so that neither the digest nor the noise leads back to it.
import { AdmError, type Market } from "@adm/core";
import { hashText, scramble } from "@adm/core/authoring";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, utf8ToBytes } from "@noble/hashes/utils.js";

/** Lists of fewer kinds than this could be guessed, and make no secret. */
const FEWEST_KINDS = 32;
/** 2³² over the golden ratio: an odd multiplier that spreads bits well. */
const SPREAD = 0x9e3779b1;

const SHORTEST_SECRET = 16;

/** Checks a user's secret, with a message that does not repeat it. */
export function checkSecret(secret: unknown): string | undefined {
  if (secret === undefined || (typeof secret === "string" && secret.length >= SHORTEST_SECRET))
    return secret;
  const message = `The \`secret\` must be text of at least ${SHORTEST_SECRET} characters that nobody can guess, such as \`openssl rand -hex 16\` prints.`;
  throw new AdmError("invalid-option", message);
}

/** 32 bits for each id, which depend on that id alone. */
export function hashIds(ids: readonly string[]): Int32Array {
  const hashes = new Int32Array(ids.length);
  for (let i = 0; i < ids.length; i++) hashes[i] = hashText(ids[i], 1);
  return hashes;
}

/** 32 bits for each applicant's list, from its programs and scores in order. */
function hashLists({ listStart, program, programIds, score }: Market): Int32Array {
  const programs = hashIds(programIds);
  const words = new Int32Array(score.buffer, score.byteOffset, 2 * score.length);
  const hashes = new Int32Array(listStart.length - 1);
  for (let a = 0; a < hashes.length; a++) {
    let hash = 0;
    for (let c = listStart[a]; c < listStart[a + 1]; c++) {
      // NaN has many bit patterns, so a blank score adds none.
      const bits = Number.isNaN(score[c]) ? 0 : Math.imul(words[2 * c], SPREAD) + words[2 * c + 1];
      hash = Math.imul(hash ^ programs[program[c]] ^ bits, SPREAD);
      hash ^= hash >>> 15;
    }
    hashes[a] = hash;
  }
  return hashes;
}

/**
 * 128 bits from everyone's list and scores, whatever the order of the rows; undefined where the lists
 * are too much alike. Other columns and the seats do not count, so that adding one keeps the noise.
 */
export function secretOfLists(market: Market, idHashes: Int32Array): string | undefined {
  const lists = hashLists(market);
  const kinds = new Set<number>();
  if (!lists.some((list) => kinds.add(list).size >= FEWEST_KINDS)) return undefined;
  const sums = new Int32Array(4);
  for (let a = 0; a < lists.length; a++) {
    let bits = lists[a];
    for (let lane = 0; lane < sums.length; lane++) {
      bits = scramble(bits + idHashes[a]);
      sums[lane] += bits;
    }
  }
  return sums.join();
}

function derived(purpose: string, ...parts: string[]): Uint8Array {
  return sha256(utf8ToBytes(JSON.stringify([purpose, ...parts])));
}

/** The eight words from which people's keys and the noise are made. */
export function wordsOf(secret: string): Int32Array {
  const bytes = new DataView(derived("adm cell keys", secret).buffer);
  return new Int32Array(8).map((_, word) => bytes.getInt32(4 * word));
}

/** 16 hexadecimal digits that tell inputs apart, and say nothing of them or of the secret. */
export function publicDigest(secret: string, tablesDigest: string): string {
  return bytesToHex(derived("adm digest", secret, tablesDigest)).slice(0, 16);
}
