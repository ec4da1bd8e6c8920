import {
  type Count,
  countRange,
  type PlacementFigures,
  type PolicySummary,
  type StudyEffect,
  type StudyGrouping,
  type StudySummary,
} from "@adm/core";
import { type Amount, amountOf, amountPer, amountShare, sureSize } from "@adm/core/authoring";
import type { Voice } from "../catalog/voice";

/** Everyone, or one group: a row of the report's tables and plots. */
export interface Population {
  /** Such as "gender: female". */
  readonly label: string;
  /** The group's name alone, such as "female". */
  readonly short: string;
  /** The position of its grouping, and its name there; absent for everyone. */
  readonly group?: { readonly g: number; readonly level: string };
  /** Whether it is the small groups together. */
  readonly pooled: boolean;
  readonly applicants: Count;
  readonly under: (policy: PolicySummary) => PlacementFigures;
}

const POOLED = "(other)";

/** A summary with the language that it is read in, and the arithmetic that respects its margins. */
export class View {
  readonly baseline: PolicySummary;
  readonly others: readonly PolicySummary[];
  readonly margin: number;
  readonly everyone: Population;
  /** The groups of each grouping. */
  readonly byGrouping: readonly (readonly Population[])[];
  /** All groups, in the order in which they are shown. */
  readonly groups: readonly Population[];
  /** Orders names as a reader would, with 9 before 10. */
  readonly compare: (x: string, y: string) => number;
  /** Whether another lottery moves people under the baseline. */
  readonly redrawn: boolean;
  readonly #effects = new Map<PolicySummary, Map<string, StudyEffect[]>>();

  constructor(
    readonly summary: StudySummary,
    readonly voice: Voice,
  ) {
    const { policies, groupings, applicants, blur, uncertainty } = summary;
    [this.baseline, ...this.others] = policies;
    this.margin = blur?.margin ?? 0;
    const label = voice.say("everyone");
    this.everyone = {
      label,
      short: label,
      pooled: false,
      applicants,
      under: (policy) => policy.everyone,
    };
    this.byGrouping = groupings.map((grouping, g) => this.#groupsOf(grouping, g));
    const collator = new Intl.Collator(voice.locale, { numeric: true });
    this.compare = (x, y) => Number(x) - Number(y) || collator.compare(x, y);
    this.groups = this.byGrouping.flatMap((groups) =>
      groups.toSorted(
        (x, y) =>
          Number(x.pooled) - Number(y.pooled) ||
          this.compare(x.group?.level ?? "", y.group?.level ?? ""),
      ),
    );
    this.redrawn =
      uncertainty?.redrawn ??
      policies.some(({ effects }) =>
        effects.some(({ measure, noise }) => measure === "winners" && noise > 0),
      );
  }

  /** A grouping's name in the report, such as "low income". */
  nameOf({ columns, programColumns = [] }: StudyGrouping): string {
    const names = columns.map((name) => {
      const column = name.replaceAll("_", " ");
      return programColumns.includes(name)
        ? this.voice.say("ofFirstChoice", { column: column.replace(/^program\./, "") })
        : column;
    });
    return names.join(" × ");
  }

  #groupsOf(grouping: StudyGrouping, g: number): Population[] {
    const { levels, columns } = grouping;
    const parts = levels.map(({ level }) => (columns.length > 1 ? level.split(" × ") : [level]));
    // A column of 0 and 1 reads better as no and yes. A pooled row leaves its other values unknown.
    const isYesOrNo = columns.map((_, c) =>
      parts.every(
        (each) => /^(0|1|\(blank\))$/.test(each[c]) || (each[0] === POOLED && columns.length > 1),
      ),
    );
    const word = (part: string, c: number): string => {
      if (part === "(blank)") return this.voice.say("blank");
      return isYesOrNo[c] ? this.voice.say(part === "1" ? "yes" : "no") : part;
    };
    const name = this.nameOf(grouping);
    const other = this.voice.say("other");
    const hasOwnOther = levels.some(({ level }) => level.toLowerCase() === other.toLowerCase());
    return levels.map(({ level, applicants }, l) => {
      const pooled = !!this.summary.blur && level === POOLED;
      const pool = hasOwnOther ? `(${other})` : other;
      const short = pooled ? pool : parts[l].map(word).join(" × ");
      const label = this.voice.say("group", { grouping: name, level: short });
      return {
        label,
        short,
        group: { g, level },
        pooled,
        applicants,
        under: (policy) => policy.groups[g][l],
      };
    });
  }

