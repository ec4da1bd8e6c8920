/** Prints a value as JSON. A table becomes its rows. */
export function printJson(value: unknown): void {
  console.log(JSON.stringify(value, null, 2));
}

/** Prints paragraphs, leaving out the empty ones. */
export function printParagraphs(paragraphs: readonly (string | false | undefined)[]): void {
  console.log(paragraphs.filter(Boolean).join("\n\n"));
}
