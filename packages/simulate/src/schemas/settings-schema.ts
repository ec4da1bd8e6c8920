import { optionsSchema } from "@adm/core/authoring";
import * as v from "valibot";
import { settingsEntries, STUDY_KEYS } from "../files/settings";
import { policyEntries } from "../policy/policy";
import { comparisonEntries } from "../study/compare-policies";

const DESCRIPTIONS: Record<(typeof STUDY_KEYS)[number], string> = {
  policies: "The policies by name. The first is the baseline.",
  groups: "Columns to give figures by. An inner array crosses its columns.",
  outcomes: "What to measure for each placement, by name: a column or a saved model.",
  seed: "Decides the lottery, which is the same under every policy.",
  secret: "Private text from which the public report's noise is drawn.",
  replicates:
    "How many other lotteries and resampled cohorts give the intervals: 0, or 10 or more.",
  level: "The level of the intervals, such as 0.95.",
  generated: "Says in the report that the cohort is generated.",
  listsTrimmed: "Marks lists that were saved after applicants deleted their higher choices.",
};

/** One valibot schema for a whole policies.json, made of the validators that a study applies to its parts. */
export function settingsSchema(): v.GenericSchema {
  const options = {
    ...comparisonEntries(),
    policies: v.optional(v.record(v.string(), optionsSchema(policyEntries()))),
  };
  const described = STUDY_KEYS.map((key) => [
    key,
    v.pipe(options[key] as v.GenericSchema, v.description(DESCRIPTIONS[key])),
  ]);
  return optionsSchema({
    ...settingsEntries(),
    ...(Object.fromEntries(described) as v.ObjectEntries),
  });
}
