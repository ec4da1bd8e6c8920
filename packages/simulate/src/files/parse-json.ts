import { AdmError } from "@adm/core";
import { decodeText, isReference, quote } from "@adm/core/authoring";
import { parse, type ValueNode } from "@humanwhocodes/momoa";

/** JSON with comments, as data only. Every fault names its line. */
export function parseJson(content: string | Uint8Array | ArrayBuffer, name: string): unknown {
  const text = decodeText(content);
  const refuse = (line: number | undefined, message: string): AdmError =>
    new AdmError("invalid-option", `${name}${line ? `, line ${line}` : ""}: ${message}`);
  const garbled = text.split("\n").findIndex((line) => /[\ufffd\0]/.test(line));
  if (garbled >= 0) throw refuse(garbled + 1, "this is not UTF-8 text. Save the file as UTF-8.");

  const valueOf = (node: ValueNode): unknown => {
    if (node.type === "Array") return node.elements.map(({ value }) => valueOf(value));
    if (node.type !== "Object") return "value" in node ? node.value : null;
    const lines = new Map<string, number>();
    const entries = node.members.map(({ name: key, value, loc }) => {
      const own = key.type === "String" ? key.value : key.name;
      if (lines.has(own))
        throw refuse(
          loc.start.line,
          `${quote(own)} is on line ${lines.get(own)} too. Keep one, or rename one.`,
        );
      lines.set(own, loc.start.line);
      return [own, valueOf(value)];
    });
    const object: unknown = Object.fromEntries(entries);
    if (isReference(object))
      throw refuse(
        node.loc.start.line,
        "it names a module to run, and this file may hold data only.",
      );
    return object;
  };

  try {
    return valueOf(parse(text, { mode: "jsonc", allowTrailingCommas: true }).body);
  } catch (error) {
    if (error instanceof AdmError) throw error;
    if (error instanceof RangeError) throw refuse(undefined, "it nests too deeply.");
    const { message, line } = error as Error & { line?: number };
    const advice = "Keys and text need straight double quotes, and items a comma between them.";
    throw refuse(line, `cannot read it as JSON. ${message.replace(/ \(\d+:\d+\)$/, "")} ${advice}`);
  }
}