  /** A quota's name. Those that a matching makes by itself are in the report's language. */
  quotaName(quota: string): string {
    if (quota === "open") return this.voice.say("openQuota");
    return quota === "open (passed on)" ? this.voice.say("passedOnQuota") : quota;
  }

  /** The group of a grouping that has this level. */
  groupAt(g: number, level: string | null): Population | undefined {
    return this.byGrouping[g].find(({ group }) => group?.level === level);
  }

  amount(count: Count): Amount {
    return amountOf(count, this.margin);
  }

  /** A part, lowered to its whole where the blur or a range has put it above. */
  within(part: Count, whole: Count): Count {
    const [{ least, most }, limit] = [countRange(part), countRange(whole).most];
    return least === most || least >= limit
      ? Math.min(least, limit)
      : { least, most: Math.min(most, limit) };
  }

  /** A part's share, or undefined where it could be almost anything. */
  share(part: Count, whole: Count): Amount | undefined {
    const share = amountShare(this.amount(this.within(part, whole)), this.amount(whole));
    return share && share.most - share.least + 2 * share.margin < 0.8 ? share : undefined;
  }

  /** A number of people, which may be a difference, over the size of a population. */
  per(amount: Amount, { applicants }: Population): Amount | undefined {
    return amountPer(amount, this.amount(applicants));
  }

  /** The mean rank of the placed. A study saved in format 1 has only their sum. */
  meanRank({ meanRank, rankSum, placed }: PlacementFigures): Amount | undefined {
    if (meanRank !== undefined)
      return meanRank ? amountOf(meanRank.value, meanRank.margin) : undefined;
    const mean = amountPer(amountOf(rankSum, 0), amountOf(placed, 0));
    return mean && { ...mean, least: Math.max(1, mean.least), most: Math.max(1, mean.most) };
  }

  outcome({ outcomes, outcomeMargins }: PlacementFigures, o: number): Amount | undefined {
    const mean = outcomes[o];
    return mean === null ? undefined : amountOf(mean, outcomeMargins?.[o] ?? 0);
  }

  /** An outcome's name, with whether it is predicted. */
  outcomeLabel(o: number): string {
    const { name, column } = this.summary.outcomes[o];
    return this.voice.say(column === undefined ? "predictedOutcome" : "columnOutcome", { name });
  }

  /** A policy's effects on one population. */
  effectsOn({ group }: Population, policy: PolicySummary): StudyEffect[] {
    let byGroup = this.#effects.get(policy);
    if (!byGroup) {
      byGroup = new Map();
      for (const effect of policy.effects) {
        const key = `${effect.group?.grouping}\n${effect.group?.level}`;
        byGroup.set(key, [...(byGroup.get(key) ?? []), this.#asShown(effect)]);
      }
      this.#effects.set(policy, byGroup);
    }
    return byGroup.get(`${group && this.summary.groupings[group.g].name}\n${group?.level}`) ?? [];
  }

  /** Format 1 took its verdicts from exact figures. The page gives only those that its own figures bear out. */
  #asShown(effect: StudyEffect): StudyEffect {
    if (this.summary.blur || this.summary.confidential) return effect;
    const movers = effect.measure === "winners" || effect.measure === "losers";
    const [lottery, cohort] = [effect.lottery, effect.cohort].map(({ lower, upper }) => ({
      lower: movers ? Math.max(0, lower) : lower,
      upper,
    }));
    const clears = ({ lower, upper }: StudyEffect["lottery"]): boolean => lower > 0 || upper < 0;
    let { verdict } = effect;
    if (effect.estimate === 0) verdict = verdict === "noise" && this.redrawn ? "noise" : "none";
    else if (sureSize(amountOf(effect.estimate, 0)) === 0) verdict = "unclear";
    else if (movers && !this.redrawn) verdict = "untested";
    else if (verdict === "noise" ? !this.redrawn : !clears(lottery)) verdict = "unclear";
    else if (verdict === "real" && !clears(cohort)) verdict = "this-cohort";
    return { ...effect, lottery, cohort, verdict };
  }
}
