import { readFileSync } from "node:fs";

const INCLUDE = /(<!-- example: (\S+) -->\s*```\w+\n)[^]*?(^```$)/gm;

/** A page with each `<!-- example: NAME -->` fence filled from docs/examples/NAME. */
export function withExamples(markdown: string): string {
  return markdown.replace(
    INCLUDE,
    (_, opening: string, name: string, closing: string) =>
      opening + readFileSync(`docs/examples/${name}`, "utf8") + closing,
  );
}
