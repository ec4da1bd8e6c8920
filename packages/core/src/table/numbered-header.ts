/** The parts of a header such as `choice3`, `Choice 3`, `3. valg` or `3rd choice`. */
export function splitNumbered(header: string): { stem: string; number: number } | undefined {
  const last =
    /^(.*?[^\d\s_.#-])[\s_.#-]*(\d+)$/.exec(header) ?? /^(.*\d)[\s_.#-]+(\d+)$/.exec(header);
  if (last) return { stem: last[1], number: Number(last[2]) };
  const first =
    /^(\d\d?)(?:(?:st|nd|rd|th|ra|da|ta|er|re|e|a|o)(?=[\s_]))?[\s_.ºª°)-]*(\p{L}.*)$/iu.exec(
      header,
    );
  return first ? { stem: first[2], number: Number(first[1]) } : undefined;
}

/** The number in a header that is `stem`, in any letter case, and a number; else undefined. */
export function numberInHeader(header: string, stem: string): number | undefined {
  const parts = splitNumbered(header);
  const wanted = stem.replace(/[\s_.#-]+$/, "").toLowerCase();
  return parts?.stem.toLowerCase() === wanted ? parts.number : undefined;
}
