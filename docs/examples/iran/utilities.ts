import type { UtilityModel } from "@adm/matching";

const distance = "I(distance/100)";
const [mid, large, female] = ['citySize == "mid"', 'citySize == "large"', 'gender == "female"'].map(
  (test) => `I(${test})`,
);

// Table 3, column 1, of Ekbatani's study. It does not publish the effects of the majors.
const TABLE_3: [term: string, label: string, coefficient: number][] = [
  [distance, "Distance (100 km)", -0.0493],
  [`${distance}:${mid}`, "Distance × mid city", 0.00391],
  [`${distance}:${large}`, "Distance × large city", 0.0233],
  [`${distance}:${female}`, "Distance × female", -0.0154],
  ["I((distance/100)^2)", "Distance squared", 0.000545],
  ["selectivity", "Past-year median admit", 5.039],
  ["sameCity", "Same city", 0.217],
  ["sameProvince", "Same province", -0.105],
  ["twoYear", "Two-year program", -1.088],
  ["capital", "In the capital", 0.829],
  [`${mid}:capital`, "Capital × mid city", 0.0544],
  [`${large}:capital`, "Capital × large city", -0.296],
  [`${female}:capital`, "Capital × female", -0.00887],
];
const coefficients = Object.fromEntries(TABLE_3.map(([term, , value]) => [term, value]));

/** What the paper calls each term. */
export const LABELS = Object.fromEntries(TABLE_3.map(([term, label]) => [term, label]));

/** The paper's utility function, on the columns of the generated cohort. */
export const paperUtilities = {
  formula: `rank ~ ${Object.keys(coefficients).join(" + ")}`,
  coefficients,
  pairs: {
    sameCity: { same: ["city", "campusCity"] },
    sameProvince: { same: ["region", "campusRegion"] },
  },
  tastes: { major: "major", school: "school" },
} satisfies UtilityModel;
