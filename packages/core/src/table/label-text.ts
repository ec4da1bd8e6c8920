// When two spellings are one label.

/** A category without what typing varies: letter case, Unicode form, spacing and a closing full stop. */
export function foldCategory(label: string): string {
  return label
    .normalize("NFKC")
    .toLowerCase()
    .trim()
    .replace(/\s+/g, " ")
    .replace(/(?<=\p{L})\.$/u, "");
}

/** The label `7` for `7.0`, which is how pandas writes whole numbers in a column with a blank. */
export function withoutPointZero(label: string): string {
  return /^-?\d+[.,]0$/.test(label) ? label.slice(0, -2) : label;
}
