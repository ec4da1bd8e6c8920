import type { UtilityModel } from "@adm/matching";

const distance = "I(distance/100)";
const [mid, large, female] = ['citySize == "mid"', 'citySize == "large"', 'gender == "female"'].map(
  (test) => `I(${test})`,
);

// Table 3, column 1, of Ekbatani's study. It does not publish the effects of the majors.
const coefficients = {
  [distance]: -0.0493,
  [`${distance}:${mid}`]: 0.00391,
  [`${distance}:${large}`]: 0.0233,
  [`${distance}:${female}`]: -0.0154,
  "I((distance/100)^2)": 0.000545,
  selectivity: 5.039,
  sameCity: 0.217,
  sameProvince: -0.105,
  twoYear: -1.088,
  capital: 0.829,
  [`${mid}:capital`]: 0.0544,
  [`${large}:capital`]: -0.296,
  [`${female}:capital`]: -0.00887,
};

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
