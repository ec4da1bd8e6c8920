import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import tseslint from "typescript-eslint";
import { noImportCycles } from "./scripts/lint/no-import-cycles.js";

/** Which of our packages each one may import. */
const graph = {
  core: [],
  regression: ["core"],
  matching: ["core"],
  "quantile-counts": ["core", "regression"],
  synth: ["core", "regression"],
  simulate: ["core", "regression", "matching"],
  report: ["core"],
  cli: ["core", "regression", "matching", "quantile-counts", "synth", "simulate", "report"],
};
const names = Object.keys(graph);
const tests = ["**/*.test.ts", "**/*.test-d.ts", "**/*.fixture.ts"];

function importRules(name, { node = false, mathjs = false } = {}) {
  const barred = names.filter((other) => !graph[name].includes(other));
  const patterns = [
    {
      regex: `^@adm/(${barred.join("|")})(/|$)`,
      message: `@adm/${name} may import: ${graph[name].join(", ") || "none of our packages"}.`,
    },
    {
      regex: `(^|/)(${names.join("|")})/(src|dist)(/|$)|/scripts/`,
      message: "Import another package through its public entry.",
    },
    !node && { regex: "^node:", message: "This entry must run in browsers too." },
    !mathjs && { regex: "^mathjs(/|$)", message: "Only @adm/core/rules imports mathjs." },
  ];
  return { "no-restricted-imports": ["error", { patterns: patterns.filter(Boolean) }] };
}

export default defineConfig(
  { ignores: ["**/dist/", "site/", "out/", "coverage/"] },
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-eval": "error",
      "no-new-func": "error",
    },
  },
  {
    files: ["**/*.{ts,tsx}"],
    ignores: tests,
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
    },
  },
  {
    files: ["packages/*/src/**/*.{ts,tsx}"],
    ignores: tests,
    plugins: { adm: { rules: { "no-import-cycles": noImportCycles } } },
    rules: {
      "adm/no-import-cycles": "error",
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "AssignmentExpression:not(ExpressionStatement > *, ForStatement > *, ForStatement > SequenceExpression > *)",
          message: "Give an assignment a statement of its own.",
        },
      ],
    },
  },
  names.map((name) => ({
    files: [`packages/${name}/src/**`],
    ignores: tests,
    rules: { ...importRules(name), "no-console": "error" },
  })),
  {
    files: ["packages/core/src/rules/**"],
    ignores: tests,
    rules: importRules("core", { mathjs: true }),
  },
  {
    files: ["packages/core/src/{threads,bullmq}/**"],
    ignores: tests,
    rules: importRules("core", { node: true }),
  },
  {
    files: ["packages/cli/src/command/**"],
    ignores: tests,
    rules: { ...importRules("cli", { node: true }), "no-console": "off" },
  },
);
