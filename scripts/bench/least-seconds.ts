/** The least wall time of `rounds` calls, in seconds, which is how the peers' scripts time. */
export async function leastSeconds(run: () => unknown, rounds = 5): Promise<number> {
  let least = Infinity;
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    await run();
    least = Math.min(least, (performance.now() - began) / 1000);
  }
  return least;
}
