const WORDS = new Map([
  ["placedShare", "share placed"],
  ["firstChoiceShare", "share with first choice"],
  ["firstChoice", "first choices"],
  ["meanRank", "mean rank received"],
  ["newlyPlaced", "newly placed"],
  ["newlyUnplaced", "newly unplaced"],
  ["envious", "people with justified envy"],
]);

/** The axis of one of a sweep's measures. `label` may mention the measure by its column's name. */
export function measureAxis(
  measure: string,
  label = measure,
): { label: string; grid: true; nice: true; tickFormat?: (value: number) => string } {
  const words = label.replace(measure, () => WORDS.get(measure) ?? measure);
  const percent = new Intl.NumberFormat("en-US", { style: "percent", maximumFractionDigits: 2 });
  const isShare = WORDS.has(measure) && measure.endsWith("Share");
  return {
    label: words.charAt(0).toUpperCase() + words.slice(1),
    grid: true,
    nice: true,
    ...(isShare && { tickFormat: (value: number) => percent.format(value) }),
  };
}
