import type { CatalogEntry } from "@adm/core";
import { STUDY_PHRASES } from "@adm/core/authoring";

/** The text of the page itself. That of a study's rules and notices is core's `STUDY_PHRASES`. */
const PAGE = {
  title: "If the admissions rule changes, who gets in?",
  titleOnePolicy: "Who gets in under the current rule?",
  confidential: "Confidential: not for publication",
  confidentialNote:
    "This internal report has exact figures, and can describe and name single people. Publish the public report instead.",
  scope:
    "Applicants: {applicants:people}. Applications: {applications:people}. Programs: {programs}. Policies: {policies}.",
  translation: "",

  quoted: "“{text}”",
  withShare: "{count} ({share})",
  approximate: "about {value}",
  points: "{value} points",
  everyone: "Everyone",
  group: "{grouping}: {level}",
  ofFirstChoice: "{column} of first choice",
  yes: "yes",
  no: "no",
  blank: "(blank)",
  other: "other",
  baselineName: "{policy} (the baseline)",

  agreement:
    "The baseline, {policy}, reproduces {share} of the real offers ({reproduced} of {offers}).",
  agreementLow:
    "The real process used rules or data that this study lacks, so read what follows as a model of it.",
  baseline:
    "Under {policy}, {placed} of {applicants} applicants get a place{placedShare}, and {first} get their first choice.",
  baselineTiny: "There are too few applicants to say in public how they fare under {policy}.",
  widestGap:
    "By {grouping}, the widest gap in the share placed is {gap}, in favor of {highest} over {lowest}.",
  nobodyChanges: "Under {policy}, nobody’s result changes.",
  changeTooSmall: "Under {policy}, the change is too small to show: {better} and {worse}.",
  change: "Under {policy}, {better} and {worse}.",
  changeWithGroups: "Under {policy}, {groups}: in all, {better} and {worse}.",
  changeWithoutGroups: "Under {policy}, {better} and {worse}; {groups}.",
  doBetter: { one: "{people} does better", other: "{people} do better" },
  doWorse: { one: "{people} does worse", other: "{people} do worse" },
  gainsMost: "{group} gains most",
  losesMost: "{group} loses most",
  amongGainers: "{group} is among the groups that gain most",
  amongLosers: "{group} is among the groups that lose most",
  groupsEven: "no group gains or loses on balance",
  groupsTooSmall: "what any group gains or loses is too small to show",
  groupsWithinNoise: "what any group gains or loses is within lottery noise",
  groupDetail:
    "Those in {group} are {winners} of the {allWinners} who do better, and {losers} of the {allLosers} who do worse.",
  groupDetailPlain: "In {group}, {better} and {worse}.",
  groupPlaced: "Its share placed goes from {before} to {after}.",
  groupPlacedSame: "Its share placed stays at {after}.",
  groupPlacedTooSmall: "Any change in its share placed is too small to show.",
  gainsForSize: "For its size, {group} gains most: {better} and {worse}.",
  losesForSize: "For its size, {group} loses most: {better} and {worse}.",
  displacement:
    "Of those in {displaced} who do worse, {people} lose their seat to someone in {by}.",
  placesChange: "Newly placed: {gained}. Left without a place: {lost}.",
  inAll: "In all, {placed}, and {first}.",
  inAllTooSmall:
    "In all, any change in the number placed or in first choices is too small to show.",
  morePlaced: { one: "{people} more is placed", other: "{people} more are placed" },
  fewerPlaced: { one: "{people} fewer is placed", other: "{people} fewer are placed" },
  samePlaced: "as many are placed",
  unclearPlaced: "any change in the number placed is too small to show",
  moreFirst: {
    one: "{people} more gets their first choice",
    other: "{people} more get their first choice",
  },
  fewerFirst: {
    one: "{people} fewer gets their first choice",
    other: "{people} fewer get their first choice",
  },
  sameFirst: "as many get their first choice",
  unclearFirst: "any change in first choices is too small to show",
  withinNoise: "{text} (within lottery noise)",
  thisCohortOnly: "{text} (another cohort might differ)",
  predictedOutcome: "Predicted {name}",
  columnOutcome: "Mean {name}",
  outcomeChanges: "{outcome} among the placed: from {before} to {after}",
  outcomeStays: "{outcome} among the placed: stays at {after}",
  outcomeTooSmall: "{outcome} among the placed: {after}, with any change too small to show",
  sentence: "{text}.",

  sectionCausal: "Effects of admission",
  causalHeading: "Effect on {name}",
  causalEstimate: {
    one: "An offer at the program studied changes {name} by {value} ({level:percent} interval: {interval}). This is an effect, not a prediction: it compares applicants whom a lottery or a near cutoff parted.",
    other:
      "An offer at one of the {count} programs studied changes {name} by {value} ({level:percent} interval: {interval}). This is an effect, not a prediction: it compares applicants whom a lottery or a near cutoff parted.",
  },
  causalDoubtful:
    "This estimate failed a check: those with and without an offer differ in an earlier trait, or in how often their outcome is known.",
  causalTotal:
    "Effect on {name}: the sum for everyone changes by {value} ({level:percent} interval: {interval}).",
  causalTotalStays:
    "Effect on {name}: the sum for everyone stays the same, since as many enter the programs studied as leave them.",
  causalTotalTooSmall:
    "Effect on {name}: any change in the sum for everyone is too small to show, since about as many enter the programs studied as leave them.",
  causalGroup: "For {group} it changes by {value} ({level:percent} interval: {interval}).",
  causalIdentified:
    "The effect is identified for {share} of the people whose placement changes ({count:people}).",
  causalIdentifiedFew:
    "Of the people whose placement changes ({count:people}), the effect is identified for {identified:people}.",
  causalEntering: "Enter these programs",
  causalLeaving: "Leave them",
  causalChange: "Change in the sum",
  causalInterval: "{level:percent} interval",
  causalMeaning:
    "The effect is identified for those who enter or leave these programs, and whose offer there is a matter of chance under the baseline. It is assumed to be the same for all who enter or leave. Any other move counts as no change.",
  causalWidened: "They are widened by the blur.",
  causalError: "The intervals include the error of the estimate.",
  causalErrorWithLottery:
    "The intervals include the error of the estimate and the luck of the lottery.",
  lotteryMovesAsMany:
    "Drawing the lottery again, with no change of rule, would move about as many people.",
  lotteryMovesFewer: "The rule moves more people than a new lottery alone would.",
  lotteryNotRedrawn:
    "The baseline’s lottery could not be redrawn: it has no ties to break, or its lottery is inside its scores. So this study cannot say how many people a new lottery alone would move.",
  lotteryHardlyRedrawn:
    "The baseline’s lottery could not be redrawn to any visible effect: it has few ties or none, or its lottery is inside its scores. So this report cannot say how many people a new lottery alone would move.",

  sectionPictures: "In pictures",
  sectionCompared: "The policies side by side",
  sectionPolicies: "Each policy",
  sectionPrograms: "Each program",
  sectionReading: "How to read this report",
  foldFindings: "More about this policy",
  foldTotals: "Choices received, seats, quotas and outcomes",
  foldGaps: "Gaps and segregation by {grouping}",
  foldGroupPlots: "Plots of every group",
  foldGroupTable: "Figures for every group",
  foldDisplacement: "Who takes whose seats",
  foldEffects: "Differences from the baseline, with intervals",
  foldPrograms: "Programs: intake, cutoffs and movement",
  foldAllPrograms: { one: "{count} program", other: "All {count} programs" },
  onScreenOnly: "(not printed unless it is opened on screen)",

  plotWinners: "Winners and losers under {policy}",
  plotWinnersByPolicy: "Winners and losers under each policy",
  plotWinnersCaption: "Shares of each row’s applicants, against {baseline}.",
  plotSomeGroups:
    "This plot has {count} of the {all} groups, chosen for their size and for how clearly they gain or lose; all are under “{fold}”.",
  plotLargestGroups: "These are the {count} largest of {all} groups; the rest are under “{fold}”.",
  plotPlacedByPolicy: "Who gets a place, and their first choice",
  plotPlacedByGroup: "Who gets a place, and their first choice, under {policy}",
  plotPlaced: "Share placed, before and after",
  plotFirst: "Share with their first choice, before and after",
  plotOutcomeCaption: "Means among the placed.",
  lowerIsBetter: "Lower is better.",
  plotEffects: "How sure is each group’s net gain?",
  plotEffectsCaption:
    "Those who do better less those who do worse, as a share of the group. A band that crosses zero could go either way. Groups of fewer than {count} are in the table alone.",
  plotMargins: "A thin line shows how far the blur can have moved a figure.",
  plotUnsure: "A pale bar could be the blur alone.",
  plotRanges: "A pale stretch is a range: the figure lies somewhere in it.",
  rowSize: { one: "({count} person)", other: "({count} people)" },

  policy: "Policy",
  groupHeading: "Group",
  program: "Program",
  applicants: "Applicants",
  placed: "Placed",
  unplaced: "No place",
  firstChoice: "First choice",
  choice: "Choice {band}",
  bandLowest: "{least} or lower",
  winners: "Do better",
  losers: "Do worse",
  netWinners: "Better less worse",
  newlyPlaced: "Newly placed",
  newlyUnplaced: "Left without a place",
  meanRank: "Mean rank",
  rankSum: "Sum of ranks",
  envious: "Passed over despite a better score",
  seats: "Seats",
  fullPrograms: "Full programs",
  lotterySeats: "Seats decided by lottery",
  intake: "Placed at such programs",
  quota: "Quota",
  admitted: "Admitted",
  mean: "Mean",
  outcome: "Outcome",
  extrapolated: "Outside the model’s range",
  column: "Predicted score",
  passing: "Pass on the prediction",
  newlyPassing: "Of whom fail the real one",
  newlyFailing: "Pass the real one only",
  tableChoices: "Which choice people get",
  tableSeats: "Seats and places",
  tableQuotas: "Quotas",
  tableQuotasNote:
    "Seats are counted before unused ones pass on, so a quota can admit more than it has.",
  tablePassMarks: "Pass marks",
  tableOutcomes: "Outcomes",
  sharesNote: "Shares are of each row’s applicants.",
  marginNote: "After ± stands how far the blur can have moved a figure.",
  pooledNote:
    "Groups of fewer than about {count} are pooled as “other”, and left out if they are still fewer together.",
  leftOutNote: "Some groups by {groupings} are not shown, as they are small or too many.",
  noGroupsNote: "No group by {groupings} is large enough to show.",

  placedGap: "Gap in the share placed",
  firstChoiceGap: "Gap in first choices",
  segregation: "Segregation",
  gapOver: "{highest} over {lowest}",
  noGap: "none",
  tooSmall: "too small to show",
  gapsNote:
    "A gap is the highest group’s share less the lowest group’s, among groups of at least {count}.",
  segregationNote:
    "Segregation is the dissimilarity index across programs: 0 where every program has the same mix of the groups shown, and 1 where no two groups meet. Small programs raise it by chance alone.",

  displaced: "Lose their seat",
  displacedBy: "To someone in",
  people: "People",
  displacementNote:
    "At each program, the seats of those who do worse are divided among the groups that enter it, in proportion.",
  smallOmitted: "Numbers too small to show are left out.",
  rowsOmitted: "The largest {count} of {all} are shown.",

  measure: "Measure",
  verdict: "Reading",
  difference: "Difference",
  otherLotteries: "Other lotteries",
  otherCohorts: "Other cohorts",
  effectsNote: "{level:percent} intervals from {replicates} draws, the same for every policy.",
  effectsWidened: "They are widened by the blur, and pooled groups have none.",
  effectsOmitted:
    "For groups and for those passed over, differences that are nil or too small to show are left out.",
  verdictReal: "Holds",
  verdictRealMeaning:
    "No interval allows for no effect, so cohorts like this one should show it too.",
  verdictThisCohort: "This cohort only",
  verdictThisCohortMeaning: "It holds for these applicants, but another cohort might differ.",
  verdictNoise: "Lottery noise",
  verdictNoiseMeaning:
    "Another draw of the lottery could undo it, or would move as many people with no change of rule.",
  verdictNone: "No change",
  verdictNoneMeaning: "These applicants show no difference.",
  verdictUntested: "Not compared",
  verdictUntestedMeaning:
    "The baseline has no lottery to draw again, so the number cannot be set against lottery noise.",
  verdictUnclear: "Too small to show",
  verdictUnclearMeaning: "The difference is no larger than what protecting individuals can hide.",

  entered: "Enter",
  left: "Leave",
  cutoff: "Cutoff",
  cutoffBefore: "Baseline’s cutoff",
  cutoffOfQuota: "{cutoff} ({quota} seats)",
  cutoffOfOpenSeats: "{cutoff} (open seats)",
  from: "From",
  to: "To",
  tierNamed: "in the tier “{tier}”",
  tierNone: "without priority",
  tierSibling: "with a sibling at the school",
  tierGuaranteed: "guaranteed places only",
  closed: "closed",
  aboveSeats: "Placed above the seats",
  splitFamilies: "Families split between schools",
  closedPrograms: "Programs closed",
  tableExceptions: "Extra places, families and closings",
  aboveSeatsSentence: "Places given above the seats: {people}.",
  splitSentence: "Families split between schools: {after}, against {before} under the baseline.",
  splitTooSmall: "Families split between schools: {after}, with any change too small to show.",
  closedSentence: "Programs closed for too few applicants: {count}.",
  tablePrograms: "Intake and cutoffs",
  cutoffNote: "A cutoff is the score of the last admitted, and a dash means that there is none.",
  cutoffQuotaNote:
    "With quotas, the cutoff is that of the seats named in the heading, and other quotas can admit worse scores. A dash means that there is none.",
  cutoffRoundedNote:
    "Cutoffs are rounded to a multiple of {step}, toward the worse scores, and shown only where enough people are admitted. A new score can change their scale.",
  programsShownNote: "{count} of {all} programs are large enough to show.",
  programsChangedNote: "Programs whose figures are the baseline’s are left out.",
  tableFlows: "Largest movements",
  flowsNote: "At most {count} are shown.",
  tableRepresentation: "Who the large programs admit",
  representationNote: "Groupings of more than {count} groups are left out.",
  byGroup: "Intake by group",
  quotaDetail: "{quota}: {admitted} of {seats} seats, cutoff {cutoff}",
  quotaDetailNoCutoff: "{quota}: {admitted} of {seats} seats",
  openQuota: "open",
  passedOnQuota: "open (passed on)",
  byQuota: "By quota",
  moverFrom: "applicant {applicant} (from {program})",
  moverTo: "applicant {applicant} (to {program})",
  noPlace: "no place",
  moversUnnamed: "{count} whom the placements name",
  sameAsBaseline: {
    one: "Under the other policy, everything here is as under the baseline.",
    other: "Under the other {count} policies, everything here is as under the baseline.",
  },
  programChanged: "{program}, where people enter or leave",

  foldOfficial: "Why the baseline differs from the real offers",
  officialNote:
    "Each applicant whose real result differs is counted once, under the first rule or cutoff that explains it.",
  officialByGroup: "By group",
  officialByProgram: "By program",
  officialGroupsNote:
    "A cause that is far more common in one group points to a missing rule about it. Shares are of the group.",
  officialCause: "The most common reason for a difference: {cause} ({people}).",
  cause: "Cause",
  "cause: list cap": "Past the list cap",
  "cause: withdrawn": "Given up in a round",
  "cause: no seats": "The program has no seats",
  "cause: closed": "The program is closed",
  "cause: ineligible": "Ineligible under the rules",
  "cause: past guarantee": "Listed after a guaranteed place",
  "cause: joint application": "A joint application",
  "cause: twin": "A twin’s place",
  "cause: earlier stage": "Seats taken by an earlier stage",
  "cause: guarantee": "Seats taken by guaranteed places",
  "cause: sibling": "Admitted before someone with a sibling there",
  "cause: tier": "Admitted from a lower tier",
  "cause: score": "Admitted with a score short of the cutoff",
  "cause: tie-break": "Admitted against a tie-break",
  "cause: lottery": "Another draw of the lottery",
  "cause: tie": "A tie settled another way",
  "cause: minimum share": "A minimum share",
  "cause: horizontal reserve": "A horizontal reserve",
  "cause: ceiling": "A ceiling for a group",
  "cause: shared cap": "A shared cap",
  "cause: empty seat": "Refused beside an empty seat",
  "cause: passed over": "Passed over for a lower priority",
  "cause: not listed": "The real place is not on the list",
  "cause: over seats": "The program really admits above its seats",
  "cause: mechanism": "The mechanism",
  "cause: knock-on": "Follows from others’ differences",
  meaningBetter:
    "To do better is to get a program that stands higher on one’s own list, or a place where one had none.",
  meaningMost:
    "The group that gains most is the one whose winners outnumber its losers by the most people.",
  meaningBlur:
    "The blur follows the cell key method, so the same people always give the same figure. A figure of 0 reads “none or a few”, and a direction is stated only where the blur cannot have caused it.",
  origin: "Made with @adm/simulate {version}, seed {seed}, from inputs with the digest {digest}.",
} as const satisfies Record<string, CatalogEntry>;

/**
 * All of a report's text, by key. Copy it to start a translation, and pass that as `catalog`.
 *
 * @example
 * renderReport(study, { locale: "nb", catalog: { ...englishCatalog(), title: "Hvem kommer inn?" } });
 */
export function englishCatalog(): Catalog {
  return { ...STUDY_PHRASES, ...PAGE };
}

/** The key of each piece of a report's text. */
export type CatalogKey = keyof typeof STUDY_PHRASES | keyof typeof PAGE;

/** A report's text in one language. */
export type Catalog = Readonly<Record<CatalogKey, CatalogEntry>>;
