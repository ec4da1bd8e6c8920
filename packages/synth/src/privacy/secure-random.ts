const WORDS = 1024;

/** Exact coin flips and integers from the platform's secure generator. It takes no seed. */
export class SecureRandom {
  private readonly words = new Uint32Array(WORDS);
  private next = WORDS;

  /** 32 random bits. */
  word(): number {
    if (this.next === WORDS) {
      crypto.getRandomValues(this.words);
      this.next = 0;
    }
    return this.words[this.next++];
  }

  /** A whole number from 0 to `bound − 1`, for a bound up to 2³². */
  index(bound: number): number {
    const limit = 2 ** 32 - (2 ** 32 % bound);
    for (;;) {
      const word = this.word();
      if (word < limit) return word % bound;
    }
  }

  /** A whole number from 0 to `bound − 1`, of any size. */
  below(bound: bigint): bigint {
    for (;;) {
      let span = 1n;
      let value = 0n;
      for (; span < bound; span <<= 32n) value = (value << 32n) | BigInt(this.word());
      if (value < span - (span % bound)) return value % bound;
    }
  }

  /** True with chance `top / bottom`. It compares a uniform draw with the fraction word by word. */
  chance(top: bigint, bottom: bigint): boolean {
    while (top > 0n && top < bottom) top = (top << 32n) - BigInt(this.word()) * bottom;
    return top > 0n;
  }

  /** True with chance `exp(−top / bottom)`, without computing an exponential. */
  chanceOfExp(top: bigint, bottom: bigint): boolean {
    for (; top > bottom; top -= bottom) if (!this.chanceOfExp(1n, 1n)) return false;
    let odd = true;
    for (let scaled = bottom; this.chance(top, scaled); scaled += bottom) odd = !odd;
    return odd;
  }
}
