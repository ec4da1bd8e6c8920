// The English of what a study says about its own rules and limits. A report's catalog holds the same
// keys, beside those of the page.
import type { CatalogEntry, Phrase } from "./phrases";

/** The English text of a study's rules and notices, by key. */
export const STUDY_PHRASES = {
  about: "about {value}",
  noneOrFew: "none or a few",
  range: "{least} to {most}",
  atMost: "at most {most}",
  verbatim: "{text}",
  andMore: "{items:commas} and {count} more",
  countUnder: "{count:people} under {policy}",

  ruleAbout: "About",
  ruleScore: "Score",
  scoreGiven: "As given in the applications",
  rulePrediction: "Prediction",
  predictedAsIs: "A model predicts {column}",
  predictedToSpread: "A model predicts {column}, scaled to the mean and spread of a reference year",
  predictedToDistribution:
    "A model predicts {column}, scaled to the distribution of a reference year",
  ruleBonus: "Bonus",
  ruleNamedBonus: "Bonus: {name}",
  bonusPoints: { one: "{count} point", other: "{count} points" },
  bonusWhere: "{points} where {when}",
  ruleEligibility: "Eligibility",
  ruleSeats: "Seats",
  seatsAt: "{count} at {program}",
  seatsAtEach: "{count} at each program",
  programsWhere: "programs where {rule}",
  ruleQuota: "Quota: {name}",
  quotaSeats: "seats: {seats}",
  quotaShare: "{share:percent} of the seats",
  quotaShareRule: "share of the seats: {rule}",
  quotaReserves: { one: "{count} seat in all", other: "{count} seats in all" },
  quotaAt: "at {programs}",
  quotaFor: "for applicants where {rule}",
  quotaRankedBy: "ranked by {rule}",
  quotaHard: "unused seats stay empty",
  quotaPassesTo: "unused seats pass to {quota}",
  quotaPassesOn: "unused seats pass to everyone",
  rulePrecedence: "Order of quotas",
  thenNext: "{first}, then {next}",
  ruleSharedCap: "Shared cap: {name}",
  sharedCap: {
    one: "{count} seat in all at {programs}",
    other: "{count} seats in all at {programs}",
  },
  ruleTiers: "Tiers, before the score",
  namedRule: "{name} ({rule})",
  lowestFirst: "the lowest goes first",
  ruleTieBreaks: "Tie-breaks",
  byHighest: "the highest {rule}",
  byLowest: "the lowest {rule}",
  quotaTiers: "tiers: {tiers}",
  quotaTieBreaks: "ties by {tieBreaks}",
  roundedUp: "rounded up",
  roundedDown: "rounded down",
  roundedToNearest: "rounded to the nearest seat",
  roundedByRemainder: "rounded by largest remainder across programs",
  ruleHorizontal: "Horizontal reserve: {name}",
  ruleCeiling: "Ceiling: {name}",
  limitInQuota: "{label} ({clauses:commas})",
  ruleMinimumShare: "Minimum share: {name}",
  minimumShare: "{share:percent} of those called",
  ruleGuarantee: "Guaranteed place",
  guaranteeIn: "At the program in {column}, above its seats if need be",
  ruleFamilies: "Families",
  familiesBy: "Siblings share {column}, and go first where one is placed",
  familiesSchool: "schools are told apart by {column}",
  familiesStages: "stages are placed from {order}",
  familiesTogether: "they apply jointly where {rule}",
  twinsShareDraw: "twins share a draw",
  twinsSharePlace: "twins share a draw and a place",
  ruleMinimumEnrollment: "Fewest to open a program",
  ruleListCap: "List cap",
  listCap: { one: "{count} choice", other: "{count} choices" },
  ruleLists: "Lists",
  listsByStrategy: "Chosen by a strategy",
  ruleMechanism: "Mechanism",
  "deferred-acceptance": "deferred acceptance",
  "program-proposing": "program-proposing deferred acceptance",
  boston: "Boston (immediate acceptance)",
  "serial-dictatorship": "serial dictatorship",
  "top-trading-cycles": "top trading cycles",
  "efficiency-adjusted": "efficiency-adjusted deferred acceptance",
  "maximize-outcomes": "the assignment with the best outcomes",
  inRounds: { one: "{mechanism}, in {count} round", other: "{mechanism}, in {count} rounds" },
  ruleRounds: "Rounds",
  roundsAnswered: "Offers are answered, and the seats that this frees are offered again",
  ruleTies: "Ties",
  tiesAdmitAll: "All who tie for the last seat are admitted",
  tiesRejectAll: "All who tie for too few seats are refused",
  tiesByColumn: "By the lottery numbers in {column}",
  tiesByOneLottery: "By one lottery",
  tiesByProgramLottery: "By a lottery at each program",

  noticeGenerated: "The applicants are generated. The figures describe no real person or country.",
  noticeBlankScores:
    "Under {policies}, an application with a blank score counts as ineligible. Applicants who have one: {count:people}.",
  noticeBlankRanks: "Applications with a blank rank ({count:people}) count as not listed.",
  noticeReservedSeats:
    "Under {policy}, the quota “{quota}” is for {share:percent} of the seats, but reserves {count} of {seats}, because each program’s share is rounded to whole seats.",
  noticeNoReservedSeats:
    "Under {policy}, the quota “{quota}” reserves no seat, because each program’s share is rounded to whole seats.",
  noticeEditedLists:
    "These lists were saved after applicants who accepted an offer had deleted their higher choices. First choices are therefore overstated, and some gains cannot be seen.",
  noticeTruncatedLists:
    "Under {policies}, each list is cut short at the cap. Real applicants would put safer choices in the places left, so this overstates how many go unplaced.",
  noticeStrategicLists:
    "Under {policies}, applicants choose their lists anew, as a model says they would. Ranks refer to those lists, and winners and losers to what applicants want.",
  noticePredictedScores:
    "Under {policies}, a model's prediction stands in for {columns}. It cannot see what only the real score would show about a person.",
  noticePredictedOutcomes:
    "The figures for {outcomes} are predictions from a model, not observed results. They assume that people placed elsewhere would fare like similar people there.",
  noticeExtrapolated:
    "Some placements lie outside the range that the model of {outcome} was fitted on, so their predictions are less sure: {counts}.",
  noticeNoSupport:
    "The model of {outcome} does not say what range it was fitted on, so placements outside it cannot be flagged.",
  noticeMissingOutcomes:
    "The means of {outcome} leave out placed applicants for whom a value is missing: {counts}.",
  noticeManipulable:
    "Under {policies}, applicants can gain by reordering their lists. The study keeps the lists as they are.",
  noticeRounds:
    "Under {policies}, the figures are those after the last round, and people who declined their offer count as unplaced.",
  noticeCutoffNoBar:
    "Under {policies}, minimums for groups can admit someone before a higher score. A cutoff is then the score of the last admitted, and no bar for everyone.",
  noticeLottery:
    "A lottery among equal scores decided some seats: {counts}. Every policy sees the same draw.",
  noticeBlurred:
    "Counts are blurred to protect individuals and may not add up: each is rounded to {step}, is usually within {step} people of the truth, and is almost never more than {margin} off.",
} as const satisfies Record<string, CatalogEntry>;

/** A phrase of a study's rules or notices. */
export type StudyPhrase = Phrase<keyof typeof STUDY_PHRASES>;
