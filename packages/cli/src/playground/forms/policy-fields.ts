// The forms for a policy and for the options of the study.
import type { Field } from "./fields";

const FIRST: Field = {
  kind: "choice",
  key: "first",
  label: "Who goes first",
  options: [
    ["highest", "The highest"],
    ["lowest", "The lowest, as for a rank"],
  ],
};

const PROGRAMS: Field = {
  kind: "rule",
  key: "programs",
  label: "At the programs where",
  placeholder: "all programs",
};

const QUOTA_FIELDS: readonly Field[] = [
  { kind: "text", key: "name", label: "Name" },
  { kind: "rule", key: "eligibility", label: "For applicants where", placeholder: "everyone" },
  { kind: "share", key: "share", label: "Share of the seats", placeholder: "such as 15%" },
  { kind: "amount", key: "seats", label: "Or how many" },
  PROGRAMS,
  { kind: "rule", key: "score", label: "Ranked by", placeholder: "the policy’s score" },
  {
    kind: "choice",
    key: "hard",
    label: "Unused seats",
    options: [
      [false, "Pass on"],
      [true, "Stay empty"],
    ],
  },
  {
    kind: "choice",
    key: "rounding",
    label: "A share rounds",
    options: [
      ["nearest", "To the nearest seat"],
      ["up", "Up"],
      ["down", "Down"],
      ["largest-remainder", "By largest remainder"],
    ],
  },
];

export const POLICY_FIELDS: readonly Field[] = [
  { kind: "text", key: "description", label: "Description, printed in the report as you write it" },
  {
    kind: "rule",
    key: "score",
    label: "Score",
    placeholder: "the applications’ own score",
    sliders: true,
  },
  FIRST,
  { kind: "rule", key: "eligibility", label: "Who is eligible", placeholder: "everyone" },
  {
    kind: "list",
    key: "bonuses",
    label: "Bonuses",
    hint: "Points added to the score.",
    noun: "bonus",
    fresh: () => ({ points: 1 }),
    fields: [
      { kind: "amount", key: "points", label: "Points" },
      { kind: "rule", key: "when", label: "For applicants where", placeholder: "everyone" },
    ],
  },
  {
    kind: "list",
    key: "quotas",
    label: "Reserves and quotas",
    hint: "Seats set aside in each program. They fill in this order, unless the key “precedence” gives another.",
    noun: "reserve",
    fresh: (number) => ({ name: `reserve ${number}`, share: 0.1 }),
    fields: QUOTA_FIELDS,
  },
  {
    kind: "list",
    key: "tiers",
    label: "Priority tiers",
    hint: "Conditions that count before the score, the best first.",
    noun: "tier",
    plain: "when",
    fresh: () => "",
    fields: [{ kind: "rule", key: "when", label: "Applicants where" }],
  },
  {
    kind: "list",
    key: "tieBreaks",
    label: "Tie-breaks",
    hint: "They settle equal scores in this order, before any lottery.",
    noun: "tie-break",
    plain: "score",
    fresh: () => "",
    fields: [{ kind: "rule", key: "score", label: "Column or rule" }, FIRST],
  },
  {
    kind: "list",
    key: "sharedCaps",
    label: "Shared caps",
    hint: "A limit on what several programs admit together.",
    noun: "shared cap",
    fresh: (number) => ({ name: `cap ${number}` }),
    fields: [
      { kind: "text", key: "name", label: "Name" },
      { kind: "amount", key: "seats", label: "Seats in all" },
      { ...PROGRAMS, placeholder: undefined },
    ],
  },
  { kind: "amount", key: "listCap", label: "Most choices on a list", placeholder: "no cap" },
  {
    kind: "amount",
    key: "seats",
    label: "Seats of each program",
    placeholder: "as in the programs’ table",
  },
  {
    kind: "choice",
    key: "mechanism",
    label: "Mechanism",
    options: [
      ["deferred-acceptance", "Deferred acceptance"],
      ["program-proposing", "Deferred acceptance, programs propose"],
      ["efficiency-adjusted", "Deferred acceptance, efficiency-adjusted"],
      ["boston", "Boston (immediate acceptance)"],
      ["serial-dictatorship", "Serial dictatorship"],
      ["top-trading-cycles", "Top trading cycles"],
      ["maximize-outcomes", "Maximize an outcome"],
    ],
  },
  {
    kind: "choice",
    key: "ties",
    label: "A tie for the last seats",
    options: [
      ["lottery", "A lottery decides"],
      ["admit-all", "All are admitted"],
      ["reject-all", "All are refused"],
    ],
  },
  {
    kind: "choice",
    key: "lottery",
    label: "Lottery",
    options: [
      ["single", "One for all programs"],
      ["per-program", "One at each program"],
    ],
  },
];

export const STUDY_FIELDS: readonly Field[] = [
  { kind: "text", key: "title", label: "Title of the reports" },
  {
    kind: "amount",
    key: "replicates",
    label: "Replicates for the intervals",
    placeholder: "none",
  },
];
