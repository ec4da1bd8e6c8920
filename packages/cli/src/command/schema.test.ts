import { norwayRules } from "@adm/matching";
import { ruleEntries } from "@adm/matching/schemas";
import { Ajv } from "ajv";
import { expect, it } from "vitest";
import { describeShared, readShared } from "../../../../scripts/testing/needs.fixture";
import { POLICY_FIELDS } from "../playground/forms/policy-fields";
import { schemaText } from "./schema";

const schema = JSON.parse(schemaText());
const isValid = new Ajv({ allowUnionTypes: true }).compile(schema);
const { properties: policyKeys } = schema.properties.policies.additionalProperties;

it("has every key of the rules, each with a description", () => {
  const keys = Object.keys(ruleEntries());
  expect(keys.filter((key) => !policyKeys[key]?.description)).toEqual([]);
});

it("takes a file that uses keys of every kind", () => {
  const settings = {
    $schema: "./policies.schema.json",
    files: { programs: { file: "studier.csv", encoding: "windows-1252" }, official: null },
    columns: { applicant: ["Søker", "Id"] },
    groups: ["gender", ["gender", "income"]],
    outcomes: { distance: "km", credits: { model: { formatVersion: 1 }, better: "lower" } },
    replicates: 100,
    seed: "2025",
    policies: {
      norway: norwayRules(),
      tiered: {
        tiers: ["staff", { name: "sibling", when: "sibling_at == program" }],
        tieBreaks: ["math", { score: "born", first: "lowest" }],
        seats: { law: 3 },
        families: { family: "family" },
        lottery: { column: "draw" },
      },
      inRounds: { mechanism: "boston", rounds: [{ overbooking: 0.1, decline: 0.2 }, {}] },
      best: { mechanism: "maximize-outcomes", outcome: "credits" },
    },
  };
  isValid(settings);
  expect(isValid.errors).toBeNull();
});

it.each([
  { polices: {} },
  { replicates: 2.5 },
  { files: { programs: { sheets: "x" } } },
  { policies: { a: null } },
  { policies: { a: { listcap: 3 } } },
  { policies: { a: { mechanism: "bostn" } } },
  { policies: { a: { quotas: [{ share: 0.1 }] } } },
  { policies: { a: { quotas: [{ name: "q", share: 15 }] } } },
])("refuses %j", (settings) => {
  expect(isValid(settings)).toBe(false);
});

it("agrees with the playground on the keys of a policy, and on the mechanisms", () => {
  expect(POLICY_FIELDS.filter(({ key }) => !(key in policyKeys))).toEqual([]);
  const offered = POLICY_FIELDS.find(({ key }) => key === "mechanism").options.map(
    ([name]) => name,
  );
  const [names] = JSON.stringify(schema).match(/\["deferred-acceptance".*?\]/);
  expect(offered.sort()).toEqual(JSON.parse(names).sort());
});

describeShared("the schema on a real round", () => {
  it("takes Nepal's policies", () => {
    expect(isValid(JSON.parse(readShared("data/rounds/nepal-pulchowk-2021/policies.json")))).toBe(
      true,
    );
  });
});
