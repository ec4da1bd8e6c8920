// Counts and effects chosen so that the cohort reproduces the tables of "What is at stake without
// high-stakes exams?". Effects are in standard deviations.

/** Students with every grade, and those who lack one, in each year. */
export const YEARS = [
  { year: 2010, complete: 10_058, incomplete: 905, inflation: 0 },
  { year: 2011, complete: 10_367, incomplete: 96, inflation: 0.02 },
  { year: 2012, complete: 10_654, incomplete: 74, inflation: 0.13 },
] as const;

/** A regular school has at least `least` students in each year, and a small one misses that once. */
export const SCHOOLS = { regular: 369, small: 73, least: 6 } as const;

export const FEMALE = { share: 0.593, gpa: 0.25, exam: -0.195, total: -0.13 } as const;

export const TRACKS = [
  {
    name: "sciences",
    share: 0.503,
    gpa: 0.3,
    exam: -0.055,
    total: -0.125,
    electives: ["math", "physics", "biology", "chemistry"],
  },
  {
    name: "humanities",
    share: 0.458,
    gpa: 0,
    exam: 0,
    total: 0,
    electives: ["economics", "geography", "latin", "literature"],
  },
  {
    name: "arts",
    share: 0.039,
    gpa: -0.13,
    exam: -0.08,
    total: 0.18,
    electives: ["drawing", "design", "geography", "literature"],
  },
] as const;

/** The two subjects that weigh 0.2 for each program; the others of its track weigh 0.1. */
export const PROGRAMS = [
  { name: "engineering", track: 0, favored: ["math", "physics"] },
  { name: "medicine", track: 0, favored: ["biology", "chemistry"] },
  { name: "business", track: 1, favored: ["economics", "geography"] },
  { name: "languages", track: 1, favored: ["latin", "literature"] },
  { name: "fine arts", track: 2, favored: ["drawing", "design"] },
] as const;

/** How closely each compulsory subject follows the GPA, and what it adds to the two exam scores. */
export const SUBJECTS = [
  { name: "catalan", loading: 0.86, female: 0.08, background: 0.02, exam: 0.118, total: 0.058 },
  { name: "spanish", loading: 0.86, female: 0.08, background: 0, exam: 0.09, total: 0.078 },
  { name: "history", loading: 0.84, female: -0.03, background: 0, exam: 0.118, total: 0.07 },
  { name: "language", loading: 0.7, female: 0.02, background: 0.13, exam: 0.365, total: 0.188 },
] as const;

/** The effects of one step in a parent's education, from middle school through high school to college. */
export const PARENTS = {
  gpa: 0.095,
  exam: 0.043,
  total: 0.036,
  unknown: 0.002,
} as const;

/**
 * What multiplies the luck of the day on each score. Errors are wider for the children of less
 * educated parents (Tables 4 and 12), and on the total score for men (Table 11).
 */
export const LUCK = {
  exam: { low: 1.085, average: 0.995, high: 0.95, female: 1.01, male: 0.985 },
  total: { low: 1.04, average: 1.015, high: 0.955, female: 0.965, male: 1.05 },
} as const;

/** A school's lasting effect on exams, its shock in each year, and the part due to its intake. */
export const SCHOOL_EFFECTS = { lasting: 0.205, yearly: 0.19, intake: 0.085 } as const;

export const EXAM = { gpa: 0.095, trackSubjects: 0.09, noise: 0.68 } as const;
export const TOTAL = {
  gpa: 0.085,
  trackSubjects: 0.19,
  best: 0.03,
  second: 0.13,
  noise: 0.665,
} as const;
