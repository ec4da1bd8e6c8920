const QUALIFIED = "qualified == 1";

/** The generated cohorts, each with today's rule and a change to start from. */
export const PRESETS = {
  catalonia: {
    label: "Like Catalonia (45,000)",
    policies: {
      today: { score: "0.6 * gpa + 0.4 * exam", eligibility: QUALIFIED },
      "new rule": { score: "0.9 * gpa + 0.1 * exam", eligibility: QUALIFIED },
    },
  },
  norway: {
    label: "Like Norway (180,000)",
    policies: {
      today: { score: "10 * gpa + sciencePoints", eligibility: QUALIFIED },
      "new rule": {
        score: '10 * gpa + sciencePoints + 2 * (income == "low")',
        eligibility: QUALIFIED,
      },
    },
  },
  iran: {
    label: "Like Iran (71,918, long lists)",
    policies: {
      today: { score: "0.2 * gpa + 0.8 * exam", eligibility: QUALIFIED },
      "new rule": { score: "0.6 * gpa + 0.4 * exam", eligibility: QUALIFIED },
    },
  },
} as const;

export type Preset = keyof typeof PRESETS;
