/** The labels `prefix1` to `prefixN`. */
export function numbered(prefix: string, count: number): string[] {
  const labels = new Array<string>(count);
  for (let i = 0; i < count; i++) labels[i] = prefix + (i + 1);
  return labels;
}
