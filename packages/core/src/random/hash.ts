/** A seed: a number or any text. */
export type Seed = number | string;

/** The seed of every call that is given none. */
export const DEFAULT_SEED = 1;

/** Scrambles 32 bits so that each input bit moves every output bit (MurmurHash3's finalizer). */
export function scramble(bits: number): number {
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return bits ^ (bits >>> 16);
}

/** 32 bits from text. Different keys give unrelated hashes. */
export function hashText(text: string, key: number): number {
  let hash = key;
  for (let i = 0; i < text.length; i++) {
    hash = Math.imul(hash ^ text.charCodeAt(i), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return scramble(hash + Math.imul(text.length, key | 1));
}

/** Four unrelated words from a seed, a purpose and an index. */
export function streamKeys(seed: Seed, purpose: string, index: number): Int32Array {
  const text = `${seed}\n${purpose}\n${index}`;
  return Int32Array.of(1, 2, 3, 4).map((lane) => hashText(text, scramble(lane)));
}

/** A number in (0, 1) from the top 26 bits of two words. */
export function unitInterval(high: number, low: number): number {
  return ((high >>> 6) * 67_108_864 + (low >>> 6) + 0.5) / 4_503_599_627_370_496;
}

/**
 * One uniform draw in (0, 1) for each id. It depends on the seed, the purpose, the index and that id
 * alone, so neither row order nor who else is present changes anyone's draw.
 */
export function drawsById(
  ids: readonly string[],
  seed: Seed,
  purpose: string,
  index = 0,
): Float64Array {
  const [high, low] = streamKeys(seed, purpose, index);
  const draws = new Float64Array(ids.length);
  for (let i = 0; i < ids.length; i++)
    draws[i] = unitInterval(hashText(ids[i], high), hashText(ids[i], low));
  return draws;
}
