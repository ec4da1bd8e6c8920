// The plots of a study's report. Policies and groups are rows, so none needs a color of its own.
import { type Count, countRange, type PlacementFigures, type PolicySummary } from "@adm/core";
import { type Amount, amountOf, sureSize } from "@adm/core/authoring";
import type { Unit } from "../catalog/voice";
import { type Content, html } from "../figure/html";
import { type PlotRow, rowPlot, type RowPlot, type Series } from "../figure/row-plot";
import { balanceOf, SMALLEST_RATED } from "./leaders";
import type { Population, View } from "./view";

/** The most groups in a plot that is not folded. */
const MOST_LEADING = 12;
const FEW_GROUPS = 4;
const SHARES = [
  [0, 1],
  [0, 1],
] as const;

/** What a row is about: some applicants under some policy. */
interface Subject {
  readonly label: Content;
  readonly population: Population;
  readonly policy: PolicySummary;
}

function groupSubjects(
  { voice }: View,
  populations: readonly Population[],
  policy: PolicySummary,
): Subject[] {
  return populations.map((population) => ({
    label: html`${population.label} <small>${voice.say("rowSize", { count: population.applicants })}</small>`,
    population,
    policy,
  }));
}

function policySubjects({ everyone }: View, policies: readonly PolicySummary[]): Subject[] {
  return policies.map((policy) => ({ label: policy.name, population: everyone, policy }));
}

function draw(
  { voice }: View,
  unit: Unit,
  plot: Omit<RowPlot, "keys" | "tick"> & Partial<Pick<RowPlot, "keys">>,
  unsigned = false,
): Content {
  const tick = (value: number, step: number): string => {
    const decimals = Math.max(
      0,
      -Math.floor(Math.log10(step) + 1e-9) - (unit === "number" ? 0 : 2),
    );
    return voice.fixed(unsigned ? Math.abs(value) : value, unit, decimals);
  };
  return rowPlot({
    keys: {
      margins: voice.say("plotMargins"),
      unsure: voice.say("plotUnsure"),
      ranges: voice.say("plotRanges"),
    },
    tick,
    ...plot,
  });
}

/** A row with the shares that some counts are of a population. */
function shareRow(
  view: View,
  { label, population: { applicants } }: Subject,
  counts: readonly Count[],
): PlotRow {
  const amounts = counts.map((count) => view.share(count, applicants));
  const texts = amounts.map((share, i) =>
    share && !(counts[i] === 0 && view.margin > 0)
      ? view.voice.withMargin(share, "share")
      : share
        ? view.voice.count(0)
        : "–",
  );
  return { label, amounts, texts };
}

function negated({ least, most, margin }: Amount): Amount {
  return { least: -most, most: -least, margin };
}

function drawWinners(
  view: View,
  title: string,
  subjects: readonly Subject[],
  remark: string | false = false,
): Content {
  const { voice, baseline } = view;
  const rows = subjects.map((subject) => {
    const { losers = 0, winners = 0 } = subject.population.under(subject.policy).change ?? {};
    const row = shareRow(view, subject, [losers, winners]);
    return { ...row, amounts: [row.amounts[0] && negated(row.amounts[0]), row.amounts[1]] };
  });
  const series: Series[] = [
    { name: voice.say("losers"), shape: "bar", tone: "second" },
    { name: voice.say("winners"), shape: "bar", tone: "first" },
  ];
  const notes = [
    voice.say("plotWinnersCaption", { baseline: voice.quoted(baseline.name) }),
    remark,
  ];
  return draw(
    view,
    "share",
    {
      kind: "winners",
      title,
      notes,
      series,
      rows,
      limits: [
        [-1, 0],
        [0, 1],
      ],
      reach: [-0.002, 0.002],
    },
    true,
  );
}

function drawPlaced(
  view: View,
  title: string,
  subjects: readonly Subject[],
  remark: string | false = false,
): Content {
  const { voice } = view;
  const rows = subjects.map((subject) => {
    const { ranks, placed } = subject.population.under(subject.policy);
    return shareRow(view, subject, [view.within(ranks[0], placed), placed]);
  });
  const series: Series[] = [
    { name: voice.say("firstChoice"), shape: "dot", tone: "gray" },
    { name: voice.say("placed"), shape: "dot", tone: "first" },
  ];
  return draw(view, "share", {
    kind: "placed",
    title,
    notes: [voice.say("sharesNote"), remark],
    series,
    rows,
    limits: SHARES,
    reach: [0, 1],
  });
}

/**
 * Everyone and the groups that weigh most, in their own order, with a sentence if some are left out.
 * Groups of no weight are kept only where their grouping is small, as a point of comparison.
 */
function leading(
  { everyone, groups, byGrouping, voice }: View,
  key: "plotSomeGroups" | "plotLargestGroups",
  weight: (population: Population) => number,
): [Population[], string | false] {
  const compared = new Set(byGrouping.filter(({ length }) => length <= FEW_GROUPS).flat());
  const candidates = groups.filter(
    (group) => groups.length <= MOST_LEADING || compared.has(group) || weight(group) > 0,
  );
  const kept = new Set(candidates.sort((x, y) => weight(y) - weight(x)).slice(0, MOST_LEADING));
  const values = { count: kept.size, all: groups.length, fold: voice.say("foldGroupPlots") };
  return [
    [everyone, ...groups.filter((group) => kept.has(group))],
    kept.size < groups.length && voice.say(key, values),
  ];
}

