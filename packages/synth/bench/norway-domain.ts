import type { Domain } from "@adm/synth";

const flag = [0, 1];

/** What is public about the columns of the generated Norwegian cohort. */
export const NORWAY_DOMAIN: Domain = {
  gender: ["female", "male"],
  income: ["low", "middle", "high"],
  region: ["capital", "east", "south", "west", "central", "north"],
  gpa: { min: 2, max: 6, decimals: 2 },
  exam: { min: 1, max: 6, decimals: 2 },
  age: { min: 19, max: 65, decimals: 0 },
  firstDiploma: flag,
  military: flag,
  scienceTrack: flag,
  sciencePoints: [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5, 4],
  city: Array.from({ length: 60 }, (_, k) => `city-${k + 1}`),
  citySize: ["large", "mid", "small"],
  homeX: { min: -500, max: 500, decimals: 1 },
  homeY: { min: -300, max: 1200, decimals: 1 },
  rank: { min: 1, max: 10 },
  score: { min: 20, max: 76, decimals: 1 },
  qualified: flag,
  grade: { min: 0, max: 1, decimals: 3 },
  credits: [0, 7.5, 15, 22.5, 30, 37.5, 45, 52.5, 60],
  dropout: flag,
};
