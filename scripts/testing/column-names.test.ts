import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";

const file = resolve("scripts/testing/column-names.test-d.ts");
const verbs = resolve("scripts/testing/row-types.test-d.ts");
const { options } = ts.convertCompilerOptionsFromJson(
  JSON.parse(readFileSync("tsconfig.base.json", "utf8")).compilerOptions,
  ".",
);
const editor = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => [file, verbs],
  getScriptVersion: () => "1",
  getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(ts.sys.readFile(name) ?? ""),
});

it.each([
  ["a misspelt column fails to compile against the built types, and a right one does not", file],
  ["the table verbs carry the columns' types through", verbs],
])("%s", (_, path) => {
  expect(
    editor
      .getSemanticDiagnostics(path)
      .map(
        ({ messageText, start }) =>
          `${start}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
      ),
  ).toEqual([]);
});

it("an editor offers the rows' columns", () => {
  const { entries } = editor.getCompletionsAtPosition(
    file,
    readFileSync(file, "utf8").indexOf("shcool"),
    {},
  );
  expect(entries.map(({ name }) => name).sort()).toEqual(["applicant", "exam", "gpa", "school"]);
});