/** The one plot that answers for a policy: its winners and losers, or under the baseline who is placed. */
export function leadPlot(view: View, policy: PolicySummary): Content {
  const values = { policy: view.voice.quoted(policy.name) };
  if (policy === view.baseline) {
    const [populations, remark] = leading(
      view,
      "plotLargestGroups",
      ({ applicants }) => countRange(applicants).least,
    );
    return drawPlaced(
      view,
      view.voice.say("plotPlacedByGroup", values),
      groupSubjects(view, populations, policy),
      remark,
    );
  }
  // The rates of small groups swing with a few people, and would dwarf the rest.
  const isLarge = ({ applicants }: Population): boolean =>
    countRange(applicants).least >= SMALLEST_RATED;
  const hasLarge = view.groups.some(isLarge);
  const [populations, remark] = leading(view, "plotSomeGroups", (population) =>
    hasLarge && !isLarge(population)
      ? 0
      : Math.abs(sureSize(balanceOf(view, population, policy).net)),
  );
  return drawWinners(
    view,
    view.voice.say("plotWinners", values),
    groupSubjects(view, populations, policy),
    remark,
  );
}

export function winnersByPolicy(view: View): Content {
  return drawWinners(
    view,
    view.voice.say("plotWinnersByPolicy"),
    policySubjects(view, view.others),
  );
}

export function placedByPolicy(view: View): Content {
  return drawPlaced(
    view,
    view.voice.say("plotPlacedByPolicy"),
    policySubjects(view, view.summary.policies),
  );
}

/** The baseline and a policy as two series, or the baseline alone. */
function compared({ baseline }: View, policy: PolicySummary): [PolicySummary[], Series[]] {
  const policies = [...new Set([baseline, policy])];
  return [
    policies,
    policies.map((each) => ({
      name: each.name,
      shape: "dot",
      tone: each === policy ? "first" : "gray",
    })),
  ];
}

function outcomePlots(view: View, policy: PolicySummary, subjects: readonly Subject[]): Content {
  const { voice } = view;
  const [policies, series] = compared(view, policy);
  return view.summary.outcomes.map(({ better }, o) => {
    const rows = subjects.map(({ label, population }) => {
      const amounts = policies.map((each) => view.outcome(population.under(each), o));
      return {
        label,
        amounts,
        texts: amounts.map((mean) => (mean ? voice.withMargin(mean, "number") : "–")),
      };
    });
    const notes = [
      voice.say("plotOutcomeCaption"),
      better === "lower" && voice.say("lowerIsBetter"),
    ];
    return draw(view, "number", {
      kind: "outcome",
      title: view.outcomeLabel(o),
      notes,
      series,
      rows,
    });
  });
}

/** The plots of every group under one policy, but for one that the lead plot shows whole. */
export function groupPlots(view: View, policy: PolicySummary): Content {
  const { voice, groups, everyone, baseline } = view;
  if (groups.length === 0) return false;
  const subjects = groupSubjects(view, [everyone, ...groups], policy);
  const values = { policy: voice.quoted(policy.name) };
  const outcomes = outcomePlots(view, policy, subjects);
  if (policy === baseline)
    return [drawPlaced(view, voice.say("plotPlacedByGroup", values), subjects), outcomes];
  const [policies, series] = compared(view, policy);
  const beforeAndAfter = (
    kind: string,
    title: string,
    count: (figures: PlacementFigures) => Count,
  ): Content => {
    const rows = subjects.map((subject) =>
      shareRow(
        view,
        subject,
        policies.map((each) => count(subject.population.under(each))),
      ),
    );
    return draw(view, "share", {
      kind,
      title,
      notes: [voice.say("sharesNote")],
      series,
      rows,
      limits: SHARES,
    });
  };
  return [
    groups.length > MOST_LEADING && drawWinners(view, voice.say("plotWinners", values), subjects),
    beforeAndAfter("placed-change", voice.say("plotPlaced"), ({ placed }) => placed),
    beforeAndAfter("first-change", voice.say("plotFirst"), ({ ranks, placed }) =>
      view.within(ranks[0], placed),
    ),
    outcomes,
  ];
}

/** Each large group's winners less its losers, with the interval over cohorts. */
export function effectPlot(view: View, policy: PolicySummary): Content {
  const { voice } = view;
  const large = [view.everyone, ...view.groups].filter(
    ({ applicants }) => countRange(applicants).least >= SMALLEST_RATED,
  );
  const rows = groupSubjects(view, large, policy).flatMap(({ label, population }) => {
    const effect = view
      .effectsOn(population, policy)
      .find(({ measure }) => measure === "netWinners");
    const net = view.per(balanceOf(view, population, policy).net, population);
    const band =
      effect &&
      view.per(amountOf({ least: effect.cohort.lower, most: effect.cohort.upper }, 0), population);
    if (!band || !net) return [];
    const interval = { least: Math.max(-1, band.least), most: Math.min(1, band.most), margin: 0 };
    return [
      {
        label,
        amounts: [net, interval],
        texts: [voice.withMargin(net, "share"), voice.amount(interval, "share")],
      },
    ];
  });
  return draw(view, "share", {
    kind: "effects",
    title: voice.say("plotEffects"),
    notes: [voice.say("plotEffectsCaption", { count: SMALLEST_RATED })],
    keys: { margins: voice.say("plotMargins") },
    series: [
      { name: voice.say("netWinners"), shape: "dot", tone: "first" },
      { name: voice.say("otherCohorts"), shape: "dot", tone: "gray" },
    ],
    rows,
    limits: [
      [-1, 1],
      [-1, 1],
    ],
    reach: [-0.002, 0.002],
  });
}
