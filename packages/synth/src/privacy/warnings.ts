// What a private result can say about its own worth. It all follows from noisy counts, and so costs nothing.
import { plural, quote } from "@adm/core/authoring";
import { sum } from "@adm/core/numeric";
import type { Bounds, Levels } from "./domain";
import type { NoiseBudget, Noisy } from "./noise-budget";

/** A count stands clear of the noise at this many deviations. */
const CLEAR = 4;
/** Rows outside the domain are worth a word from this share, and from the second where it has a place for missing values. */
const STRAY = 0.02;
const STRAY_BESIDE_MISSING = 0.25;

/** Warns if noise outweighs the people in some counts. With `apart`, each count matters by itself. */
export function checkNoise(
  budget: NoiseBudget,
  subject: string,
  { values, deviation }: Noisy,
  apart = true,
): void {
  const noise = deviation * Math.max(CLEAR * Math.sqrt(values.length), apart ? values.length : 0);
  if (sum(values) < noise)
    budget.warn(
      "The noise outweighs the number of people, so expect little but noise. Raise epsilon, or use fewer columns or levels. This concerns",
      subject,
    );
}

/** Warns if many rows hold no value of the domain. They are the first of the counts. */
export function checkStrays(
  budget: NoiseBudget,
  subject: string,
  { values, deviation }: Noisy,
  least = STRAY,
): void {
  if (values[0] > Math.max(CLEAR * deviation, least * sum(values)))
    budget.warn(
      "Many rows are blank or hold a value that the domain lacks. Check the spelling of its levels, or allow `missing`. This concerns",
      `${subject} (about ${plural(Number(values[0].toPrecision(2)), "row")})`,
    );
}

/** Both checks, on the counts of a column's cells, of which the first is that of missing values. */
export function checkColumn(
  budget: NoiseBudget,
  name: string,
  domain: Levels | Bounds,
  noisy: Noisy,
): void {
  checkNoise(budget, quote(name), noisy, "levels" in domain);
  // Beside expected blanks, only a level that nobody seems to have points to a misspelling.
  const hasEmptyLevel =
    "levels" in domain &&
    noisy.values.some((count, cell) => cell > 0 && count < CLEAR * noisy.deviation);
  checkStrays(
    budget,
    quote(name),
    noisy,
    !domain.missing ? STRAY : hasEmptyLevel ? STRAY_BESIDE_MISSING : 0.9,
  );
}
