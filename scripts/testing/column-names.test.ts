import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";

const file = resolve("scripts/testing/column-names.test-d.ts");
const { options } = ts.convertCompilerOptionsFromJson(
  JSON.parse(readFileSync("tsconfig.base.json", "utf8")).compilerOptions,
  ".",
);
const editor = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getCompilationSettings: () => options,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  getScriptFileNames: () => [file],
  getScriptVersion: () => "1",
  getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(ts.sys.readFile(name) ?? ""),
});

it("a misspelt column fails to compile against the built types, and a right one does not", () => {
  expect(
    editor
      .getSemanticDiagnostics(file)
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
